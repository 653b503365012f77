import { useQuery } from "../../state/query";
import { PageHeader } from "../../ui/Page";
import { Empty, Outdated, Pending } from "../../ui/States";
import { PoolCard } from "./PoolCard";

export function PoolsPage() {
  // Watch does not tell of pools, and a pilot's stages can be brief.
  const query = useQuery("ListPools", {}, { follows: "jobs", everyMs: 2_000 });
  const pools = query.data?.pools;
  return (
    <>
      <PageHeader title="Pools" />
      <Outdated query={query} />
      {!pools?.length && (
        <div class="card">
          {pools ? (
            <Empty icon="layers" title="No pools">
              <p>
                A pool starts workers in Slurm, PBS or Torque, or over SSH, while jobs wait for them. Declare one under{" "}
                <code>pools</code> in <code>config.yaml</code>, and restart the node.
              </p>
            </Empty>
          ) : (
            <Pending error={query.error} />
          )}
        </div>
      )}
      {pools?.map((pool) => (
        <PoolCard key={pool.name} pool={pool} />
      ))}
    </>
  );
}
