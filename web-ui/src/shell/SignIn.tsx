import { useState } from "preact/hooks";
import { sentence } from "../model/format";
import { useTitle } from "../state/hooks";
import { refusal, signIn } from "../state/signIn";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Note } from "../ui/States";

/** `reason` is why the last session ended, if there was one. */
export function SignIn({ reason }: { reason: string }) {
  useTitle("Sign in");
  const [token, setToken] = useState("");
  const problem = useStore(refusal) || reason;
  return (
    <main class="gate">
      <form
        class="card sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn({ token: token.trim() });
        }}
      >
        <img src="assets/icon.svg" alt="" />
        <h1>Sign in to Berth</h1>
        {problem && <Note tone="bad">{sentence(problem)}</Note>}
        <p>Run this in a terminal, and open the link that it prints.</p>
        <pre class="command prompt">berth ui</pre>
        <p class="divider">or</p>
        <Field label="Token" secret value={token} onInput={setToken} hint="Paste your own, or one from an admin." />
        <Button kind="primary" disabled={!token.trim()}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
