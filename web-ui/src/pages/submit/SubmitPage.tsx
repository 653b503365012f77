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
  const submission = useQuery("GetSubmission", wanted);
  const job = useQuery("GetJob", wanted);
  if (submission.data && job.data) {
    origin.current = { request: submission.data, command: job.data.command };
    owner.current = job.data.owner;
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
