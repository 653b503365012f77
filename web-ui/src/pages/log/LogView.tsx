import type { ISearchResultChangeEvent } from "@xterm/addon-search";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { number, sentence } from "../../model/format";
import type { Status } from "../../model/status";
import { useSize } from "../../state/hooks";
import { stream } from "../../state/link";
import { Badge } from "../../ui/Badge";
import { Button, IconButton } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Note } from "../../ui/States";
import { Follower, type LogSource, type LogState } from "./follower";
import { KEPT_LINES, Screen } from "./screen";

/** For each of the two streams. */
const TAIL_LINES = KEPT_LINES / 2;

const PHASES: Record<LogState["phase"], Status> = {
  following: { label: "Following", tone: "info", icon: "play" },
  paused: { label: "Paused", tone: "warn", icon: "pause" },
  ended: { label: "Ended", tone: "neutral", icon: "check" },
  interrupted: { label: "Reconnecting", tone: "warn", icon: "retry" },
  refused: { label: "Unavailable", tone: "bad", icon: "alert" },
};

interface Props {
  source: LogSource;
  /** Changes whenever a log that has ended may go on. */
  run: string;
  tools: ComponentChildren;
  /** The pickers. */
  children: ComponentChildren;
}

export function LogView({ source, run, tools, children }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [fontLoaded, setFontLoaded] = useState(false);
  const [open, setOpen] = useState<{ screen: Screen; follower: Follower }>();
  const [state, setState] = useState<LogState>({ phase: "following", blank: true });
  const [search, setSearch] = useState("");
  const [matches, setMatches] = useState<ISearchResultChangeEvent>();
  const [enlarged, setEnlarged] = useState(false);
  const size = useSize(holder);

  useEffect(() => void Screen.fontLoaded().then(() => setFontLoaded(true)), []);

  useEffect(() => {
    if (!holder.current || !fontLoaded) return undefined;
    const screen = new Screen(holder.current, {
      onScroll: (atEnd) => follower.setPaused(!atEnd),
      onMatches: setMatches,
    });
    const follower = new Follower(source, TAIL_LINES, {
      open: (request, onChunk) => stream("StreamLogs", request, onChunk),
      screen,
      onState: setState,
    });
    follower.follow();
    setOpen({ screen, follower });
    setSearch("");
    return () => {
      follower.stop();
      screen.dispose();
    };
  }, [source, fontLoaded]);

  useEffect(() => open?.follower.follow(), [open, run]);

  useEffect(() => open?.screen.fit(), [open, size]);

  function find(text: string, direction: "next" | "previous") {
    setSearch(text);
    open?.screen.find(text, direction);
  }

  function followAgain() {
    find("", "next");
    open?.screen.scrollToEnd();
  }

  return (
    <section
      class={`card log ${enlarged ? "enlarged" : ""}`}
      aria-label="Log"
      onKeyDown={(event) => event.key === "Escape" && setEnlarged(false)}
    >
      <header class="card-header">
        <h2>Log</h2>
        <Badge status={PHASES[state.phase]} />
        <div class="actions">
          {children}
          <label class="search">
            <Icon name="search" />
            <input
              type="search"
              aria-label="Search the log"
              placeholder="Search"
              title={`Searches the last ${number(KEPT_LINES)} lines. Enter goes to the match before.`}
              spellcheck={false}
              value={search}
              onInput={(event) => find(event.currentTarget.value, "previous")}
              onKeyDown={(event) => event.key === "Enter" && find(search, event.shiftKey ? "next" : "previous")}
            />
            {search ? <output>{describe(matches)}</output> : <kbd aria-hidden="true">/</kbd>}
          </label>
          {search && <IconButton icon="up" label="Previous match" onClick={() => find(search, "previous")} />}
          {search && <IconButton icon="down" label="Next match" onClick={() => find(search, "next")} />}
          {tools}
          <IconButton
            icon={enlarged ? "cross" : "expand"}
            label={enlarged ? "Shrink" : "Enlarge"}
            onClick={() => setEnlarged(!enlarged)}
          />
        </div>
      </header>
      {state.problem && <Note tone={state.phase === "refused" ? "bad" : "warn"}>{sentence(state.problem)}</Note>}
      <div class="log-body">
        <div class="log-screen" ref={holder} />
        {state.blank && !state.problem && (
          <p class="log-blank">{state.phase === "ended" ? "It wrote nothing here." : "Waiting for output…"}</p>
        )}
        {state.phase === "paused" && (
          <Button kind="primary" icon="down" onClick={followAgain}>
            Follow again
          </Button>
        )}
      </div>
      {state.mixed && (
        <p class="log-caption">The two streams are kept apart, so stderr may show later here than it was written.</p>
      )}
    </section>
  );
}

function describe(matches: ISearchResultChangeEvent | undefined): string {
  if (!matches?.resultCount) return "none";
  // The index is -1 once there are too many matches to mark.
  return matches.resultIndex < 0
    ? `${number(matches.resultCount)}+`
    : `${matches.resultIndex + 1} of ${number(matches.resultCount)}`;
}
