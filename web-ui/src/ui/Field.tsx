import { useId } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  onInput: (value: string) => void;
  placeholder?: string;
  hint?: string;
  error?: string;
  /** Makes it a text area. */
  rows?: number;
  code?: boolean;
  secret?: boolean;
  autofocus?: boolean;
  readOnly?: boolean;
}

export function Field({
  label,
  value,
  onInput,
  placeholder,
  hint,
  error,
  rows,
  code,
  secret,
  autofocus,
  readOnly,
}: Props) {
  const id = useId();
  const shared = {
    id,
    value,
    placeholder,
    autofocus,
    readOnly,
    class: code ? "code" : undefined,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off",
    "aria-invalid": Boolean(error),
    "aria-describedby": `${id}-help`,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  } as const;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea rows={rows} {...shared} />
      ) : secret ? (
        <input type="password" {...shared} />
      ) : (
        <input {...shared} />
      )}
      <p id={`${id}-help`} class={error ? "field-error" : "field-hint"} aria-live="polite">
        {error ?? hint}
      </p>
    </div>
  );
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
