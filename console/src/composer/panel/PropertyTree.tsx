import { useState, type ReactElement } from 'react';
import type { Shape } from '../../../../src/catalog/schema/shape.ts';
import type { TypeDescription } from '../../../../src/features/composer/types.ts';
import { isJsonList, isJsonObject, type Json, type Path } from '../../../../src/template/json.ts';
import { Icon } from '../../ui/Icon.tsx';
import { isCall, pathText, valueAt } from '../edits/documents.ts';
import { propertyPath, removeProperty, setProperty } from '../edits/resources.ts';
import { consequenceOf, isReadOnly, placeholderFor, shapeBelow } from '../types/properties.ts';
import type { Workbench } from '../use-workbench.ts';
import { ConsequenceMark } from './marks.tsx';
import { TextEntry } from './TextEntry.tsx';
import { shownValue, typedValue } from './typed-values.ts';

/** What all the rows of one resource share. */
export interface Tree {
  readonly bench: Workbench;
  readonly logicalId: string;
  readonly type?: TypeDescription;
  /** Makes an edit, and shows the reason if it is refused. */
  readonly edit: (change: (text: string) => string) => void;
}

interface BranchProps {
  readonly tree: Tree;
  readonly path: Path;
  readonly shape?: Shape;
  readonly value?: Json;
}

interface RowProps extends BranchProps {
  readonly isRequired: boolean;
  readonly isNew: boolean;
}

/** A longer expression may span lines and hold comments, which one field would lose. */
const LONGEST_IN_FIELD = 120;

function Leaf({ tree: { bench, logicalId }, path, shape, value, isNew }: RowProps): ReactElement {
  const shown = shownValue(value);
  const isBulky = shown.length > LONGEST_IN_FIELD ? isCall(value) : false;
  if (isBulky || JSON.stringify(value ?? '').includes('\\n')) {
    return (
      <button
        type="button"
        className="button small"
        aria-label={`Edit in the text: ${pathText(path)}`}
        onClick={() => bench.show(propertyPath(logicalId, path))}
      >
        <Icon name="edit" /> Edit in the text
      </button>
    );
  }
  return (
    <TextEntry
      label={pathText(path)}
      value={shown}
      choices={shape?.types.includes('boolean') ? ['true', 'false'] : shape?.choices}
      placeholder={shape?.types.join(' or ')}
      takesFocus={isNew}
      onCommit={(typed) =>
        bench.apply((text) => setProperty(text, logicalId, path, typedValue(typed, shape, value)))
      }
    />
  );
}

function Row(props: RowProps): ReactElement {
  const { tree, path, value, isRequired } = props;
  const step = path.at(-1);
  const isBranch = typeof value === 'object' && value !== null && !isCall(value);
  return (
    <li className="property">
      <div className="property-name">
        <span>{typeof step === 'number' ? `Item ${step + 1}` : step}</span>{' '}
        {isRequired && <small>Required</small>} <ConsequenceMark type={tree.type} path={path} isInTree />
      </div>
      {isBranch ? <span /> : <Leaf {...props} />}
      <button
        type="button"
        className="button quiet small"
        aria-label={`Remove ${pathText(path)}`}
        disabled={value === undefined}
        onClick={({ currentTarget }) => {
          currentTarget.closest<HTMLElement>('[role=tabpanel]')?.focus();
          tree.edit((text) => removeProperty(text, tree.logicalId, path));
        }}
      >
        <Icon name="close" />
      </button>
      {isBranch && <PropertyTree {...props} />}
    </li>
  );
}

function MemberPicker({
  tree: { type },
  path,
  shape,
  value,
  onPick,
}: BranchProps & { readonly onPick: (key: string) => void }): ReactElement | null {
  const [key, setKey] = useState('');
  const isFree = (name: string): boolean => name !== '' && valueAt(value, [name]) === undefined;
  const names =
    shape?.keys.filter((name) => isFree(name) && !(type && isReadOnly(type, [...path, name]))) ?? [];
  const label = path.length === 0 ? 'Add a property' : `Add to ${pathText(path)}`;
  const captionOf = (name: string): string =>
    [name, type && consequenceOf(type, [...path, name])?.toLowerCase()].filter(Boolean).join(' · ');
  if (shape?.keys.length && names.length === 0) return null;
  return (
    <form
      className="row composer-entry"
      onSubmit={(event) => {
        event.preventDefault();
        if (isFree(key)) onPick(key);
        setKey('');
      }}
    >
      {names.length > 0 ? (
        <select aria-label={label} value={key} required onChange={({ target }) => setKey(target.value)}>
          <option value="">{label}</option>
          {names.map((name) => (
            <option key={name} value={name}>
              {captionOf(name)}
            </option>
          ))}
        </select>
      ) : (
        <input
          aria-label={label}
          placeholder="A new key"
          value={key}
          required
          onChange={({ target }) => setKey(target.value)}
        />
      )}
      <button type="submit" className="button small">
        Add
      </button>
    </form>
  );
}

/** The members or items of one value: those that are written, then those that are required and missing. */
export function PropertyTree(props: BranchProps): ReactElement {
  const { tree, path, shape, value } = props;
  const [added, setAdded] = useState<string | number>();
  const required =
    shape?.required.filter((name) => !(tree.type && isReadOnly(tree.type, [...path, name]))) ?? [];
  const steps = isJsonList(value)
    ? [...value.keys()]
    : [...new Set([...Object.keys(isJsonObject(value) ? value : {}), ...required])];
  const add = (step: string | number): void => {
    setAdded(step);
    tree.edit((text) =>
      setProperty(text, tree.logicalId, [...path, step], placeholderFor(shapeBelow(shape, step))),
    );
  };
  return (
    <ul className="properties">
      {steps.map((step) => (
        <Row
          key={step}
          tree={tree}
          path={[...path, step]}
          shape={shapeBelow(shape, step)}
          value={valueAt(value, [step])}
          isRequired={required.includes(String(step))}
          isNew={step === added}
        />
      ))}
      <li>
        {isJsonList(value) ? (
          <button
            type="button"
            className="button small"
            aria-label={`Add an item to ${pathText(path)}`}
            onClick={() => add(value.length)}
          >
            <Icon name="plus" /> Add an item
          </button>
        ) : (
          <MemberPicker {...props} onPick={add} />
        )}
      </li>
    </ul>
  );
}
