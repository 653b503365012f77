import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { number } from "../../model/format";
import type { Tone } from "../../model/status";
import { useSize } from "../../state/hooks";
import { useStore } from "../../state/store";
import { theme, token } from "../../state/theme";

const MIN_SPAN_SECONDS = 300;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);

const compact = new Intl.NumberFormat("en", { notation: "compact" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });

export interface Series {
  label: string;
  color: Tone;
  /** Tells two series apart without their colours. The other kind is filled. */
  dashed?: boolean;
  values: (number | null)[];
}

interface Props {
  title: string;
  times: number[];
  series: Series[];
  /** The least that the top of the scale may be. */
  ceiling?: number;
  /** Shown until there are two samples. */
  placeholder: string;
}

export function Chart({ title, times, series, ceiling = 0, placeholder }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const latest = useRef({ series, ceiling });
  latest.current = { series, ceiling };
  const [pointedAt, setPointedAt] = useState<number>();
  const { width, height } = useSize(holder);
  const colors = useStore(theme);
  const drawn = times.length > 1 && width > 0;

  useLayoutEffect(() => {
    if (!holder.current || !drawn) return undefined;
    const options = optionsFor(latest.current.series, () => latest.current.ceiling, setPointedAt);
    const made = new uPlot({ ...options, width, height }, undefined, holder.current);
    plot.current = made;
    return () => {
      plot.current = null;
      made.destroy();
    };
  }, [drawn, width, height, colors, title]);

  useLayoutEffect(() => {
    plot.current?.setData([times, ...series.map(({ values }) => values)]);
  }, [times, series, width, height, colors]);

  const shown = pointedAt ?? times.length - 1;
  return (
    <figure class="card chart">
      <figcaption>
        <h2>{title}</h2>
        {pointedAt !== undefined && <small>{clock.format((times[pointedAt] ?? 0) * 1000)}</small>}
        <span class="legend">
          {series.map(({ label, color, dashed, values }) => (
            <span key={label} class={color}>
              <i class={dashed ? "dashed" : undefined} />
              {label} <b>{typeof values[shown] === "number" ? number(values[shown], 1) : "–"}</b>
            </span>
          ))}
        </span>
      </figcaption>
      <div class="plot" ref={holder} role="img" aria-label={`${title}, over the last hour at most`} />
      {times.length < 2 && <p class="plot-placeholder">{placeholder}</p>}
    </figure>
  );
}

function optionsFor(
  series: Series[],
  ceiling: () => number,
  onPoint: (index: number | undefined) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const axis = { stroke: token("text-3"), font: `11px ${token("font")}`, ticks: { show: false }, gap: 4 };
  return {
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "activity" } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? undefined)] },
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - MIN_SPAN_SECONDS), last] },
      y: { range: (_, __, highest) => [0, Math.max(ceiling(), highest * 1.1, 2)] },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 60,
        incrs: [60, 120, 300, 600, 900, 1800],
        grid: { show: false },
        values: (_, ticks) => ticks.map((tick) => clock.format(tick * 1000)),
      },
      {
        ...axis,
        size: 38,
        space: 17,
        incrs: WHOLE_STEPS,
        grid: { stroke: token("line"), width: 1 },
        values: (_, ticks) => ticks.map((tick) => compact.format(tick)),
      },
    ],
    series: [
      {},
      ...series.map(({ color, dashed }) => ({
        stroke: token(`${color}-solid`),
        fill: dashed ? undefined : `${token(`${color}-solid`)}22`,
        dash: dashed ? [4 * devicePixelRatio, 3 * devicePixelRatio] : undefined,
        width: 1.5,
        points: { show: false },
      })),
    ],
  };
}
