import { useId, useMemo, useState, type KeyboardEvent, type ReactElement } from 'react';
import { useAction, useQuery } from '../api/hooks.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { addResource, freeName } from './edits/resources.ts';
import { requiredProperties } from './types/properties.ts';
import { searchTypes } from './types/search.ts';
import type { Workbench } from './use-workbench.ts';

interface PaletteProps {
  readonly bench: Workbench;
  readonly onAdded: () => void;
  readonly onClose: () => void;
}

const MOST_LISTED = 200;
/** Custom resources and private types are not listed, so they are typed in full. */
const UNLISTED_TYPE = /^(?:Custom::[\w@-]+|(?!AWS::)\w+::\w+::\w+)$/i;
const STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
]);

function scrollTo(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' });
}

export function Palette({ bench, onAdded, onClose }: PaletteProps): ReactElement {
  const types = useQuery('types', (client) => client.query('resourceTypeNames', {}));
  const action = useAction();
  const listId = useId();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const matches = useMemo(() => {
    const found = searchTypes(types.data?.names ?? [], query);
    return found.length === 0 && UNLISTED_TYPE.test(query.trim()) ? [query.trim()] : found;
  }, [types.data, query]);
  const listed = matches.slice(0, MOST_LISTED);

  const add = (type: string): void =>
    action.run(async (client) => {
      const { description } = await client.query('resourceType', { type });
      const logicalId = freeName(bench.reading.source.document, type);
      const properties = description && requiredProperties(description);
      const refusal = bench.apply((text) => addResource(text, logicalId, type, properties), logicalId);
      if (refusal !== undefined) throw new Error(refusal);
      onAdded();
      onClose();
    });
  const onKeyDown = (event: KeyboardEvent): void => {
    const [step, chosen] = [STEPS.get(event.key), listed[active]];
    if (step === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (chosen === undefined) return;
    if (step === undefined) add(chosen);
    else setActive((active + step + listed.length) % listed.length);
  };

  return (
    <Dialog title="Add a resource" onClose={onClose}>
      <div className="column tight">
        <input
          role="combobox"
          aria-label="Type"
          aria-expanded={listed.length > 0}
          aria-controls={listId}
          aria-activedescendant={listed.length > 0 ? `${listId}-${active}` : undefined}
          placeholder="Search, such as: sqs queue"
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
        <ul id={listId} className="palette" role="listbox" aria-label="Types">
          {listed.map((type, at) => (
            <li
              key={type}
              id={`${listId}-${at}`}
              role="option"
              aria-selected={at === active}
              ref={at === active ? scrollTo : undefined}
              onClick={() => add(type)}
            >
              <span className="muted">{type.slice(0, type.lastIndexOf(':') + 1)}</span>
              <strong>{type.slice(type.lastIndexOf(':') + 1)}</strong>
            </li>
          ))}
        </ul>
        <ErrorNotice error={action.error ?? types.error} />
        <div className="row">
          <small role="status">
            {types.data &&
              `${matches.length.toLocaleString('en')} ${matches.length === 1 ? 'type' : 'types'}`}
            {matches.length > MOST_LISTED && `, of which the first ${MOST_LISTED} are listed`}
          </small>
          <button type="button" className="button push" onClick={onClose}>
            Close
          </button>
        </div>
      </div>
    </Dialog>
  );
}
