import { expect, test } from "@playwright/test";
import type { LogChunk, LogPosition, LogStream, StreamLogsRequest } from "berth-api";
import { Follower } from "../../src/pages/log/follower";

/** A follower between streams that the test feeds and a screen that shows nothing until it is told to. */
function rig() {
  const streams: { request: Partial<StreamLogsRequest>; send: (chunk: LogChunk) => void; open: boolean }[] = [];
  const written: string[] = [];
  const unshown: (() => void)[] = [];
  const follower = new Follower({ id: "1", attempt: 0, stream: "LOG_STREAM_UNSPECIFIED" }, 10, {
    open(request, send) {
      const stream = { request, send, open: true };
      streams.push(stream);
      return { ended: new Promise(() => undefined), cancel: () => (stream.open = false) };
    },
    screen: {
      write: (text, onShown) => [written.push(text), unshown.push(onShown)],
      note: (text) => written.push(text),
    },
    onState: () => undefined,
  });
  follower.follow();
  const send = (bytes: string, offset: number, stream: LogStream = "STDOUT") =>
    streams
      .at(-1)
      ?.send({ stream, data: btoa(bytes), notice: "", next: { stdoutOffset: String(offset) } as LogPosition });
  return { follower, streams, written, send, show: () => unshown.splice(0).forEach((shown) => shown()) };
}

test("a character that is split between chunks survives the other stream's turn", () => {
  const { send, written } = rig();
  send("\xe2\x96", 2);
  send("!", 2, "STDERR");
  send("\x88", 3);
  expect(written.join("")).toBe("!█");
});

test("a progress bar on stderr does not draw over half a line of stdout", () => {
  const { send, written } = rig();
  send("loss=0.", 7);
  send("\r10%", 7, "STDERR");
  send("\r20%", 7, "STDERR");
  expect(written.join("")).toBe("loss=0.\n\r10%\r20%");
});

test("a log that opens past its start says so, once", () => {
  const { send, written } = rig();
  send("", 900);
  send("", 900);
  expect(written).toEqual([expect.stringContaining("earlier output is left out")]);
});

test("a screen that falls behind stops the stream, which resumes where it was", () => {
  const { send, show, streams } = rig();
  send("x".repeat(3 << 20), 3 << 20);
  expect(streams).toMatchObject([{ open: false, request: { tailLines: 10 } }]);
  show();
  expect(streams[1]).toMatchObject({ open: true, request: { resume: { stdoutOffset: String(3 << 20) } } });
});

test("a screen that catches up does not end the reader's pause", () => {
  const { follower, send, show, streams } = rig();
  send("x".repeat(3 << 20), 3 << 20);
  follower.setPaused(true);
  show();
  expect(streams).toHaveLength(1);
  follower.setPaused(false);
  expect(streams).toHaveLength(2);
});
