import { useState, type ReactElement, type ReactNode, type SubmitEvent } from 'react';
import type { Client } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { Dialog } from './Dialog.tsx';
import { Field } from './Field.tsx';
import { ErrorNotice } from './Notice.tsx';

interface ConfirmProps {
  readonly title: string;
  /** The words on the button. */
  readonly verb: string;
  /** For what cannot be undone: a name that must be typed first. */
  readonly nameToType?: string;
  readonly isReady?: boolean;
  readonly act: (client: Client) => Promise<unknown>;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

/** Asks before it acts. It stays open, as it was filled in, if the server refuses. */
export function Confirm({
  title,
  verb,
  nameToType,
  isReady = true,
  act,
  onClose,
  children,
}: ConfirmProps): ReactElement {
  const [typed, setTyped] = useState('');
  const { run, isBusy, error } = useAction();
  const isAllowed = isReady && (nameToType === undefined || typed.trim() === nameToType);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    if (isAllowed) run((client) => act(client).then(onClose));
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="column" onSubmit={submit}>
        {children}
        {nameToType !== undefined && (
          <Field
            label={
              <>
                Type <code className="literal">{nameToType}</code> to confirm
              </>
            }
          >
            {(control) => (
              <input
                {...control}
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            )}
          </Field>
        )}
        <ErrorNotice error={error} />
        <div className="row">
          <button type="button" className="button push" onClick={onClose}>
            Close
          </button>
          <button
            className={`button ${nameToType === undefined ? 'primary' : 'danger'}`}
            disabled={!isAllowed}
            aria-busy={isBusy}
          >
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

interface ChecklistProps {
  readonly legend: string;
  readonly names: readonly string[];
  readonly chosen: readonly string[];
  readonly onChange: (chosen: string[]) => void;
}

export function Checklist({ legend, names, chosen, onChange }: ChecklistProps): ReactNode {
  if (names.length === 0) return null;
  const toggle = (name: string): void =>
    onChange(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]);
  return (
    <fieldset>
      <legend>{legend}</legend>
      {names.map((name) => (
        <label key={name} className="check">
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
