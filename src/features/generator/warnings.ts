import type { WarningDetail, WarningType } from '@aws-sdk/client-cloudformation';
import type { PropertyPath, TypeFacts } from '../../catalog/facts.ts';
import { valuesAt } from '../../catalog/schema/paths.ts';
import { shapeOf } from '../../catalog/schema/shape.ts';
import type { Blank } from '../../model/generated-template.ts';
import type { JsonObject } from '../../template/json.ts';

export function warningsOn(
  facts: TypeFacts,
  properties: JsonObject,
  blanks: readonly Blank[],
): WarningDetail[] {
  const general = (path: PropertyPath): string => path.filter((step) => !/^(\d+|\*)$/.test(step)).join('/');
  const isFilled = (path: PropertyPath): boolean =>
    blanks.some((blank) => `${general(blank.path)}/`.startsWith(`${general(path)}/`));
  const omitted = facts.writeOnly.filter(
    (path) => !isFilled(path) && valuesAt(properties, path.slice(0, -1)).length > 0,
  );
  const pathsFor = (cause: Blank['cause']): PropertyPath[] =>
    blanks.filter((blank) => blank.cause === cause).map(({ path }) => path);
  const { required } = shapeOf(facts.schema);
  const warning = (
    Type: WarningType,
    paths: readonly PropertyPath[],
    Description: string,
    isRequired = false,
  ): WarningDetail[] => {
    const Properties = paths.map((path) => ({
      PropertyPath: path.join('/'),
      Required: isRequired || required.includes(path.join('/')),
      Description,
    }));
    return paths.length > 0 ? [{ Type, Properties }] : [];
  };
  return [
    ...warning(
      'MUTUALLY_EXCLUSIVE_PROPERTIES',
      pathsFor('one-of'),
      'Write-only, and one of several ways to say this. A parameter stands for it.',
      true,
    ),
    ...warning(
      'EXCLUDED_PROPERTIES',
      pathsFor('write-only'),
      'Required, and cannot be read. A parameter stands for it.',
      true,
    ),
    ...warning(
      'EXCLUDED_PROPERTIES',
      pathsFor('secret'),
      'It looks like a secret. A parameter stands for it.',
    ),
    ...warning('UNSUPPORTED_PROPERTIES', omitted, 'Write-only, so it is left out. Add it if it was set.'),
  ];
}

export function partlyRead(reason: string): WarningDetail {
  const Description = `Rarely used settings could not be read, and are left out: ${reason}`;
  return { Type: 'EXCLUDED_PROPERTIES', Properties: [{ PropertyPath: '*', Required: false, Description }] };
}
