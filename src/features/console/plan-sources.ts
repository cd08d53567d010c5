import type { Revision } from '../../model/revision.ts';
import { ApiError } from '../../model/service.ts';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import { placeKey } from '../../model/store.ts';
import type { PlanInputs, Side, TemplateSource } from '../../plan/offline/inputs.ts';
import { privateTypesOf } from '../../plan/offline/private-types.ts';
import type { Place } from '../../template/place.ts';
import type { Backend } from '../backend.ts';
import { definitionsIn } from '../registry/in-templates.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { readUrl } from '../templates/source.ts';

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

async function deployedSource(
  backend: Backend,
  stack: Stack | undefined,
  secrets: Secrets,
): Promise<TemplateSource | undefined> {
  if (stack?.revisionId === undefined) return undefined;
  const { original, processed = original } = await backend.revisions.text(stack.revisionId);
  const instances = await currentInstances(backend, stack);
  const physicalIds = new Map<string, string>();
  for (const [logicalId, { identity }] of instances) {
    if (identity) physicalIds.set(logicalId, identity.physicalId);
  }
  return {
    name: `stack ${stack.name}`,
    text: processed,
    deployed: {
      stackName: stack.name,
      stackId: stack.id,
      status: stack.status,
      ...parametersOf(await backend.revisions.revision(stack.revisionId), secrets),
      physicalIds,
      policy: stack.policy,
      importers: await importersOf(backend, stack),
    },
    async child({ logicalId }) {
      const { type, identity } = instances.get(logicalId) ?? {};
      if (type !== STACK_TYPE || !identity) return undefined;
      return deployedSource(backend, await backend.store.get('stacks', identity.identifier), secrets);
    },
    snippet: async () => undefined,
  };
}

/** What is out of reach is left to the planner, which shows it as unknown. */
export async function unlessRefused<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}

/** A template whose nested stacks are read from the cloud's S3, as a deployment would read them. */
export function sourceInCloud(backend: Backend, place: Place, name: string, text: string): TemplateSource {
  return {
    name,
    text,
    async child({ logicalId, url }) {
      const childText = await unlessRefused(readUrl(backend.cloud, place, 'TemplateURL', url));
      return childText === undefined ? undefined : sourceInCloud(backend, place, logicalId, childText);
    },
    snippet: async () => undefined,
  };
}

/** All that the store can tell a plan. A stack that is absent, or in review, leaves `before` out. */
export async function inputsAgainst(
  backend: Backend,
  place: Place,
  stack: Stack | undefined,
  after: Side,
  secrets: Secrets,
): Promise<PlanInputs> {
  const exports = await backend.store.find('exports', { place: placeKey(place) });
  const source = await deployedSource(backend, stack, secrets);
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
