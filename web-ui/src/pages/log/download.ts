import { fromBase64 } from "../../api/bytes";
import { stream } from "../../state/link";
import { toast } from "../../ui/Toasts";
import type { LogSource } from "./follower";

/** The file is put together in the browser's memory. */
const MAX_MEBIBYTES = 128;

/** Saves the log as it is now, byte for byte. */
export async function downloadLog(source: LogSource): Promise<void> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const notices = new Set<string>();
  let room = MAX_MEBIBYTES << 20;
  const reading = stream("StreamLogs", source, ({ data, notice }) => {
    if (notice) notices.add(notice);
    const bytes = fromBase64(data);
    parts.push(bytes.subarray(0, room));
    room -= bytes.length;
    if (room < 0) reading.cancel();
  });
  await reading.ended;

  const name = [
    `job-${source.id}`,
    source.attempt > 0 && `attempt-${source.attempt}`,
    source.stream !== "LOG_STREAM_UNSPECIFIED" && source.stream.toLowerCase(),
    room < 0 && "partial",
  ];
  const anchor = document.createElement("a");
  anchor.download = `${name.filter(Boolean).join("-")}.log`;
  anchor.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);

  for (const notice of [...notices].slice(0, 2)) toast("warn", notice);
  if (room < 0)
    toast("warn", `Only the first ${MAX_MEBIBYTES} MiB were saved. For all of it, run \`berth logs ${source.id}\`.`);
}
