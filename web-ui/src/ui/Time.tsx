import { duration, fullMoment, instant, moment } from "../model/format";
import { useNow } from "../state/hooks";

export function Moment({ time }: { time: string }) {
  return (
    <time dateTime={time} title={fullMoment(instant(time))}>
      {moment(instant(time), Date.now())}
    </time>
  );
}

export function Ago({ time }: { time: string }) {
  const seconds = (useNow() - instant(time)) / 1000;
  return (
    <time dateTime={time} title={fullMoment(instant(time))}>
      {seconds < 5 ? "just now" : `${duration(seconds, 1)} ago`}
    </time>
  );
}

/** With no end, it counts on. */
export function Span({ from, to }: { from: string; to?: string }) {
  const now = useNow();
  return <>{duration(((to ? instant(to) : now) - instant(from)) / 1000)}</>;
}

export function Until({ time }: { time: string }) {
  const seconds = (instant(time) - useNow()) / 1000;
  return <>{seconds < 1 ? "now" : `in ${duration(seconds)}`}</>;
}
