import type { Pool } from "berth-api";
import { number, sentence } from "../../model/format";
import { batchSystemOf, describePilotSize, POOL_STATES } from "../../model/pools";
import { readListsAgain } from "../../state/cluster";
import { call, useCaller, useLive } from "../../state/link";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { NodeLink } from "../../ui/Links";
import { Card, Facts } from "../../ui/Page";
import { Note } from "../../ui/States";
import { Ago } from "../../ui/Time";
import { toast, toastFailure } from "../../ui/Toasts";
import { Pilots } from "./Pilots";

export function PoolCard({ pool }: { pool: Pool }) {
  const status = POOL_STATES[pool.state];
  return (
    <Card
      title={pool.name}
      aside={
        <div class="actions">
          <Badge status={status} />
          <Resume pool={pool} />
        </div>
      }
    >
      {pool.reason && <Note tone={status.tone}>{sentence(pool.reason)}</Note>}
      <Facts
        facts={[
          ["Kind", [`${batchSystemOf(pool)}, from `, <NodeLink name={pool.node} />]],
          ["Pilots", `${number(pool.pilots.length)} of at most ${number(pool.maxWorkers)}`],
          ["Each has", describePilotSize(pool) || "What its machine has"],
          ["Last error", pool.lastError && <LastError pool={pool} />],
        ]}
      />
      {pool.pilots.length > 0 && <Pilots pilots={pool.pilots} />}
    </Card>
  );
}

/** It is kept after the pool has recovered, so its age matters. */
function LastError({ pool: { lastError, lastErrorTime } }: { pool: Pool }) {
  return (
    <>
      {lastErrorTime && <Ago time={lastErrorTime} />}
      <pre class="command quoted">{lastError}</pre>
    </>
  );
}

function Resume({ pool: { name, state } }: { pool: Pool }) {
  const { admin } = useCaller();
  const live = useLive();
  if (!admin || (state !== "PAUSED" && state !== "BACKING_OFF")) return null;

  async function resume() {
    await call("ResumePool", { name });
    toast("good", `Resumed the pool ${name}`);
    readListsAgain();
  }

  return (
    <Button icon="play" disabled={!live} onClick={() => void resume().catch(toastFailure)}>
      Resume
    </Button>
  );
}
