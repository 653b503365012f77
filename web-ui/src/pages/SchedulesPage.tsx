import type { Schedule } from "berth-api";
import { useState } from "preact/hooks";
import { brief, duration } from "../model/format";
import { isOwn } from "../model/jobs";
import { readListsAgain } from "../state/cluster";
import { call, useCaller, useLive } from "../state/link";
import { useQuery } from "../state/query";
import { href } from "../state/route";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Dialog";
import { JobLink, UserLink } from "../ui/Links";
import { PageHeader, Table } from "../ui/Page";
import { Empty, Outdated, Pending } from "../ui/States";
import { Moment, Until } from "../ui/Time";
import { toast } from "../ui/Toasts";

export function SchedulesPage() {
  const query = useQuery("ListSchedules", {}, { follows: "jobs" });
  const schedules = query.data?.schedules;
  return (
    <>
      <PageHeader title="Schedules">
        <Button kind="primary" icon="plus" href={href(["submit"], { repeat: "1" })}>
          New schedule
        </Button>
      </PageHeader>
      <Outdated query={query} />
      <div class="card">
        {!schedules ? (
          <Pending error={query.error} />
        ) : schedules.length === 0 ? (
          <Empty icon="calendar" title="No schedules">
            <p>
              A schedule submits a job again and again. Make one here, or with <code>berth submit --every 6h</code> or{" "}
              <code>--cron</code>.
            </p>
          </Empty>
        ) : (
          <Table headings={["Schedule", "User", "Repeats", "Next turn", "Last job", ""]}>
            {schedules.map((schedule) => (
              <Row key={schedule.name} schedule={schedule} />
            ))}
          </Table>
        )}
      </div>
    </>
  );
}

function Row({ schedule }: { schedule: Schedule }) {
  const { name, cron, nextTime, lastJob, skipped } = schedule;
  const [asking, setAsking] = useState(false);
  const own = isOwn(schedule, useCaller());
  const live = useLive();

  async function remove() {
    await call("RemoveSchedule", { name });
    toast("good", `Removed the schedule ${name}`);
    readListsAgain();
  }

  return (
    <tr>
      <td class="prose">
        <b>{name}</b>
        <small class="two-lines" title={brief(schedule.command)}>
          <code>{brief(schedule.command)}</code>
        </small>
      </td>
      <td>
        <UserLink user={schedule.user} />
      </td>
      <td>
        {cron ? <code>{cron}</code> : `Every ${duration(schedule.everySeconds, 4)}`}
        {cron && <small>{schedule.timeZone || "UTC"}</small>}
      </td>
      <td>
        {nextTime && <Until time={nextTime} />}
        <small>{nextTime && <Moment time={nextTime} />}</small>
      </td>
      <td class="prose">
        {lastJob ? <JobLink id={lastJob} /> : "None yet"}
        {skipped && <small>The last turn was skipped: {skipped}</small>}
      </td>
      <td>
        <div class="actions">
          {own && (
            <Button disabled={!live} onClick={() => setAsking(true)}>
              Remove
            </Button>
          )}
        </div>
        {asking && (
          <Confirm title={`Remove ${name}?`} verb="Remove" danger onConfirm={remove} onClose={() => setAsking(false)}>
            <p>It will submit no more jobs. Those that it has made are left alone.</p>
          </Confirm>
        )}
      </td>
    </tr>
  );
}
