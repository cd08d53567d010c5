import { createHash } from 'node:crypto';
import type { Progress, Updated } from '../../model/provider.ts';
import type { Refactor, Retagging } from '../../model/refactor.ts';
import { factsOf } from '../../plan/forecast/comparison.ts';
import { customNameOf } from '../../plan/replacement.ts';
import { withSecureReferences } from '../../providers/secure-references/provider.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import { isPrivateType } from '../../template/modules/uses.ts';
import type { Backend } from '../backend.ts';
import type { Placed } from './reports.ts';

/** Gives a resource the tags of its new place or, in a rollback, those of its old one. */
export async function retag(
  { cloud, catalog, store }: Backend,
  refactor: Refactor,
  { instance, placement }: Placed,
  { state }: Retagging,
): Promise<Progress<Updated>> {
  const { place, type, identity, generatedName, declared } = instance;
  const rollingBack = refactor.execution?.status === 'ROLLBACK_IN_PROGRESS';
  const [from, to] = rollingBack ? [placement, instance] : [instance, placement];
  const facts = factsOf(await catalogFor({ store, catalog }, place, [type]), type);
  const isNamed = customNameOf(facts, declared.properties) !== undefined;
  const properties =
    generatedName === undefined || !facts.naming || isNamed
      ? declared.properties
      : { ...declared.properties, [facts.naming.property]: generatedName };
  const stackName = refactor.stacks.find(({ stackId }) => stackId === to.stackId)?.name ?? '';
  // The role that has managed the resource so far is the one that is known to be allowed to.
  const roleArn = (await store.get('stacks', instance.stackId))?.settings.roleArn;
  // The simulated cloud looks at nothing but the tags, so a secret that has since gone is no obstacle there.
  const isSimulated = cloud.embedded && !isPrivateType(type);
  const provider = isSimulated ? cloud.provider : withSecureReferences(cloud.provider, cloud);
  return provider.update({
    place,
    type,
    identifier: identity?.identifier ?? '',
    identity,
    token: createHash('sha256')
      .update(`${refactor.id} ${instance.id} ${rollingBack}`)
      .digest('hex')
      .slice(0, 32),
    state,
    owner: { stackId: to.stackId, stackName, logicalId: to.logicalId, tags: to.declared.stackTags, roleArn },
    properties,
    previous: properties,
    previousTags: from.declared.stackTags,
    rollingBack,
    onlyTags: true,
  });
}
