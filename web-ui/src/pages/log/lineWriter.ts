import type { Terminal } from "@xterm/xterm";

/** A run of carriage returns that is not merely part of a line's end. */
// eslint-disable-next-line no-control-regex -- Colour codes may stand between the two halves of a line's end.
const RETURN = /(?<!\r)\r+(?!\r|(?:\x1b\[[\d;]*m)*\r*\n)/;

/**
 * Writes to a terminal so that a carriage return goes back to the start of the line, and not only of its last row.
 * A job cannot know the reader's width, and a progress bar that wraps would otherwise leave a copy at each step.
 */
export class LineWriter {
  /** Split at the carriage returns. Each part waits for the one before, since where that leaves the cursor decides how far to go back. */
  private readonly texts: { parts: string[]; next: number; onShown?: () => void }[] = [];
  /** What a carriage return at the end of a text means shows only in the next. */
  private heldBack = "";

  constructor(private readonly terminal: Terminal) {}

  write(text: string, onShown?: () => void): void {
    const whole = this.heldBack + text;
    this.heldBack = whole.endsWith("\r") ? "\r" : "";
    const parts = whole.split(RETURN);
    if (this.heldBack) parts.pop();
    if (this.texts.push({ parts, next: 0, onShown }) === 1) this.writeNext();
  }

  stop(): void {
    this.texts.length = 0;
  }

  private writeNext(): void {
    const [text] = this.texts;
    if (!text) return;
    this.terminal.write((text.next > 0 ? this.wayBack() : "") + (text.parts[text.next++] ?? ""), () => {
      const done = text.next >= text.parts.length;
      if (done) this.texts.shift();
      this.writeNext();
      if (done) text.onShown?.();
    });
  }

  private wayBack(): string {
    const buffer = this.terminal.buffer.active;
    let rows = 0;
    while (rows < buffer.cursorY && buffer.getLine(buffer.baseY + buffer.cursorY - rows)?.isWrapped) rows++;
    // Each row is erased on the way up, or a shorter line would leave the rest of this one behind.
    return `\r${"\x1b[K\x1b[A".repeat(rows)}`;
  }
}
