import type { Revision } from '../../model/revision.ts';
import { STACK_TYPE, type Stack } from '../../model/stack.ts';
import type { PlanInputs, Side, TemplateSource } from '../../plan/offline/inputs.ts';
import { privateTypesOf } from '../../plan/offline/private-types.ts';
import type { OutsideValues } from '../../template/outside.ts';
import type { Backend } from '../backend.ts';
import { localised } from '../nested/prepare-child.ts';
import { definitionsIn } from '../registry/in-templates.ts';
import { currentInstances } from '../stacks/deployed.ts';
import { outsideAsDeployed, outsideNow } from '../stacks/outside-values.ts';
import { readUrl } from '../templates/source.ts';
import { readSnippet } from '../transforms/snippets.ts';

function valuesOf({ parameters }: Revision): Map<string, string> {
  return new Map(parameters.map(({ key, value }) => [key, value]));
}

async function textOf({ revisions }: Backend, revisionId: string): Promise<string> {
  const { original, processed = original } = await revisions.text(revisionId);
  return processed;
}

export async function childOf(
  backend: Backend,
  parent: Stack | undefined,
  logicalId: string,
): Promise<Stack | undefined> {
  const instance = parent && (await currentInstances(backend, parent)).get(logicalId);
  const childId = instance?.type === STACK_TYPE ? instance.identity?.identifier : undefined;
  return childId === undefined ? undefined : backend.store.get('stacks', childId);
}

async function deployedSource(backend: Backend, stack: Stack, revisionId: string): Promise<TemplateSource> {
  const revision = await backend.revisions.revision(revisionId);
  const instances = [...(await currentInstances(backend, stack)).values()];
  const stored = revision.parameters.flatMap(({ key, resolvedValue }) =>
    resolvedValue === undefined ? [] : [[key, resolvedValue] as const],
  );
  return {
    name: `stack ${stack.name}`,
    text: await textOf(backend, revisionId),
    outside: await outsideAsDeployed(backend, stack, revisionId),
    deployed: {
      stackName: stack.name,
      stackId: stack.id,
      status: 'UPDATE_COMPLETE',
      parameters: valuesOf(revision),
      resolved: new Map(stored),
      physicalIds: new Map(
        instances.map(({ logicalId, identity }) => [logicalId, identity?.physicalId ?? '']),
      ),
      importers: new Map(),
    },
    async child({ logicalId }) {
      const child = await childOf(backend, stack, logicalId);
      const childRevisionId = child?.stable?.revisionId ?? child?.revisionId;
      return child && childRevisionId !== undefined
        ? deployedSource(backend, child, childRevisionId)
        : undefined;
    },
    snippet: async () => undefined,
  };
}

/** `existing` is the stack that the template is for, if there is one yet. */
function proposedSource(
  backend: Backend,
  root: Stack,
  existing: Stack | undefined,
  content: Pick<TemplateSource, 'name' | 'text' | 'outside'>,
): TemplateSource {
  const { cloud } = backend;
  return {
    ...content,
    async child({ logicalId, url }) {
      // The planner writes `://` for a part that it cannot know.
      if (url.split('://').length !== 2) return undefined;
      const text = await readUrl(cloud, root.place, 'TemplateURL', localised(backend, url));
      const child = await childOf(backend, existing, logicalId);
      const outside = child?.stable && (await outsideNow(backend, child, child.stable.revisionId));
      return proposedSource(backend, root, child, { name: url, text, outside });
    },
    snippet: (location) => readSnippet(cloud, root.place, location),
  };
}

export interface Update {
  readonly stack: Stack;
  readonly fromRevisionId: string;
  readonly toRevisionId: string;
  /** The outside values that the update has read already, and will keep to. */
  readonly outside: OutsideValues;
}

/** The two sides of an update, from the server's own rows and with its nested stacks. */
export async function planInputsFor(backend: Backend, update: Update): Promise<PlanInputs> {
  const { stack, fromRevisionId, toRevisionId } = update;
  const { place } = stack;
  const proposed = await backend.revisions.revision(toRevisionId);
  const source = await deployedSource(backend, stack, fromRevisionId);
  const outside = {
    ...(await outsideNow(backend, stack, fromRevisionId)),
    ...(await outsideNow(backend, stack, toRevisionId)),
    ...update.outside,
  };
  const content = { name: 'the template', text: await textOf(backend, toRevisionId), outside };
  const types = privateTypesOf(await definitionsIn(backend.store, place, proposed.types));
  const after: Side = {
    types,
    source: proposedSource(backend, stack, stack, content),
    parameters: valuesOf(proposed),
  };
  return {
    before: { source, parameters: source.deployed?.parameters ?? new Map(), types },
    after,
    stackName: stack.name,
    account: place.account,
    region: place.region,
    async storedParameter(name) {
      const fixed = proposed.parameters.find(
        ({ value, resolvedValue }) => value === name && resolvedValue !== undefined,
      );
      return fixed?.resolvedValue ?? (await backend.cloud.readParameter(place, name))?.value;
    },
  };
}
