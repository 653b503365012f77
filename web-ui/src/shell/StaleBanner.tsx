import { moment, sentence } from "../model/format";
import { connect, link } from "../state/link";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";

export function StaleBanner() {
  const state = useStore(link);
  if (state.state !== "stale") return null;
  return (
    <div class="banner warn" role="alert">
      <Icon name="alert" />
      <p>
        <b>{state.since ? `Stale: this is how things stood at ${moment(state.since, Date.now())}.` : "No data yet."}</b>{" "}
        {sentence(state.reason)} {state.connected ? "The page will catch up by itself." : "Reconnecting…"}
      </p>
      {!state.connected && <Button onClick={connect}>Try now</Button>}
    </div>
  );
}
