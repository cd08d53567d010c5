import { coerceProperties } from '../../catalog/schema/coerce.ts';
import { newResult, refusalBy } from '../../engine/hooks/results.ts';
import { hooksFor } from '../../engine/hooks/targeting.ts';
import { waitUntil } from '../../model/clock.ts';
import type { ControlRequest, ControlRuling, HookTarget } from '../../model/hook.ts';
import { put } from '../../model/store.ts';
import { catalogFor } from '../../runtime/private-types.ts';
import type { JsonObject } from '../../template/json.ts';
import { momentOf, type Backend } from '../backend.ts';
import { activeHooks } from './active.ts';
import { advanceResults, nextCallAt } from './advance.ts';

const LONGEST_MESSAGE = 1024;

/**
 * Has the hooks judge a Cloud Control request, which is answered only afterwards. One that is cut off is sent again
 * by its client under the same token, and then goes on from the results that are stored.
 */
export async function judgeControlRequest(
  backend: Backend,
  request: ControlRequest,
): Promise<ControlRuling | undefined> {
  const { store, clock } = backend;
  const { token, action, type } = request;
  const place = { account: request.place.account, region: request.place.region };
  const target: HookTarget = {
    type: 'CLOUD_CONTROL',
    action,
    name: type,
    logicalId: `${type.replaceAll('::', '')}${token.replaceAll('-', '')}`,
  };
  const hooks = hooksFor((await activeHooks(store, place)) ?? [], target);
  if (hooks.length === 0) return undefined;
  const facts = (await catalogFor(backend, place, [type]))(type);
  const typed = (properties: JsonObject | undefined): JsonObject | undefined =>
    properties && facts ? coerceProperties(facts, properties) : properties;
  const model = { properties: typed(request.properties), previous: typed(request.previous) };
  // A token that is used again for something else must not inherit a verdict.
  const isThisRequest = (stored: HookTarget): boolean => stored.fingerprint === request.fingerprint;

  for (;;) {
    const stored = (await store.find('hookResults', { askedBy: token })).filter((each) =>
      isThisRequest(each.target),
    );
    const about = { place, target: { ...target, fingerprint: request.fingerprint }, askedBy: token };
    const invocations = hooks.map((hook) => {
      const result =
        stored.find((each) => each.hook.arn === hook.arn) ?? newResult(hook, about, momentOf(backend));
      return { hook, result, model };
    });
    const results = invocations.map(({ result }) => result);
    await store.commit(
      results.filter((each) => !stored.includes(each)).map((each) => put('hookResults', each)),
    );
    const at = nextCallAt(results);
    if (at === undefined) {
      const events = results.map(({ hook, mode, status, reason, invokedAt }) => ({
        hook,
        mode,
        status,
        invokedAt,
        reason: reason?.slice(0, LONGEST_MESSAGE),
      }));
      return { refusal: refusalBy(results), events };
    }
    if (at > clock.now()) await waitUntil(clock, at);
    await store.synced();
    const changed = await advanceResults(backend, invocations, (text) => text);
    await store.commit(changed.map((result) => put('hookResults', result)));
  }
}
