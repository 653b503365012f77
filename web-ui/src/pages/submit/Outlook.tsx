import { number, sentence } from "../../model/format";
import { describeGpus } from "../../model/gpus";
import { VERDICTS } from "../../model/jobs";
import { nodes } from "../../state/cluster";
import { type Query, useQuery } from "../../state/query";
import { useStore } from "../../state/store";
import { Badge } from "../../ui/Badge";
import { Icon } from "../../ui/Icon";
import { Card } from "../../ui/Page";
import { Note, Outdated, Pending } from "../../ui/States";
import { Reasons } from "../job/Why";
import type { Request } from "./draft";

export function Matches({ query: { data, error } }: { query: Query<"MatchNodes"> }) {
  const known = new Map(useStore(nodes)?.map((node) => [node.name, node]));
  if (error?.code === "BAD_REQUIREMENT") {
    return (
      <Card title="Matching nodes">
        <p class="card-body muted">Correct the requirement to see which nodes meet it.</p>
      </Card>
    );
  }
  const meeting = data?.nodes.filter((match) => match.meets) ?? [];
  const others = data?.nodes.filter((match) => !match.meets) ?? [];
  return (
    <Card
      title="Matching nodes"
      aside={data && <output>{`${number(meeting.length)} of ${number(data.nodes.length)}`}</output>}
    >
      {!data && <Pending error={error} />}
      <Outdated query={{ data, error }} />
      {data?.nodes.length === 0 && <p class="card-body muted">The cluster has no worker yet.</p>}
      <ul class="items matches">
        {[...meeting, ...others].map(({ node, meets, unmet }) => (
          <li key={node} class={meets ? "good" : "neutral"}>
            <Icon name={meets ? "check" : "cross"} />
            <p>
              <b class="clip">{node}</b>
              <small>
                {meets
                  ? describeGpus(known.get(node)?.gpus ?? []) || "No GPUs"
                  : ["Fails ", <code>{unmet.join(" && ")}</code>]}
              </small>
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** What the scheduler would do with the request now, by a dry run. */
export function Forecast({ request }: { request: Request | undefined }) {
  const { data, error } = useQuery("Submit", request && { ...request, dryRun: true }, {
    everyMs: request?.commandLines ? 60_000 : undefined,
  });
  const explanation = error ? undefined : data?.explanation;
  return (
    <Card title="If submitted now" aside={explanation && <Badge status={VERDICTS[explanation.verdict]} />}>
      {!request && <p class="card-body muted">Complete the form to see whether it would start or wait.</p>}
      {request && !data && !error && <Pending />}
      {error && <Note tone="warn">{sentence(error.message)}</Note>}
      {explanation && <Reasons explanation={explanation} />}
      {!error &&
        data?.warnings.map((warning) => (
          <Note key={warning} tone="warn">
            {sentence(warning)}
          </Note>
        ))}
    </Card>
  );
}
