import { useState, type ReactElement } from 'react';
import type { TypeDescription } from '../../../src/features/composer/types.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Icon } from '../ui/Icon.tsx';
import { Awaiting, ErrorNotice } from '../ui/Notice.tsx';
import { connect, referenceTo, type Connection } from './edits/connections.ts';
import { parsePath, pathText, valueAt } from './edits/documents.ts';
import { propertiesOf } from './edits/resources.ts';
import { inlineYaml } from './edits/yaml-writing.ts';
import { ConsequenceMark } from './panel/marks.tsx';
import { attributeFor, suggestConnections } from './types/suggestions.ts';
import { useType } from './types/use-type.ts';
import type { Workbench } from './use-workbench.ts';

export type Ends = Pick<Connection, 'from' | 'to'>;

interface ConnectDialogProps {
  readonly bench: Workbench;
  readonly ends: Ends;
  /** `undefined` closes it. */
  readonly onChange: (ends: Ends | undefined) => void;
}

interface WaysProps extends ConnectDialogProps {
  readonly source?: TypeDescription;
  readonly target?: TypeDescription;
}

function Ways({ bench, ends, onChange, source, target }: WaysProps): ReactElement {
  const properties = propertiesOf(bench.reading.source.document, ends.from);
  const [suggestions] = useState(() =>
    source && target ? suggestConnections(source, properties, { logicalId: ends.to, type: target }) : [],
  );
  const [choice, setChoice] = useState<number | 'other' | 'order'>(suggestions.length > 0 ? 0 : 'order');
  const [typedPath, setTypedPath] = useState('');
  const [typedAttribute, setTypedAttribute] = useState<string>();
  const [error, setError] = useState<string>();

  const suggested = typeof choice === 'number' ? suggestions[choice]?.property : undefined;
  const property = choice === 'other' ? parsePath(typedPath) : suggested;
  const attribute =
    typedAttribute?.trim() ?? (property && target && attributeFor(source, property, target)) ?? '';
  const connection = { ...ends, property, attribute: attribute || undefined };
  const example = target?.readables.find((readable) => readable.attribute === connection.attribute)?.example;
  const present = property?.length ? valueAt(properties, property) : undefined;

  const radio = (value: typeof choice): ReactElement => (
    <input
      type="radio"
      name="way"
      checked={choice === value}
      onChange={() => {
        setChoice(value);
        setTypedAttribute(undefined);
      }}
    />
  );
  const submit = (): void => {
    const refusal = bench.apply((text) => connect(text, connection), ends.from);
    if (refusal === undefined) onChange(undefined);
    setError(refusal);
  };
  return (
    <form
      className="column"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <fieldset className="column tight">
        <legend>Where in {ends.from}</legend>
        {suggestions.map(({ property: path }, at) => (
          <label key={at} className="check">
            {radio(at)} <code>{pathText(path)}</code> <ConsequenceMark type={source} path={path} />
          </label>
        ))}
        <label className="check">{radio('other')} Another property</label>
        <label className="check">{radio('order')} DependsOn, which sets the order and passes no value</label>
      </fieldset>
      {choice === 'other' && (
        <Field label="Property" hint="Such as Tags[0].Value">
          {(control) => (
            <input
              {...control}
              className="mono"
              required
              pattern=".*\w.*"
              value={typedPath}
              onChange={(event) => setTypedPath(event.target.value)}
            />
          )}
        </Field>
      )}
      {property && (
        <Field
          label={`Attribute of ${ends.to}`}
          hint={
            <>
              Writes <code>{inlineYaml(referenceTo(connection))}</code>
              {example && (
                <>
                  , such as <code>{example}</code>
                </>
              )}
              {present !== undefined && present !== '' && (
                <>
                  , in place of <code>{inlineYaml(present)}</code>
                </>
              )}
            </>
          }
        >
          {(control) => (
            <>
              <input
                {...control}
                className="mono"
                list={`${control.id}-names`}
                placeholder="None, for Ref"
                value={attribute}
                onChange={(event) => setTypedAttribute(event.target.value)}
              />
              <datalist id={`${control.id}-names`}>
                {target?.readables.slice(1).map(({ attribute: name }) => (
                  <option key={name} value={name} />
                ))}
              </datalist>
            </>
          )}
        </Field>
      )}
      <ErrorNotice error={error} />
      <div className="row">
        <button type="button" className="button push" onClick={() => onChange(undefined)}>
          Close
        </button>
        <button type="submit" className="button primary">
          Connect
        </button>
      </div>
    </form>
  );
}

export function ConnectDialog(props: ConnectDialogProps): ReactElement {
  const { bench, ends, onChange } = props;
  const { nodes } = bench.reading.diagram;
  const typeOf = (logicalId: string): string => nodes.find(({ id }) => id === logicalId)?.type ?? '';
  const [source, target] = [useType(typeOf(ends.from)), useType(typeOf(ends.to))];
  return (
    <Dialog title={`Connect ${ends.from}`} onClose={() => onChange(undefined)}>
      <div className="column">
        <Field label={`${ends.from} depends on`}>
          {(control) => (
            <div className="row composer-entry">
              <select
                {...control}
                value={ends.to}
                onChange={(event) => onChange({ ...ends, to: event.target.value })}
              >
                {nodes
                  .filter(({ id }) => id !== ends.from)
                  .map(({ id }) => (
                    <option key={id}>{id}</option>
                  ))}
              </select>
              <button
                type="button"
                className="button"
                onClick={() => onChange({ from: ends.to, to: ends.from })}
              >
                <Icon name="swap" /> Reverse
              </button>
            </div>
          )}
        </Field>
        {source.data && target.data ? (
          <Ways
            key={`${ends.from} ${ends.to}`}
            {...props}
            source={source.data.description}
            target={target.data.description}
          />
        ) : (
          <Awaiting loaded={source.data ? target : source} />
        )}
      </div>
    </Dialog>
  );
}
