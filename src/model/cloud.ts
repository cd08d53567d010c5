import type { TypeFacts } from '../catalog/facts.ts';
import type { Place } from '../template/place.ts';
import type { Provider, ResourceAddress } from './provider.ts';
import { ApiError } from './service.ts';

export interface StoredParameter {
  readonly type: 'String' | 'StringList' | 'SecureString';
  readonly value: string;
  readonly version: number;
}

export type AlarmState = 'OK' | 'ALARM' | 'INSUFFICIENT_DATA';

/** One version of a secret: the one labelled `AWSCURRENT`, unless a stage or a version is named. */
export interface SecretReference {
  /** The secret's name or ARN. */
  readonly secretId: string;
  readonly versionStage?: string;
  readonly versionId?: string;
}

/** An outside cloud denied a read, or did not answer it. That is neither an absence nor a bug of ours. */
export class Unreadable extends ApiError {
  constructor(message: string) {
    super('ValidationError', message);
  }
}

/** Everything that deployments need from the cloud in which their resources live. */
export interface Cloud {
  readonly provider: Provider;
  /** A provider for one private type, which the cloud knows only by these facts. */
  providerFor?(facts: TypeFacts): Provider;
  /** True where the cloud writes to the engine's own log, so that a call to it needs order but no sync. */
  readonly embedded: boolean;
  /** The URL of an outside cloud that has one, under which users name its S3 objects. */
  readonly endpoint?: string;
  /** An SSM parameter, by name or ARN, at its latest version unless one is named. */
  readParameter(place: Place, name: string, version?: number): Promise<StoredParameter | undefined>;
  readObject(place: Place, bucket: string, key: string, versionId?: string): Promise<Uint8Array | undefined>;
  /** Rejects, with the reason, if the cloud does not take it. */
  writeObject(place: Place, bucket: string, key: string, bytes: Uint8Array): Promise<void>;
  /** The text of a secret. Absent if there is no such secret or version, or if it holds only bytes. */
  readSecret(place: Place, reference: SecretReference): Promise<string | undefined>;
  /** In a cloud that has permissions: the same cloud as a stack's service role, or without one as the server. */
  asRole?(roleArn: string | undefined): Cloud;
  /** Whether a resource of a type that has snapshots can be given a final one. Absent where all can. */
  canSnapshot?(type: string): boolean;
  /** The state of a metric or composite alarm. Absent if there is no such alarm. */
  alarmState(place: Place, arn: string): Promise<AlarmState | undefined>;
  /** The types of which it may hold any, where it can tell that without being asked about each. */
  typesInUse?(): Promise<ReadonlySet<string>>;
  /** Whether deleting the resource would be refused because it is not empty. */
  holdsContent(address: ResourceAddress): Promise<boolean>;
}
