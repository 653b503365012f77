import { useCaller } from "../../state/link";
import { useQuery } from "../../state/query";
import { go, href, hrefWith } from "../../state/route";
import { Button } from "../../ui/Button";
import { SearchBox, Segments, Select } from "../../ui/Filters";
import { PageHeader } from "../../ui/Page";
import { JobList } from "./JobList";
import { viewNamed, VIEWS } from "./views";

export function JobsPage({ query }: { query: URLSearchParams }) {
  const me = useCaller().user;
  const view = viewNamed(query.get("state"));
  const filter = { user: query.get("user") ?? "", search: query.get("q")?.trim() ?? "" };
  const usage = useQuery("ListUsage", {}, { everyMs: 60_000 }).data?.users ?? [];
  const others = usage.map(({ user }) => user).filter((user) => user !== me);
  return (
    <>
      <PageHeader title="Jobs">
        <Button kind="primary" icon="plus" href={href(["submit"])}>
          Submit a job
        </Button>
      </PageHeader>
      <div class="toolbar">
        <Segments
          label="Jobs by state"
          choices={VIEWS.map((choice) => ({
            href: hrefWith({ state: choice.name, page: "" }),
            current: choice === view,
            content: choice.label,
          }))}
        />
        <SearchBox label="Id, name, user or command" />
        <Select
          label="User"
          value={filter.user}
          options={[
            ["", "Everyone"],
            [me, `${me} (you)`],
            ...others.sort().map((user): [string, string] => [user, user]),
          ]}
          onChange={(user) => go(hrefWith({ user, page: "" }))}
        />
      </div>
      <JobList key={view.name} view={view} filter={filter} pageToken={query.get("page") ?? ""} />
    </>
  );
}
