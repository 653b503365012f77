import { nodes } from "../../state/cluster";
import { href } from "../../state/route";
import { useStore } from "../../state/store";
import { Button } from "../../ui/Button";
import { PageHeader } from "../../ui/Page";
import { Pending } from "../../ui/States";
import { ActivityCharts } from "./ActivityCharts";
import { GpuBoard } from "./GpuBoard";
import { Summary } from "./Summary";

export function ClusterPage({ query }: { query: URLSearchParams }) {
  const all = useStore(nodes);
  return (
    <>
      <PageHeader title="Cluster">
        <Button kind="primary" icon="plus" href={href(["submit"])}>
          Submit a job
        </Button>
      </PageHeader>
      {all ? (
        <>
          <Summary nodes={all} />
          <ActivityCharts hasGpus={all.some((node) => node.gpus.length > 0)} />
          <GpuBoard nodes={all} query={query} />
        </>
      ) : (
        <Pending />
      )}
    </>
  );
}
