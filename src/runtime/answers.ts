import assert from 'node:assert';
import type { AnswerTo, Call, RequestOf, Topic } from '../engine/questions.ts';
import { Unreadable, type Cloud } from '../model/cloud.ts';
import { exportId } from '../model/export.ts';
import type { Provider } from '../model/provider.ts';
import { lookUpOutside, type Sources } from './look-up.ts';
import { readLastOperation, readRecords, type Archive } from './records.ts';

export type Answerer = { readonly [T in Topic]: (request: RequestOf<T>) => Promise<AnswerTo<T>> };

function asProblem(error: unknown): { problem: string } {
  if (error instanceof Unreadable) return { problem: error.message };
  throw error;
}

/** Connects each question that the engine can ask to whoever answers it. */
export function answererFor(
  sources: Sources & Archive,
  provider: Provider,
  features: Pick<Answerer, 'prepareChild' | 'hook'>,
): Answerer {
  const { store, cloud } = sources;
  const asRole = (roleArn?: string): Cloud | undefined =>
    roleArn === undefined ? undefined : cloud.asRole?.(roleArn);
  return {
    create: (request) => provider.create(request),
    update: (request) => provider.update(request),
    delete: (request) => provider.delete(request),
    read: (request) => (asRole(request.roleArn)?.provider ?? provider).read(request),
    lookUp({ place, requests, roleArn }) {
      const acting = { store, cloud: asRole(roleArn) ?? cloud };
      return Promise.all(requests.map((request) => lookUpOutside(acting, place, request)));
    },
    alarms({ place, arns, roleArn }) {
      const acting = asRole(roleArn) ?? cloud;
      return Promise.all(arns.map((arn) => acting.alarmState(place, arn).catch(asProblem)));
    },
    ...features,
    async child({ stackId }) {
      const last = await readLastOperation(store, stackId);
      assert(last, `the nested stack ${stackId} is missing`);
      return readRecords(sources, last.stack, last.operation);
    },
    async exports({ place, names }) {
      const rows = await Promise.all(names.map((name) => store.get('exports', exportId(place, name))));
      return rows.filter((row) => row !== undefined);
    },
  };
}

export async function answer<T extends Topic>(answerer: Answerer, call: Call<T>): Promise<void> {
  call.deliver(await answerer[call.topic](call.request));
}
