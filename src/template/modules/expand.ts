import { Budget } from '../budget.ts';
import { refuse, TemplateError } from '../diagnostic.ts';
import { setOwn, type Json, type JsonObject } from '../json.ts';
import { QUOTAS } from '../limits.ts';
import { readTemplate } from '../read-template.ts';
import { entriesOf } from '../sections/members.ts';
import { readParameters } from '../sections/parameters.ts';
import { readResources } from '../sections/resources.ts';
import { checkBounds } from '../syntax/excess.ts';
import type { ResourceDefinition } from '../template.ts';
import { argumentsOf } from './arguments.ts';
import { instantiate, SECTIONS, type Additions, type Section } from './instantiate.ts';
import { resolveReferences, type Members } from './references.ts';
import { checkStoredParameters } from './stored-parameters.ts';
import { isModuleType, modulesIn } from './uses.ts';

const DEEPEST_NESTING = 3;

/** The fragment of a module's type. A module that it does not know is left in the template, unexpanded. */
export type Fragments = (type: string) => JsonObject | undefined;

interface Expanded {
  readonly document: JsonObject;
  readonly members: Members;
}

/** The sections of a template, as its modules are put in. */
class Assembly {
  readonly members = new Map<string, readonly string[]>();
  private readonly sections: Record<Section, Map<string, Json>>;
  /** The resources that each of the template's own became, so that they keep its order. */
  private readonly origins: Map<string, readonly string[]>;

  constructor(private readonly document: JsonObject) {
    const entries = SECTIONS.map((section) => [section, new Map(entriesOf(document, section))]);
    this.sections = Object.fromEntries(entries) as Additions;
    this.origins = new Map([...this.sections.Resources.keys()].map((id) => [id, [id]]));
  }

  replace({ logicalId }: ResourceDefinition, additions: Additions, nested: Members): void {
    const path = ['Resources', logicalId];
    for (const section of SECTIONS) {
      for (const [name, body] of additions[section]) {
        if (this.sections[section].has(name)) {
          const message = `Template format error: Module ${logicalId} makes ${name}, which is already a name in ${section}.`;
          refuse('duplicate-name', message, path, 'Rename one of them.');
        }
        this.sections[section].set(name, body);
      }
    }
    const made = [...additions.Resources.keys()];
    this.origins.set(logicalId, made);
    this.members.set(logicalId, made);
    for (const [inner, ids] of nested) {
      if (!this.origins.has(logicalId + inner))
        this.members.set(
          logicalId + inner,
          ids.map((id) => logicalId + id),
        );
    }
  }

  result(): JsonObject {
    const document: Record<string, Json> = { ...this.document };
    for (const section of SECTIONS) {
      const entries = this.sections[section];
      const names = section === 'Resources' ? [...this.origins.values()].flat() : [...entries.keys()];
      if (names.length === 0) continue;
      const body: Record<string, Json> = {};
      for (const name of names) setOwn(body, name, entries.get(name) ?? null);
      document[section] = body;
    }
    return document;
  }
}

class Expander {
  private readonly budget = new Budget();
  /** By the chain of types that leads to a fragment. */
  private readonly done = new Map<string, Expanded>();

  constructor(private readonly fragments: Fragments) {}

  expand(document: JsonObject, chain: readonly string[]): Expanded {
    if (modulesIn(document).length === 0) return { document, members: new Map() };
    const outer = readParameters(document);
    const assembly = new Assembly(document);
    for (const use of readResources(document).values()) {
      const fragment = isModuleType(use.type) ? this.fragments(use.type) : undefined;
      if (!fragment) continue;
      const inner = this.expandFragment(use, fragment, [...chain, use.type]);
      const parameters = argumentsOf(use, readParameters(fragment), outer);
      assembly.replace(use, instantiate(use, inner.document, parameters, this.budget), inner.members);
    }
    const { members } = assembly;
    const assembled = assembly.result();
    entriesOf(assembled, 'Resources', QUOTAS.resources);
    return { document: resolveReferences(assembled, members, this.budget), members };
  }

  private expandFragment(
    { logicalId, type }: ResourceDefinition,
    fragment: JsonObject,
    chain: readonly string[],
  ): Expanded {
    const route = chain.join(' > ');
    const path = ['Resources', logicalId];
    if (chain.indexOf(type) < chain.length - 1)
      refuse('bad-module', `Circular dependency between modules: ${route}.`, path);
    if (chain.length > DEEPEST_NESTING)
      refuse('bad-module', `Modules may be nested ${DEEPEST_NESTING} levels deep at most: ${route}.`, path);
    let expanded = this.done.get(route);
    if (expanded) return expanded;
    try {
      expanded = this.expand(fragment, chain);
      checkStoredParameters(expanded.document);
      // A name that the fragment does not declare must not be found in the template around it.
      if (modulesIn(expanded.document).length === 0) readTemplate(expanded.document);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const { code, message, hint } = error.diagnostic;
      refuse(code, `In module ${logicalId} (${type}): ${message}`, path, hint);
    }
    this.done.set(route, expanded);
    return expanded;
  }
}

/** The template with each module replaced by what it is made of. Any transforms must have run. */
export function expandModules(template: JsonObject, fragments: Fragments): JsonObject {
  const { document } = new Expander(fragments).expand(template, []);
  checkBounds(document);
  if (Buffer.byteLength(JSON.stringify(document)) <= QUOTAS.storedBytes) return document;
  return refuse(
    'over-quota',
    `With its modules expanded, a template may not exceed ${QUOTAS.storedBytes} bytes in size.`,
  );
}
