import type { Instance, SignalWait } from '../../model/instance.ts';
import { isJsonObject, isScalar, type Json, type JsonObject } from '../../template/json.ts';

export const WAIT_CONDITION = 'AWS::CloudFormation::WaitCondition';

const SIGNALLED_TYPES = [
  WAIT_CONDITION,
  'AWS::EC2::Instance',
  'AWS::AutoScaling::AutoScalingGroup',
  'AWS::AppStream::Fleet',
];
const LONGEST_WAIT_SECONDS = 12 * 60 * 60;

function objectAt(parent: Json | undefined, key: string): JsonObject | undefined {
  const value = isJsonObject(parent) ? parent[key] : undefined;
  return isJsonObject(value) ? value : undefined;
}

/** The seconds in an ISO 8601 duration of the form `PT#H#M#S`; NaN for anything else. */
function secondsIn(duration: Json): number {
  const match = typeof duration === 'string' && /^PT(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/.exec(duration);
  if (!match) return Number.NaN;
  const [, hours = 0, minutes = 0, seconds = 0] = match;
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

interface Terms {
  readonly count: number;
  readonly seconds: number;
  readonly minimumPercent: number;
  readonly handle?: string;
}

function termsOf({ type, declared: { attributes, properties } }: Instance): Terms | undefined {
  const policy = attributes.CreationPolicy;
  const signal = objectAt(policy, 'ResourceSignal');
  if (type === WAIT_CONDITION && !signal && isScalar(properties.Handle)) {
    const { Count = 1, Timeout = LONGEST_WAIT_SECONDS, Handle } = properties;
    return { count: Number(Count), seconds: Number(Timeout), minimumPercent: 100, handle: String(Handle) };
  }
  if (!SIGNALLED_TYPES.includes(type) || (!signal && type !== WAIT_CONDITION)) return undefined;
  return {
    count: Number(signal?.Count ?? 1),
    seconds: secondsIn(signal?.Timeout ?? 'PT5M'),
    minimumPercent: Number(
      objectAt(policy, 'AutoScalingCreationPolicy')?.MinSuccessfulInstancesPercent ?? 100,
    ),
  };
}

/** The signals that a new resource waits for, if any; or what is wrong with the way it asks for them. */
export function signalWaitFor(instance: Instance, now: number): SignalWait | string | undefined {
  const terms = termsOf(instance);
  if (!terms) return undefined;
  const { count, seconds, minimumPercent, handle } = terms;
  if (!Number.isInteger(count) || count < 0) return 'The Count of signals must be a whole number.';
  if (!(seconds >= 0 && seconds <= LONGEST_WAIT_SECONDS)) {
    return `The Timeout must be at most 12 hours, written ${handle ? 'in seconds' : 'as in PT1H30M10S'}.`;
  }
  if (!(minimumPercent >= 0 && minimumPercent <= 100))
    return 'MinSuccessfulInstancesPercent must be from 0 to 100.';
  return count === 0
    ? undefined
    : { count, minimumPercent, handle, deadline: now + seconds * 1000, received: [] };
}
