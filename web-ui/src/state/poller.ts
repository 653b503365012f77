const MIN_REST_MS = 400;

/** After a read, it rests this many times as long as the read took, so that open pages cannot swamp the leader. */
const REST_FACTOR = 4;

/** Repeats a read, one at a time: at once when told to, soon after a hint, and otherwise on a timer. */
export class Poller {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private reading = false;
  private wanted: "now" | "soon" | undefined;
  private restedAt = 0;
  private stopped = false;

  /** `read` must not fail. */
  constructor(
    private readonly read: () => Promise<void>,
    private readonly everyMs: number,
  ) {}

  now(): void {
    this.wanted = "now";
    this.schedule();
  }

  soon(): void {
    if (this.wanted) return;
    this.wanted = "soon";
    this.schedule();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.reading || this.stopped) return;
    clearTimeout(this.timer);
    const rest = Math.max(0, this.restedAt - performance.now());
    if (this.wanted === "now") void this.run();
    else this.timer = setTimeout(() => void this.run(), this.wanted ? rest : Math.max(rest, this.everyMs));
  }

  private async run(): Promise<void> {
    this.reading = true;
    this.wanted = undefined;
    const start = performance.now();
    await this.read();
    const end = performance.now();
    this.restedAt = end + Math.max(MIN_REST_MS, Math.min((end - start) * REST_FACTOR, this.everyMs));
    this.reading = false;
    this.schedule();
  }
}
