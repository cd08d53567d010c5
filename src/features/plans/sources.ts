import { childIdOf } from '../../model/instance.ts';
import type { Revision } from '../../model/revision.ts';
import { ApiError } from '../../model/service.ts';
import type { Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import type { PlanInputs, Side, TemplateSource } from '../../plan/offline/inputs.ts';
import { privateTypesOf } from '../../plan/offline/private-types.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { localised } from '../nested/prepare-child.ts';
import { definitionsIn } from '../registry/in-templates.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { outsideAsDeployed, outsideNow } from '../stacks/outside-values.ts';
import { readUrl } from '../templates/source.ts';
import { readSnippet } from '../transforms/snippets.ts';

/** Secrets are withheld where the caller writes the other side, since a plan would confirm a guess. */
export type Secrets = 'compared' | 'withheld';

export function parametersOf(
  revision: Revision,
  secrets: Secrets,
): Record<'parameters' | 'resolved', Map<string, string>> {
  const [parameters, resolved] = [new Map<string, string>(), new Map<string, string>()];
  for (const { key, value, resolvedValue, noEcho } of revision.parameters) {
    if (noEcho && secrets === 'withheld') continue;
    parameters.set(key, value);
    if (resolvedValue !== undefined) resolved.set(key, resolvedValue);
  }
  return { parameters, resolved };
}

export async function importersOf({ store }: Backend, stack: Stack): Promise<Map<string, readonly string[]>> {
  const exports = new Map(
    (await store.find('exports', { stackId: stack.id })).map((each) => [each.name, each]),
  );
  return new Map(
    stack.outputs.flatMap(({ key, exportName }) =>
      exportName === undefined ? [] : [[key, exports.get(exportName)?.importers ?? []] as const],
    ),
  );
}

export async function childOf(
  backend: Backend,
  parent: Stack | undefined,
  logicalId: string,
): Promise<Stack | undefined> {
  const instance = parent && (await currentInstances(backend, parent)).get(logicalId);
  const childId = instance && childIdOf(instance);
  return childId === undefined ? undefined : backend.store.get('stacks', childId);
}

/** Which revision of each stack in a tree counts as deployed. */
export type RevisionChoice = (stack: Stack) => string | undefined;

const AS_SHOWN: RevisionChoice = ({ revisionId }) => revisionId;

async function deployedSource(
  backend: Backend,
  stack: Stack | undefined,
  secrets: Secrets,
  revisionOf: RevisionChoice,
): Promise<TemplateSource | undefined> {
  const revisionId = stack && revisionOf(stack);
  if (!stack || revisionId === undefined) return undefined;
  const { original, processed = original } = await backend.revisions.text(revisionId);
  const instances = await currentInstances(backend, stack);
  const physicalIds = new Map<string, string>();
  for (const [logicalId, { identity }] of instances) {
    if (identity) physicalIds.set(logicalId, identity.physicalId);
  }
  return {
    name: `stack ${stack.name}`,
    text: processed,
    original: async () => original,
    outside: await outsideAsDeployed(backend, stack, revisionId),
    deployed: {
      stackName: stack.name,
      stackId: stack.id,
      status: stack.status,
      ...parametersOf(await backend.revisions.revision(revisionId), secrets),
      physicalIds,
      policy: stack.policy,
      importers: await importersOf(backend, stack),
    },
    child: async ({ logicalId }) =>
      deployedSource(backend, await childOf(backend, stack, logicalId), secrets, revisionOf),
    snippet: async () => undefined,
  };
}

/** What is out of reach is left to the planner, which shows it as unknown. */
async function unlessRefused<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}

/** A template that is proposed in a place, and the stack that it would change, if that exists. */
export interface Proposal extends Pick<TemplateSource, 'name' | 'text' | 'outside'> {
  readonly place: Place;
  readonly existing?: Stack;
}

/** Its nested stacks and snippets are read from the cloud's S3, as a deployment would read them. */
export async function sourceInCloud(backend: Backend, proposal: Proposal): Promise<TemplateSource> {
  const { name, text, place, existing } = proposal;
  return {
    name,
    text,
    outside: {
      ...(existing?.revisionId !== undefined && (await outsideNow(backend, existing, existing.revisionId))),
      ...proposal.outside,
    },
    async child({ logicalId, url }) {
      // The planner writes `://` for a part that it cannot know.
      if (url.split('://').length !== 2) return undefined;
      const read = await unlessRefused(readUrl(backend.cloud, place, 'TemplateURL', localised(backend, url)));
      if (read === undefined) return undefined;
      const child = await childOf(backend, existing, logicalId);
      return sourceInCloud(backend, { name: logicalId, text: read, place, existing: child });
    },
    snippet: (location) => unlessRefused(readSnippet(backend.cloud, place, location)),
  };
}

/** All that the store can tell a plan. A stack that is absent, or in review, leaves `before` out. */
export async function inputsAgainst(
  backend: Backend,
  place: Place,
  stack: Stack | undefined,
  after: Side,
  secrets: Secrets,
  revisionOf = AS_SHOWN,
): Promise<PlanInputs> {
  const exports = await backend.store.find('exports', { place: placeKey(place) });
  const source = await deployedSource(backend, stack, secrets, revisionOf);
  const types = privateTypesOf(await definitionsIn(backend.store, place));
  return {
    before: source && { source, parameters: source.deployed?.parameters ?? new Map(), types },
    after: { types, ...after },
    stackPolicy: source?.deployed?.policy,
    stackName: stack?.name,
    account: place.account,
    region: place.region,
    exports: new Map(exports.map(({ name, value }) => [name, value])),
    storedParameter: async (name) => (await unlessRefused(backend.cloud.readParameter(place, name)))?.value,
  };
}
