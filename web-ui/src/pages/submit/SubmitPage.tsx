import { useRef } from "preact/hooks";
import { sentence } from "../../model/format";
import { useQuery } from "../../state/query";
import { href } from "../../state/route";
import { Button } from "../../ui/Button";
import { PageHeader } from "../../ui/Page";
import { Empty, Pending } from "../../ui/States";
import type { Origin } from "./draft";
import { SubmitForm } from "./SubmitForm";

export function SubmitPage({ query }: { query: URLSearchParams }) {
  const id = query.get("from");
  const repeating = query.has("repeat");
  const origin = useRef<Origin | undefined>(id ? undefined : { request: {}, command: "" });
  const wanted = id && !origin.current ? { id } : undefined;
  const submission = useQuery("GetSubmission", wanted);
  const job = useQuery("GetJob", wanted);
  if (submission.data && job.data) origin.current = { request: submission.data, command: job.data.command };
  const error = submission.error ?? job.error;

  return (
    <>
      <PageHeader title={id ? `Run job ${id} again` : repeating ? "New schedule" : "Submit a job"} />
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
