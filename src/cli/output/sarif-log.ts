import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import type { PlanReason, SourceLocation } from '../../plan/offline/plan.ts';
import { renderJson } from './json.ts';
import { plain } from './plain.ts';

/** In a SARIF message, brackets make a link and braces a placeholder. */
export function messageOf(...sentences: string[]): object {
  return {
    text: plain(sentences.join(' '))
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}

function physical({ file, line }: SourceLocation): object {
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}

export function resultOf(
  ruleId: string,
  level: string,
  message: object,
  location?: SourceLocation,
  related: readonly PlanReason[] = [],
): object {
  const relatedLocations = related.flatMap((reason, id) =>
    reason.location ? { id, ...physical(reason.location), message: messageOf(reason.message) } : [],
  );
  return { ruleId, level, message, locations: location ? [physical(location)] : [], relatedLocations };
}

export function sarifLog(rules: readonly object[], results: readonly object[], properties?: object): string {
  const tool = { driver: { name: 'Formwork', version: manifest.version, rules } };
  return renderJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool, results, properties }],
  });
}
