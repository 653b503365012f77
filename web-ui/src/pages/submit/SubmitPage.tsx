import { useRef } from "preact/hooks";
import { sentence } from "../../model/format";
import { useCaller } from "../../state/link";
import { useQuery } from "../../state/query";
import { href } from "../../state/route";
import { Button } from "../../ui/Button";
import { PageHeader } from "../../ui/Page";
import { Empty, Note, Pending } from "../../ui/States";
import type { Origin } from "./draft";
import { SubmitForm } from "./SubmitForm";

export function SubmitPage({ query }: { query: URLSearchParams }) {
  const id = query.get("from");
  const repeating = query.has("repeat");
  const origin = useRef<Origin | undefined>(id ? undefined : { request: {}, command: "" });
  const wanted = id && !origin.current ? { id } : undefined;
  const owner = useRef("");
  const parents = useRef<string[]>([]);
  const submission = useQuery("GetSubmission", wanted);
  const job = useQuery("GetJob", wanted);
  if (submission.data && job.data) {
    const { caller, cwd, rawCwd } = submission.data;
    // Another user's shell does not come along, so its directory has to be named.
    const request = caller || cwd || rawCwd ? submission.data : { ...submission.data, cwd: job.data.cwd };
    origin.current = { request, command: job.data.command };
    owner.current = job.data.owner;
    parents.current = [...job.data.after, ...job.data.afterAny];
  }
  const { user } = useCaller();
  const error = submission.error ?? job.error;

  return (
    <>
      <PageHeader title={id ? `Run job ${id} again` : repeating ? "New schedule" : "Submit a job"} />
      {owner.current && owner.current !== user && (
        <Note tone="warn">
          That job belongs to {owner.current}. The new one will run under your account, {user}, and without their
          variables.
        </Note>
      )}
      {parents.current.length > 0 && (
        <Note tone="info">
          That job waited for {parents.current.join(", ")}. The new one does not, unless you say so under Order.
        </Note>
      )}
      {origin.current ? (
        <SubmitForm origin={origin.current} repeating={repeating} />
      ) : error && error.code !== "UNAVAILABLE" ? (
        <Empty icon="alert" title="That job cannot be run again">
          <p>{sentence(error.message)}</p>
          <Button href={href(["submit"])}>Start from an empty form</Button>
        </Empty>
      ) : (
        <Pending error={error} />
      )}
    </>
  );
}
