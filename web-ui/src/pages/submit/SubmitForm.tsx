import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { asApiError } from "../../api/errors";
import { sentence } from "../../model/format";
import { useSettled } from "../../state/hooks";
import { call, useCaller, useLive } from "../../state/link";
import { useQuery } from "../../state/query";
import { go, href } from "../../state/route";
import { Button } from "../../ui/Button";
import { Note } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { carriedOver, type Draft, draftOf, type Input, type Origin, type Request, requestOf } from "./draft";
import { Inputs } from "./Inputs";
import { Forecast, Matches } from "./Outlook";

/** What was typed and not submitted, for the way back from another page. */
let left: { address: string; user: string; draft: Draft } | undefined;

export function SubmitForm({ origin, repeating }: { origin: Origin; repeating: boolean }) {
  const form = useRef<HTMLFormElement>(null);
  const live = useLive();
  const { user } = useCaller();
  const [address] = useState(location.hash);
  const [draft, setDraft] = useState(() =>
    left?.address === address && left.user === user ? left.draft : draftOf(origin),
  );
  const [busy, setBusy] = useState(false);
  const [refused, setRefused] = useState<{ request: Request; message: string }>();
  // The key lasts as long as the draft, so a second try after a broken link cannot make a second job.
  const current = useMemo(() => ({ ...requestOf(draft, origin), draft, key: randomKey() }), [draft, origin]);
  const settled = useSettled(current);
  const { request, errors } = current;

  const matches = useQuery("MatchNodes", { require: settled.draft.require.trim() });
  const badRequirement = matches.error?.code === "BAD_REQUIREMENT" ? matches.error.message : undefined;
  const isComplete = (of: typeof current) => of.draft.command.trim() !== "" && Object.keys(of.errors).length === 0;
  const isSchedule = repeating || Boolean(request.everySeconds) || Boolean(request.cron);
  const lacksTime = isSchedule && !request.everySeconds && !request.cron;
  const ready = isComplete(current) && !lacksTime && live && !busy;
  // A field that is being typed in is not yet wrong.
  const lasting = Object.entries(errors).filter(([input]) => draft[input as Input] === settled.draft[input as Input]);
  const carried = carriedOver(request);

  useLayoutEffect(() => form.current?.querySelector("textarea")?.focus(), []);

  useLayoutEffect(() => {
    left = { address, user, draft };
  }, [address, user, draft]);

  async function submit() {
    if (!ready) return;
    setBusy(true);
    try {
      const { id, schedule, warnings } = await call("Submit", { ...request, key: current.key });
      left = undefined;
      toast("good", schedule ? `Made the schedule ${schedule.name}` : `Submitted job ${id}`);
      for (const warning of warnings) toast("warn", warning);
      go(href(schedule ? ["schedules"] : ["jobs", id]));
    } catch (failure) {
      const { code, message } = asApiError(failure);
      const advice =
        code === "UNAVAILABLE" ? " It is safe to submit this again unchanged: that makes no second job." : "";
      setRefused({ request, message: sentence(message) + advice });
      setBusy(false);
    }
  }

  return (
    <form
      ref={form}
      class="columns submit"
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.target as Element).matches("input, textarea")) return;
        // A job is too costly for a stray Enter to submit it.
        const chord = event.ctrlKey || event.metaKey;
        if (chord || event.target instanceof HTMLInputElement) event.preventDefault();
        if (chord) void submit();
      }}
    >
      <div class="stack">
        {carried.length > 0 && <Note tone="info">Kept from the earlier job: {carried.join("; ")}.</Note>}
        <Inputs
          draft={draft}
          errors={{ require: badRequirement, ...Object.fromEntries(lasting) }}
          repeating={repeating}
          listed={Boolean(request.commandLines)}
          onChange={(input, value) => setDraft((before) => ({ ...before, [input]: value }))}
        />
      </div>
      <div class="stack outlook">
        <Button kind="primary" disabled={!ready}>
          {isSchedule ? "Make the schedule" : "Submit"}
        </Button>
        <small class="centered">
          {lacksTime ? (
            "Say how often it repeats."
          ) : (
            <>
              or <kbd>Ctrl</kbd> <kbd>Enter</kbd>
            </>
          )}
        </small>
        {refused?.request === request && <Note tone="bad">{refused.message}</Note>}
        <Matches query={matches} />
        <Forecast request={isComplete(settled) && !badRequirement ? settled.request : undefined} />
      </div>
    </form>
  );
}

/** crypto.randomUUID is missing from pages that come by plain HTTP. */
function randomKey(): string {
  return `ui-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
}
