import type { LogChunk, LogPosition, StreamLogsRequest } from "berth-api";
import { fromBase64 } from "../../api/bytes";
import type { Stream } from "../../api/connection";
import { asApiError } from "../../api/errors";

/** The node skips what a job writes beyond this. */
const BYTES_PER_SECOND = 1 << 20;

/** A WebSocket cannot slow its sender, so the stream is dropped while the screen is this many characters behind. */
const MAX_UNSHOWN = 2 << 20;

const RETRY_MS = 2_000;

export type LogSource = Pick<StreamLogsRequest, "id" | "attempt" | "stream">;

export interface LogState {
  phase: "following" | "paused" | "ended" | "interrupted" | "refused";
  /** Nothing has been written to the screen yet. */
  blank: boolean;
  /** Both streams have had text. */
  mixed?: boolean;
  problem?: string;
}

export interface Parts {
  open: (request: Partial<StreamLogsRequest>, onChunk: (chunk: LogChunk) => void) => Stream;
  screen: { write: (text: string, onShown: () => void) => void; note: (text: string) => void };
  onState: (state: LogState) => void;
}

/** Copies a log to a screen. After a pause or a broken link it goes on from the byte at which it stopped. */
export class Follower {
  private state: LogState = { phase: "following", blank: true };
  private stream: Stream | undefined;
  private position: LogPosition | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private unshown = 0;
  private catchingUp = false;
  private paused = false;
  private stdoutLineIsOpen = false;
  private readonly heard = new Set<string>();
  /** One for each stream, since a chunk may end within a character. */
  private readonly decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };

  constructor(
    private readonly source: LogSource,
    private readonly tailLines: number,
    private readonly parts: Parts,
  ) {}

  /** Also goes on after the end, which a job that is retried needs. */
  follow(): void {
    if (this.stream || this.paused || this.catchingUp) return;
    clearTimeout(this.retry);
    const start = this.position ? { resume: this.position } : { tailLines: this.tailLines };
    const request = { ...this.source, ...start, follow: true, maxBytesPerSecond: BYTES_PER_SECOND };
    const stream = this.parts.open(request, (chunk) => this.receive(chunk));
    this.stream = stream;
    if (this.state.phase !== "interrupted") this.report({ phase: "following", problem: undefined });
    stream.ended.then(
      () => {
        if (this.stream !== stream) return;
        this.stream = undefined;
        this.report({ phase: "ended", problem: undefined });
      },
      (failure: unknown) => {
        if (this.stream !== stream) return;
        this.stream = undefined;
        const { code, message } = asApiError(failure);
        if (code === "UNAVAILABLE") this.retry = setTimeout(() => this.follow(), RETRY_MS);
        this.report({ phase: code === "UNAVAILABLE" ? "interrupted" : "refused", problem: message });
      },
    );
  }

  /** While it is paused nothing is read, so the lines in sight are not pushed out of the scrollback. */
  setPaused(paused: boolean): void {
    if (paused === this.paused || this.state.phase === "ended" || this.state.phase === "refused") return;
    this.paused = paused;
    if (paused) this.drop();
    this.report({ phase: paused ? "paused" : "following", problem: undefined });
    this.follow();
  }

  stop(): void {
    this.paused = true;
    this.drop();
  }

  private drop(): void {
    clearTimeout(this.retry);
    this.stream?.cancel();
    this.stream = undefined;
  }

  private receive({ stream, data, next, notice }: LogChunk): void {
    if (!this.position && next && !data && isPastTheStart(next))
      this.parts.screen.note("earlier output is left out here, but is in the download");
    this.position = next ?? this.position;
    if (this.state.phase === "interrupted") this.report({ phase: "following", problem: undefined });
    if (this.state.blank && (data || notice)) this.report({ blank: false });
    if (notice) this.parts.screen.note(notice);
    if (!data) return;
    const text = this.decode(data, stream === "STDERR" ? "stderr" : "stdout");
    this.unshown += text.length;
    if (this.unshown > MAX_UNSHOWN) {
      this.catchingUp = true;
      this.drop();
    }
    this.parts.screen.write(text, () => {
      this.unshown -= text.length;
      if (this.unshown > 0 || !this.catchingUp) return;
      this.catchingUp = false;
      this.follow();
    });
  }

  private decode(data: string, stream: "stdout" | "stderr"): string {
    const text = this.decoders[stream].decode(fromBase64(data), { stream: true });
    if (!text) return text;
    if (this.heard.add(stream).size > 1 && !this.state.mixed) this.report({ mixed: true });
    // A buffered stdout stops within a line, which a progress bar on stderr would draw over.
    const lineBreak = stream === "stderr" && this.stdoutLineIsOpen ? "\n" : "";
    this.stdoutLineIsOpen = stream === "stdout" && !text.endsWith("\n");
    return lineBreak + text;
  }

  private report(change: Partial<LogState>): void {
    this.state = { ...this.state, ...change };
    this.parts.onState(this.state);
  }
}

function isPastTheStart({ stdoutOffset, stderrOffset, ranks }: LogPosition): boolean {
  return stdoutOffset !== "0" || stderrOffset !== "0" || ranks.some(isPastTheStart);
}
