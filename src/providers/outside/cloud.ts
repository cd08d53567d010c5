import type { Catalog } from '../../catalog/facts.ts';
import { Unreadable, type Cloud } from '../../model/cloud.ts';
import type { Functions } from '../../model/functions.ts';
import type { Owner } from '../../model/provider.ts';
import type { Place } from '../../template/place.ts';
import { failureOf, type Aws } from './aws.ts';
import { outsideProvider } from './choice.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { directProviders } from './direct/index.ts';
import { outsideFunctions } from './functions.ts';
import { alarmState, holdsContent, readObject, readParameter, readSecret } from './reads.ts';

export interface OutsideCloudOptions extends ConnectionOptions {
  readonly catalog: Catalog;
  readonly cloudControlOnly?: boolean;
  /** Told of failures for which the caller has no room. */
  readonly warn: (message: string) => void;
}

export interface OutsideCloud extends Cloud {
  readonly functions: Functions;
  /** The account of the server's credentials. */
  account(region: string): Promise<string>;
  close(): void;
}

async function reading<Answer>(what: string, call: Promise<Answer>): Promise<Answer> {
  try {
    return await call;
  } catch (error) {
    throw new Unreadable(`Could not read ${what}: ${failureOf(error).message}`);
  }
}

/** AWS, or whatever answers for it at one URL. Making it makes no call. */
export function createOutsideCloud(options: OutsideCloudOptions): OutsideCloud {
  const { catalog, clock, warn, cloudControlOnly = false } = options;
  const connection = new Connection(options);
  const warned = (error: unknown): undefined => {
    if (!(error instanceof Unreadable)) throw error;
    warn(error.message);
    return undefined;
  };
  const cloudAs = (roleArn?: string): Cloud => {
    const aws = (place: Place, owner?: Owner): Aws => connection.aws(place, owner?.roleArn ?? roleArn);
    const ports = { aws, now: () => clock.now(), cloudControlOnly, mayLag: options.endpoint === undefined };
    return {
      embedded: false,
      endpoint: options.endpoint,
      provider: outsideProvider({ ...ports, catalog }),
      providerFor: (facts) => outsideProvider({ ...ports, catalog: () => facts }),
      asRole: cloudAs,
      canSnapshot: (type) => !cloudControlOnly && directProviders.has(type),
      readParameter: (place, name, version) =>
        reading(`the parameter ${name}`, readParameter(aws(place), name, version)),
      readSecret: (place, reference) =>
        reading(`the secret ${reference.secretId}`, readSecret(aws(place), reference)),
      readObject: (place, bucket, key, versionId) =>
        reading(`s3://${bucket}/${key}`, readObject(aws(place), bucket, key, versionId)),
      async writeObject(place, Bucket, Key, Body) {
        await aws(place).s3('PutObject', { Bucket, Key, Body });
      },
      alarmState: (place, arn) => reading(`the alarm ${arn}`, alarmState(aws(place), arn)),
      async holdsContent(address) {
        const call = holdsContent(aws(address.place), address);
        return (await reading(`what ${address.identifier} holds`, call).catch(warned)) ?? false;
      },
    };
  };

  return {
    ...cloudAs(),
    functions: outsideFunctions(connection, clock),
    account: (region) => reading("the cloud's account", connection.account(region)),
    close: () => connection.close(),
  };
}
