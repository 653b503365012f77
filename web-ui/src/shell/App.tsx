import { sentence } from "../model/format";
import { caller, link } from "../state/link";
import { useStore } from "../state/store";
import { Empty } from "../ui/States";
import { Toasts } from "../ui/Toasts";
import { Pages } from "./Pages";
import { Sidebar } from "./Sidebar";
import { SignIn } from "./SignIn";
import { StaleBanner } from "./StaleBanner";

export function App() {
  const state = useStore(link);
  const who = useStore(caller);
  if (state.state === "signed-out") return <SignIn reason={state.reason} />;
  if (!who) {
    return (
      <main class="gate">
        {state.state === "stale" && (
          <Empty icon="alert" title="Berth cannot be reached">
            <p>
              {sentence(state.reason)} If it is stopped, run <code>berth start --detach</code> on its machine. This page
              keeps trying.
            </p>
          </Empty>
        )}
      </main>
    );
  }
  return (
    <div class="app" data-link={state.state}>
      <button class="skip button" type="button" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the page
      </button>
      <Sidebar />
      <div class="content">
        <StaleBanner />
        <Pages key={who.user} />
      </div>
      <Toasts />
    </div>
  );
}
