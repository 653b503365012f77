import type { ActivitySample } from "berth-api";
import { useMemo } from "preact/hooks";
import { sentence } from "../../model/format";
import { useQuery } from "../../state/query";
import { Outdated } from "../../ui/States";
import { perMinute, timelineOf } from "./activity";
import { Chart, type Series } from "./Chart";

export function ActivityCharts({ hasGpus }: { hasGpus: boolean }) {
  const { data, error } = useQuery("GetActivity", {});

  const charts = useMemo(() => {
    const timeline = timelineOf(data ?? { samples: [], intervalSeconds: 0 });
    const each = (read: (sample: ActivitySample) => number | undefined) =>
      timeline.samples.map((sample) => (sample && read(sample)) ?? null);
    const use: Series[] = hasGpus
      ? [
          { label: "Reserved", color: "info", dashed: true, values: each((sample) => sample.reservedGpus) },
          { label: "Used", color: "info", values: each((sample) => sample.usedGpus) },
        ]
      : [{ label: "Reserved", color: "info", values: each((sample) => sample.reservedCpus) }];
    const queue: Series[] = [
      { label: "Running", color: "info", dashed: true, values: each((sample) => sample.runningTasks) },
      { label: "Waiting", color: "warn", values: each((sample) => sample.waitingJobs) },
    ];
    const ended: Series[] = [
      { label: "Failed", color: "bad", dashed: true, values: perMinute(timeline, (sample) => sample.failedTasks) },
      { label: "Completed", color: "good", values: perMinute(timeline, (sample) => sample.completedTasks) },
    ];
    const capacity = Math.max(0, ...each((sample) => (hasGpus ? sample.gpus : sample.cpus)).map(Number));
    return { times: timeline.times, use, queue, ended, capacity };
  }, [data, hasGpus]);

  const waiting = data ? "The first samples are being taken." : "Loading…";
  const shared = { times: charts.times, placeholder: error ? sentence(error.message) : waiting };
  return (
    <>
      <Outdated query={{ data, error }} />
      <div class="charts">
        <Chart title={hasGpus ? "GPUs" : "CPUs"} series={charts.use} ceiling={charts.capacity} {...shared} />
        <Chart title="Queue" series={charts.queue} {...shared} />
        <Chart title="Tasks/min" series={charts.ended} {...shared} />
      </div>
    </>
  );
}
