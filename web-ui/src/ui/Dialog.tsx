import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asApiError } from "../api/errors";
import { sentence } from "../model/format";
import { Button, IconButton } from "./Button";
import { Note } from "./States";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      // Not before the dialog has gone, since all else is inert until then.
      if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus());
    };
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="cross" label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends Props {
  verb: string;
  danger?: boolean;
  /** If it fails, the dialog stays open and says why. */
  onConfirm: () => Promise<unknown>;
}

export function Confirm({ title, verb, danger, onConfirm, onClose, children }: ConfirmProps) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");

  async function confirm() {
    setBusy(true);
    try {
      await onConfirm();
      onClose();
    } catch (failure) {
      setError(asApiError(failure).message);
      setBusy(false);
    }
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void confirm();
        }}
      >
        {children}
        {error && <Note tone="bad">{sentence(error)}</Note>}
        <footer class="actions">
          <Button onClick={onClose}>Go back</Button>
          <Button kind={danger ? "danger" : "primary"} disabled={busy}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
