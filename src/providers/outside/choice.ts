import type { Catalog } from '../../catalog/facts.ts';
import type { Failed, Owner, Provider, UpdateRequest } from '../../model/provider.ts';
import { listed } from '../../template/diagnostic.ts';
import { own, type JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import { sameValue } from '../../template/value.ts';
import { refusal } from '../refusing.ts';
import type { Aws } from './aws.ts';
import { cloudControlProvider } from './cloud-control/provider.ts';
import { directProviders } from './direct/index.ts';

export interface ChoicePorts {
  readonly aws: (place: Place, owner?: Owner) => Aws;
  readonly now: () => number;
  readonly catalog: Catalog;
  readonly cloudControlOnly: boolean;
  readonly mayLag: boolean;
}

interface Subject {
  readonly place: Place;
  readonly type: string;
  readonly owner?: Owner;
}

/** It depends on the request alone, so every attempt at one step goes the same way. */
async function choose<Answer extends { readonly status: string }>(
  { aws, now, catalog, cloudControlOnly, mayLag }: ChoicePorts,
  { place, type, owner }: Subject,
  versions: readonly JsonObject[],
  call: (provider: Provider) => Promise<Answer | Failed>,
): Promise<Answer | Failed> {
  const direct = cloudControlOnly ? undefined : await directProviders.get(type)?.();
  const unapplied = [...new Set(versions.flatMap((properties) => direct?.cannotApply(properties) ?? []))];
  if (direct && unapplied.length === 0) return call(direct.provider({ aws, now, mayLag }));
  const facts = catalog(type);
  if (!facts) {
    const message = `${type} is not supported on an outside cloud, because Formwork has no schema for it.`;
    return refusal(message);
  }
  const answer = await call(cloudControlProvider({ aws: aws(place, owner), facts, now }));
  if (answer.status !== 'failed' || unapplied.length === 0) return answer;
  const failed = answer as Failed;
  const reason = `The direct provider cannot apply ${listed(unapplied)}, so this went through Cloud Control.`;
  return { ...failed, message: `${failed.message} ${reason}` };
}

/** Both kinds of provider apply only what differs, so what a failed update may not have reached must differ. */
function withUnreached(request: UpdateRequest): UpdateRequest {
  const { previous, unreached } = request;
  if (!unreached) return request;
  const entries = Object.entries({ ...previous, ...unreached }).filter(([, value]) => value !== null);
  return { ...request, previous: Object.fromEntries(entries) };
}

/** To send one of these again would not repeat it, but draw a new password. */
const DRAWN_ANEW = ['GenerateSecretString'];

/** A secret may have changed behind its reference, so what holds one must differ too, if it can be edited in place. */
function withSecretsDue(request: UpdateRequest, catalog: Catalog): UpdateRequest {
  const { type, previous, properties, reread, rollingBack, onlyTags } = request;
  const facts = reread && catalog(type);
  if (!facts || rollingBack || onlyTags) return request;
  const leftAlone = [...facts.replacing, ...facts.mayReplace].map(([name]) => name).concat(DRAWN_ANEW);
  const due = reread.filter(
    (name) => !leftAlone.includes(name) && sameValue(own(previous, name), own(properties, name)),
  );
  const entries = Object.entries(previous).filter(([name]) => !due.includes(name));
  return { ...request, previous: Object.fromEntries(entries) };
}

/** A type's direct provider where that can apply every property, and otherwise Cloud Control. */
export function outsideProvider(ports: ChoicePorts): Provider {
  return {
    create: (request) => choose(ports, request, [request.properties], (chosen) => chosen.create(request)),
    // A property that leaves the template must be reset, which only who can apply it can do.
    update(asked) {
      const request = withSecretsDue(withUnreached(asked), ports.catalog);
      return choose(ports, request, [request.properties, request.previous], (chosen) =>
        chosen.update(request),
      );
    },
    // Only a direct provider can take a snapshot.
    delete: (request) =>
      choose(ports, request, request.snapshot ? [] : [request.properties], (chosen) =>
        chosen.delete(request),
      ),
    read: (address) => choose(ports, address, [address.declared ?? {}], (chosen) => chosen.read(address)),
    list: (place, type, nextToken) =>
      choose(ports, { place, type }, [], (chosen) => chosen.list(place, type, nextToken)),
  };
}
