import { useLayoutEffect, useState } from "preact/hooks";
import { go, href } from "../state/route";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SECTIONS } from "./sections";

const KEYS: [string, string[]][] = [
  ...SECTIONS.map(({ label, key }): [string, string[]] => [`Go to ${label}`, ["g", key]]),
  ["Search this page", ["/"]],
  ["Next or previous job", ["j", "k"]],
  ["Select the job", ["x"]],
  ["Open the job", ["Enter"]],
  ["Clear the selection", ["Esc"]],
  ["Submit the form", ["Ctrl", "Enter"]],
  ["In a log: follow again", ["End"]],
  ["Show these keys", ["?"]],
];

/** The keys that work on every page, and the button that lists all keys. */
export function Shortcuts() {
  const [listed, setListed] = useState(false);

  useLayoutEffect(() => {
    let previous = "";
    function onKey(event: KeyboardEvent) {
      const typing = (event.target as Element).matches("input:not([type=checkbox]), textarea:not([readonly]), select");
      if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      const section = previous === "g" && SECTIONS.find(({ key }) => key === event.key);
      previous = event.key;
      if (section) go(href(section.path));
      else if (event.key === "/") document.querySelector<HTMLElement>("input[type=search]")?.focus();
      else if (event.key === "?") setListed(true);
      else return;
      event.preventDefault();
    }
    // Ahead of the pages' own keys, since the j of "g j" is not theirs.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  return (
    <span class="shortcuts">
      <IconButton icon="keyboard" label="Keyboard shortcuts" onClick={() => setListed(true)} />
      {listed && (
        <Dialog title="Keyboard shortcuts" onClose={() => setListed(false)}>
          <dl class="keys">
            {KEYS.map(([effect, keys]) => (
              <div key={effect}>
                <dt>{effect}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </span>
  );
}
