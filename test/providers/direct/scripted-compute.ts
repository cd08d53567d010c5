import type { Progress } from '../../../src/model/provider.ts';
import { awsOver } from '../../../src/providers/outside/aws.ts';
import { directProviders } from '../../../src/providers/outside/direct/index.ts';
import type { Json, JsonObject } from '../../../src/template/json.ts';

export const place = { account: '123456789012', region: 'us-east-1' };
export const TOKEN = '11111111-2222-4333-8444-555555555555';

type Fields = Record<string, unknown>;
export type Script = Record<string, (input: Fields) => object | void>;

export function refuse(name: string, message = name, httpStatusCode = 400): never {
  throw Object.assign(new Error(message), { name, $metadata: { httpStatusCode } });
}

/** Each answer in turn, and the last one from then on. */
export function inTurn<Answer>(...answers: Answer[]) {
  return () => (answers.length > 1 ? answers.shift()! : answers[0]!);
}

/** A type's provider over a scripted cloud, on a clock that jumps to whenever it asks to be called again. */
export async function scripted(type: string, script: Script, { mayLag = false } = {}) {
  const calls: { operation: string; input: Fields }[] = [];
  const clock = { now: 0 };
  const aws = awsOver(place, async (_service, operation, input) => {
    calls.push({ operation, input: input as Fields });
    if (!script[operation]) throw new Error(`${operation} is not in the script`);
    return script[operation](input as Fields) ?? {};
  });
  const provider = (await directProviders.get(type)!()).provider({
    aws: () => aws,
    now: () => clock.now,
    mayLag,
  });
  const common = { place, type, token: TOKEN };
  let notes: JsonObject = {};

  async function settle<Result>(step: (state?: Json) => Promise<Progress<Result>>) {
    let progress = await step();
    while (progress.status === 'pending') {
      notes = progress.notes ?? notes;
      clock.now = progress.askAgainAt;
      progress = await step(progress.state);
    }
    return progress;
  }

  return {
    clock,
    inputsOf: (name: string) => calls.filter(({ operation }) => operation === name).map(({ input }) => input),
    changes: () =>
      calls.map(({ operation }) => operation).filter((name) => !/^(Describe|Get|List)/.test(name)),
    create: (properties: JsonObject) => settle((state) => provider.create({ ...common, properties, state })),
    update: (identifier: string, previous: JsonObject, properties: JsonObject, rollingBack = false) =>
      settle((state) => provider.update({ ...common, identifier, previous, properties, rollingBack, state })),
    /** Undoes an update from `stable` to `attempted`, with what that update noted. */
    rollBack: (identifier: string, stable: JsonObject, attempted: JsonObject) =>
      settle((state) =>
        provider.update({
          ...common,
          identifier,
          previous: attempted,
          properties: stable,
          rollingBack: true,
          notes,
          state,
        }),
      ),
    delete: (identifier: string, properties: JsonObject, snapshot = false) =>
      settle((state) => provider.delete({ ...common, identifier, properties, snapshot, state })),
    read: (identifier: string, declared?: JsonObject) => provider.read({ place, type, identifier, declared }),
  };
}
