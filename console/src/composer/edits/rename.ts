import { isJsonObject, type Json, type JsonObject } from '../../../../src/template/json.ts';
import { referencesIn, referencesOfResource, type Reference } from '../../../../src/template/references.ts';
import { pathText, valueAt, withValue } from './documents.ts';
import type { Splice } from './lines.ts';
import { descend, type Span } from './outline.ts';
import { checkExists, checkNewName } from './resources.ts';
import { EditError, sourceToEdit } from './source.ts';
import { verified } from './values.ts';
import { yamlText } from './yaml-writing.ts';

function referencesTo(document: JsonObject, logicalId: string): Reference[] {
  const { Resources: resources, ...otherSections } = document;
  const inResources = Object.entries(isJsonObject(resources) ? resources : {}).flatMap(([id, body]) =>
    isJsonObject(body) ? referencesOfResource(id, body) : referencesIn(body, ['Resources', id]),
  );
  // SAM reads `Ref: Function.Alias`.
  const found = [...inResources, ...referencesIn(otherSections, [])].filter(
    ({ target }) => target.split('.')[0] === logicalId,
  );
  return [...new Map(found.map((reference) => [JSON.stringify(reference.textPath), reference])).values()];
}

function localNames(document: JsonObject, { kind, path }: Reference): string[] {
  const variables = kind === 'Sub' ? valueAt(document, [...path, 'Fn::Sub', 1]) : undefined;
  return isJsonObject(variables) ? Object.keys(variables) : [];
}

/** It serves for a value and for its spelling in the text alike. */
function renamedIn(
  text: string,
  reference: Reference,
  locals: readonly string[],
  from: string,
  to: string,
): string {
  if (reference.kind !== 'Sub') return text.replace(from, to);
  return text.replace(/\$\{(?!!)([^}]*)\}/g, (whole, variable: string) => {
    const name = variable.trim();
    return name.split('.')[0] === from && !locals.includes(name) ? whole.replace(from, to) : whole;
  });
}

/** A bare `On` or `007` would no longer be read as a name. */
function keptAsText(spelling: string, name: string): string {
  return spelling === name ? yamlText(name, true) : spelling;
}

function keySplice(text: string, root: Span, from: string, to: string): Splice[] {
  const entry = descend(root, ['Resources', from]).trail[1];
  if (!entry) return [];
  const start = text.indexOf(from, entry.start);
  return [{ from: start, to: start + from.length, insert: start === entry.start ? yamlText(to, true) : to }];
}

/** Renames a resource where it is declared, and in every `Ref`, `Fn::GetAtt`, `Fn::Sub` and `DependsOn`. */
export function renameResource(whole: string, from: string, to: string): string {
  if (from === to) return whole;
  const source = sourceToEdit(whole);
  const { document, root, text } = source;
  checkExists(document, from);
  checkNewName(document, to);
  if (!root) return whole;

  const splices = keySplice(text, root, from, to);
  let expected: Json | undefined = document;
  for (const reference of referencesTo(document, from)) {
    const locals = localNames(document, reference);
    if (locals.includes(to))
      throw new EditError(`${pathText(reference.path)} has a variable named ${to}. Choose another name.`);
    const rename = (spelling: string): string => renamedIn(spelling, reference, locals, from, to);
    expected = withValue(
      expected,
      reference.textPath,
      rename(valueAt(document, reference.textPath) as string),
    );
    // What is reached through an alias is renamed at its anchor.
    const { kind, start, end } = descend(root, reference.textPath).span;
    if (kind !== 'scalar' || text[start] === '*') continue;
    splices.push({ from: start, to: end, insert: keptAsText(rename(text.slice(start, end)), to) });
  }
  const body = valueAt(expected, ['Resources', from]);
  expected = withValue(withValue(expected, ['Resources', from], undefined), ['Resources', to], body);
  return verified(source, [splices], expected, ['Resources', from]);
}
