import { FitAddon } from "@xterm/addon-fit";
import { type ISearchResultChangeEvent, SearchAddon } from "@xterm/addon-search";
import { Terminal } from "@xterm/xterm";
import { token } from "../../state/theme";
import "./adoptedStyle";
import { LineWriter } from "./lineWriter";

export const KEPT_LINES = 10_000;

const FONT_SIZE = 12;
const HYPERLINK = 8;
const ERASE_SCROLLBACK = 3;

/** The commands that take a count of characters or lines. */
const COUNTED = ["b", "S", "T", "L", "M", "@", "P", "X", "I", "Z"];
const MAX_COUNT = 1000;

// Programs choose their colours for a dark terminal, so the log is dark in both themes.
const PALETTE = {
  foreground: "#d5dbe5",
  selectionBackground: "#3b5686",
  black: "#3d4655",
  red: "#f47f7a",
  green: "#6fd08c",
  yellow: "#e5c066",
  blue: "#74a9f7",
  magenta: "#cf9bf0",
  cyan: "#62cbd6",
  white: "#d5dbe5",
  brightBlack: "#8591a5",
  brightRed: "#ffa39e",
  brightGreen: "#96e6ad",
  brightYellow: "#f5d88c",
  brightBlue: "#9dc3ff",
  brightMagenta: "#e2bcfa",
  brightCyan: "#91e2ea",
  brightWhite: "#ffffff",
};

const MATCHES = {
  matchBackground: "#5a4a17",
  matchOverviewRuler: "#5a4a17",
  activeMatchBackground: "#96690a",
  activeMatchBorder: "#f5d88c",
  activeMatchColorOverviewRuler: "#f5d88c",
};

interface Listeners {
  /** The reader has left the end of the log, or is back at it. */
  onScroll: (atEnd: boolean) => void;
  onMatches: (matches: ISearchResultChangeEvent) => void;
}

/** A terminal that only shows: it takes no input, and a log can neither make links in it nor take it over. */
export class Screen {
  private readonly fitter = new FitAddon();
  private readonly finder = new SearchAddon();
  private readonly terminal = new Terminal({
    allowProposedApi: true,
    convertEol: true,
    cursorInactiveStyle: "none",
    disableStdin: true,
    fontFamily: token("mono"),
    fontSize: FONT_SIZE,
    lineHeight: 1.15,
    // Logs may hold any bytes, and each that it cannot parse would be an error in the console.
    logLevel: "off",
    scrollback: KEPT_LINES,
    scrollOnEraseInDisplay: true,
    theme: { ...PALETTE, background: token("terminal") },
  });

  private readonly writer = new LineWriter(this.terminal);

  /** The terminal measures its font once, so that must have come first. */
  static async fontLoaded(): Promise<void> {
    await document.fonts.load(`${FONT_SIZE}px ${token("mono")}`).catch(() => undefined);
  }

  constructor(holder: HTMLElement, { onScroll, onMatches }: Listeners) {
    const { terminal } = this;
    terminal.loadAddon(this.fitter);
    terminal.loadAddon(this.finder);
    terminal.open(holder);
    terminal.textarea?.setAttribute("aria-label", "Log. The arrow and page keys scroll it.");
    terminal.write("\x1b[?25l", () => this.ignoreTakeovers());
    terminal.attachCustomKeyEventHandler((event) => {
      if (event.type === "keydown") this.scrollByKey(event);
      // The browser keeps every key, so Tab leaves the log.
      return false;
    });
    terminal.onScroll(() => onScroll(terminal.buffer.active.viewportY >= terminal.buffer.active.baseY));
    this.finder.onDidChangeResults(onMatches);
    this.scrollByTouch();
    this.fit();
  }

  write(text: string, onShown: () => void): void {
    this.writer.write(text, onShown);
  }

  /** A line from Berth, set apart from the job's own. */
  note(text: string): void {
    this.writer.write(`\x1b[0m\n\x1b[3;90m── ${text.replace(/\p{Cc}/gu, " ")} ──\x1b[0m\n`);
  }

  find(text: string, direction: "next" | "previous"): void {
    if (!text) {
      this.finder.clearDecorations();
      this.terminal.clearSelection();
    } else if (direction === "next") this.finder.findNext(text, { decorations: MATCHES });
    else this.finder.findPrevious(text, { decorations: MATCHES });
  }

  fit(): void {
    this.fitter.fit();
  }

  scrollToEnd(): void {
    this.terminal.scrollToBottom();
  }

  dispose(): void {
    this.writer.stop();
    this.terminal.dispose();
  }

  private ignoreTakeovers(): void {
    const { parser } = this.terminal;
    // The private modes would hide the scrollback, capture the mouse, show the cursor or stop lines from wrapping.
    for (const final of ["h", "l"]) parser.registerCsiHandler({ prefix: "?", final }, () => true);
    parser.registerCsiHandler({ final: "J" }, ([part]) => part === ERASE_SCROLLBACK);
    for (const final of COUNTED) parser.registerCsiHandler({ final }, ([times]) => Number(times) > MAX_COUNT);
    parser.registerEscHandler({ final: "c" }, () => true);
    parser.registerOscHandler(HYPERLINK, () => true);
  }

  private scrollByKey(event: KeyboardEvent): void {
    const { rows } = this.terminal;
    const all = KEPT_LINES + rows;
    const keys = { ArrowUp: -1, ArrowDown: 1, PageUp: 1 - rows, PageDown: rows - 1, Home: -all, End: all };
    const lines = (keys as Record<string, number>)[event.key];
    if (!lines) return;
    event.preventDefault();
    this.terminal.scrollLines(lines);
  }

  /** xterm.js 6.0 scrolls by the wheel only. */
  private scrollByTouch(): void {
    const { element } = this.terminal;
    let lastY = 0;
    element?.addEventListener("pointerdown", (event) => (lastY = event.clientY));
    element?.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") return;
      const lineHeight = element.clientHeight / this.terminal.rows;
      const lines = Math.trunc((lastY - event.clientY) / lineHeight);
      lastY -= lines * lineHeight;
      this.terminal.scrollLines(lines);
    });
  }
}
