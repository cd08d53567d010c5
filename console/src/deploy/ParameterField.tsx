import type { ReactElement } from 'react';
import type { ParameterDefinition } from '../../../src/template/template.ts';
import { Field } from '../ui/Field.tsx';

interface ParameterFieldProps {
  readonly definition: ParameterDefinition;
  /** Absent for a secret that keeps its deployed value. */
  readonly value?: string;
  readonly onChange: (value: string) => void;
}

function rangeOf(least: number | undefined, most: number | undefined, unit = ''): string | undefined {
  if (least !== undefined && most !== undefined) return `From ${least} to ${most}${unit}.`;
  if (least !== undefined) return `At least ${least}${unit}.`;
  return most === undefined ? undefined : `At most ${most}${unit}.`;
}

function hintFor(definition: ParameterDefinition, isList: boolean): string {
  const { type, description, constraintDescription, allowedPattern, allowedValues } = definition;
  const limits = [
    rangeOf(definition.minValue, definition.maxValue),
    rangeOf(definition.minLength, definition.maxLength, ' characters'),
    allowedPattern && `Must match ${allowedPattern}`,
    isList && allowedValues && `Any of ${allowedValues.join(', ')}.`,
  ];
  const kind = type.startsWith('AWS::SSM::Parameter::Value')
    ? 'The name of an SSM parameter.'
    : isList && 'Separate items with commas.';
  return [description, kind, ...(constraintDescription ? [constraintDescription] : limits)]
    .filter(Boolean)
    .join(' ');
}

/** The server is the judge of a value: a pattern is Java's, which a browser would read differently. */
export function ParameterField({ definition, value, onChange }: ParameterFieldProps): ReactElement {
  const { name, type, noEcho, allowedValues } = definition;
  const isList = type.startsWith('List<') || type === 'CommaDelimitedList';
  const change = (event: { target: { value: string } }): void => onChange(event.target.value);
  return (
    <Field label={name} hint={hintFor(definition, isList)}>
      {(control) =>
        allowedValues && !isList && !noEcho ? (
          <select {...control} value={value} onChange={change}>
            {!allowedValues.includes(value ?? '') && (
              <option value={value}>{value || 'Choose a value'}</option>
            )}
            {allowedValues.map((allowed) => (
              <option key={allowed} value={allowed}>
                {allowed}
              </option>
            ))}
          </select>
        ) : (
          <input
            {...control}
            type={noEcho ? 'password' : 'text'}
            autoComplete={noEcho ? 'new-password' : 'off'}
            spellCheck={false}
            placeholder={value === undefined ? 'Keeps its value' : undefined}
            value={value ?? ''}
            onChange={change}
          />
        )
      }
    </Field>
  );
}
