import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { ClusterPage } from "../pages/cluster/ClusterPage";
import { JobPage } from "../pages/job/JobPage";
import { JobsPage } from "../pages/jobs/JobsPage";
import { NodePage } from "../pages/nodes/NodePage";
import { NodesPage } from "../pages/nodes/NodesPage";
import { PoolsPage } from "../pages/pools/PoolsPage";
import { SchedulesPage } from "../pages/SchedulesPage";
import { SubmitPage } from "../pages/submit/SubmitPage";
import { UsagePage } from "../pages/UsagePage";
import { href, type Route, route } from "../state/route";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Empty } from "../ui/States";

export function Pages() {
  const current = useStore(route);
  return <Main key={current.path.join("/")}>{pageAt(current)}</Main>;
}

function pageAt({ path: [section, item], query }: Route) {
  switch (section) {
    case undefined:
      return <ClusterPage query={query} />;
    case "jobs":
      return item ? <JobPage id={item} query={query} /> : <JobsPage query={query} />;
    case "submit":
      return <SubmitPage key={String(query)} query={query} />;
    case "nodes":
      return item ? <NodePage name={item} /> : <NodesPage query={query} />;
    case "pools":
      return <PoolsPage />;
    case "usage":
      return <UsagePage />;
    case "schedules":
      return <SchedulesPage />;
    default:
      return (
        <Empty icon="question" title="There is no such page">
          <Button href={href([])}>Go to the cluster</Button>
        </Empty>
      );
  }
}

/** Each page begins with the keyboard's focus in it, and a fault in one leaves the others usable. */
function Main({ children }: { children: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  const [fault] = useErrorBoundary((error) => console.error(error)) as [unknown, unknown];
  useLayoutEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, []);
  return (
    <main ref={main} tabIndex={-1}>
      {fault ? (
        <Empty icon="alert" title="This page could not be drawn">
          <p>That is a fault in the dashboard; the browser's console has the details. No job is affected.</p>
          <Button onClick={() => location.reload()}>Reload</Button>
        </Empty>
      ) : (
        children
      )}
    </main>
  );
}
