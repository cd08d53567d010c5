import type { ReactElement } from 'react';
import { isJsonList, isScalar, own, type Json, type JsonObject } from '../../../../src/template/json.ts';
import { Field } from '../../ui/Field.tsx';
import { valueAt } from '../edits/documents.ts';
import { declaredParameters, isNoEcho, type DraftState } from '../use-draft.ts';

interface ParametersPanelProps {
  readonly document: JsonObject;
  readonly draft: DraftState;
  readonly deployed: ReadonlyMap<string, string>;
}

function textOf(value: Json | undefined): string | undefined {
  return isScalar(value) ? String(value) : undefined;
}

function ParameterField({
  name,
  document,
  draft,
  deployed,
}: ParametersPanelProps & { readonly name: string }): ReactElement {
  const declared = declaredParameters(document);
  const member = (key: string): Json | undefined => valueAt(declared, [name, key]);
  const isSecret = isNoEcho(declared, name);
  const given = own(draft.parameters, name);
  const fallback = deployed.get(name) ?? textOf(member('Default'));
  const choices = member('AllowedValues');
  const unlessDeployed = fallback === undefined ? 'Needs a value' : 'The default';
  const whence = deployed.has(name) ? 'The deployed value' : unlessDeployed;
  const notes = [
    textOf(member('Description')),
    given === undefined && whence,
    isSecret && 'Used for the plan alone: it is not saved, and you give it again to deploy',
  ];
  return (
    <Field label={name} hint={notes.filter(Boolean).join(' · ')}>
      {(control) => (
        <div className="row composer-entry">
          <input
            {...control}
            type={isSecret ? 'password' : 'text'}
            autoComplete="off"
            list={`${control.id}-choices`}
            value={given ?? (isSecret ? '' : (fallback ?? ''))}
            onChange={({ target }) => draft.setParameter(name, target.value)}
          />
          <datalist id={`${control.id}-choices`}>
            {isJsonList(choices) && choices.map((choice, at) => <option key={at} value={textOf(choice)} />)}
          </datalist>
          <button
            type="button"
            className="button quiet"
            aria-label={`Reset ${name}`}
            aria-disabled={given === undefined}
            onClick={() => draft.setParameter(name, undefined)}
          >
            Reset
          </button>
        </div>
      )}
    </Field>
  );
}

export function ParametersPanel(props: ParametersPanelProps): ReactElement {
  const names = Object.keys(declaredParameters(props.document));
  if (names.length === 0) return <p className="muted">The template declares no parameters.</p>;
  return (
    <div className="column">
      {names.map((name) => (
        <ParameterField key={name} name={name} {...props} />
      ))}
    </div>
  );
}
