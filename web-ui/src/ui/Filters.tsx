import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefWith, replace, route } from "../state/route";
import { useStore } from "../state/store";
import { Icon } from "./Icon";

const TYPING_MS = 120;

/** Edits the `q` of the address. */
export function SearchBox({ label }: { label: string }) {
  const inAddress = useStore(route).query.get("q") ?? "";
  const [typed, setTyped] = useState<string>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  function type(text: string) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      replace(hrefWith({ q: text, page: "" }));
      setTyped(undefined);
    }, TYPING_MS);
  }

  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={typed ?? inAddress}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <kbd aria-hidden="true">/</kbd>
    </label>
  );
}

interface Choice {
  href: string;
  current: boolean;
  content: ComponentChildren;
}

/** Links of which one is the present view. */
export function Segments({ label, choices }: { label: string; choices: Choice[] }) {
  return (
    <nav class="segments" aria-label={label}>
      {choices.map((choice) => (
        <a key={choice.href} href={choice.href} aria-current={choice.current}>
          {choice.content}
        </a>
      ))}
    </nav>
  );
}

interface SelectProps {
  label: string;
  value: string;
  /** Each is a value and its name. */
  options: [string, string][];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <span class="select">
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </span>
  );
}
