import type { Job } from "berth-api";
import { duration, instant } from "../../model/format";
import { hasEnded, kindOf } from "../../model/jobs";
import { useNow } from "../../state/hooks";
import { Icon } from "../../ui/Icon";
import { Gauge } from "../../ui/Meter";
import { Card } from "../../ui/Page";
import { Moment, Span } from "../../ui/Time";
import { eventsOf } from "./events";

export function Timeline({ job }: { job: Job }) {
  const events = eventsOf(job);
  const running = job.state === "RUNNING";
  const since = running && kindOf(job) !== "array" && job.attempts.find((attempt) => !attempt.endTime)?.startTime;
  return (
    <Card title="Timeline">
      <ol class="timeline">
        {events.map((event, index) => {
          const next = events[index + 1];
          const ran = next ? event.tone === "info" : running;
          return (
            <li key={index} class={event.tone}>
              <span class="dot">
                <Icon name={event.icon} />
              </span>
              <p>
                <b>{event.label}</b> {event.detail}
              </p>
              <Moment time={event.time} />
              {(next ?? !hasEnded(job)) && (
                <small>
                  {next ? (ran ? "ran " : "waited ") : ran ? "running for " : "waiting for "}
                  <Span from={event.time} to={next?.time} />
                </small>
              )}
            </li>
          );
        })}
      </ol>
      {since && job.walltimeSeconds > 0 && <Walltime since={since} limit={job.walltimeSeconds} />}
    </Card>
  );
}

function Walltime({ since, limit }: { since: string; limit: number }) {
  const used = (useNow() - instant(since)) / 1000;
  return (
    <div class="walltime">
      <Gauge text={`${duration(limit - used)} left of a walltime of ${duration(limit)}`} value={used / limit} />
    </div>
  );
}
