import type { TypeFacts } from '../../catalog/facts.ts';
import type { Cloud } from '../../model/cloud.ts';
import type { ControlGate } from '../../model/hook.ts';
import type { LiveResource, Provider, ResourceAddress } from '../../model/provider.ts';
import type { Service } from '../../model/service.ts';
import type { JsonObject } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import type { Behaviour } from './behaviour.ts';
import { getAlarm, stateOf } from './cloudwatch/alarms.ts';
import { paced } from './pace.ts';
import { genericProvider } from './provider.ts';
import { CLUSTER, databaseBehaviour, INSTANCE } from './rds/databases.ts';
import { Resources, type Surroundings } from './resources.ts';
import { BUCKET, bucketBehaviour, readObject } from './s3/layout.ts';
import type { S3 } from './s3/service.ts';
import { collect } from './scan.ts';
import { ATTACHMENT, attachmentBehaviour } from './secrets/attachments.ts';
import { readSecret, SECRET, secretBehaviour } from './secrets/secrets.ts';
import { everySnapshot, type Snapshot } from './snapshots.ts';
import { PARAMETER, parameterBehaviour, readParameter } from './ssm/parameters.ts';
import { identityOf, viewOf } from './view.ts';

export type ServiceName = 'sts' | 'ssm' | 'cloudcontrol' | 'secretsmanager' | 'cloudwatch' | 'rds';

export interface SimulatedCloudOptions extends Surroundings {
  /** How long each create, update and delete of the provider takes. */
  readonly paceMs: number;
  /** Asked before Cloud Control creates, updates or deletes. */
  readonly controlGate?: ControlGate;
}

export interface InventoryItem extends LiveResource {
  readonly type: string;
  readonly place: Place;
  /** Set where a service made the resource for its own use, so that no stack knows of it. */
  readonly managedBy?: string;
}

export interface SimulatedCloud extends Cloud {
  service(name: ServiceName): Promise<Service>;
  /** Cloud Control for one private type, over a provider that answers at once. */
  cloudControlFor(facts: TypeFacts, provider: Provider): Promise<Service>;
  s3(): Promise<S3>;
  /** A resource's properties with the write-only ones, such as a function's code. */
  storedProperties(address: ResourceAddress): Promise<JsonObject | undefined>;
  /** Every resource in one place or in all, in a stable order. It reads them all, so it is for tests. */
  inventory(place?: Place): Promise<InventoryItem[]>;
  /** Every snapshot, likewise. */
  snapshots(place?: Place): Promise<Snapshot[]>;
}

const BEHAVIOURS = new Map<string, Behaviour>([
  [PARAMETER, parameterBehaviour],
  [BUCKET, bucketBehaviour],
  [SECRET, secretBehaviour],
  [ATTACHMENT, attachmentBehaviour],
  [INSTANCE.type, databaseBehaviour(INSTANCE)],
  [CLUSTER.type, databaseBehaviour(CLUSTER)],
]);

const SERVICES: Record<
  ServiceName,
  (resources: Resources, provider: Provider, gate?: ControlGate) => Promise<Service>
> = {
  sts: async (resources) => (await import('./sts.ts')).stsService(resources),
  ssm: async (resources) => (await import('./ssm/service.ts')).ssmService(resources),
  cloudcontrol: async (resources, provider, gate) =>
    (await import('./cloudcontrol/service.ts')).cloudControlService(resources, provider, gate),
  secretsmanager: async (resources) => (await import('./secrets/service.ts')).secretsService(resources),
  cloudwatch: async (resources) => (await import('./cloudwatch/service.ts')).cloudWatchService(resources),
  rds: async (resources) => (await import('./rds/service.ts')).rdsService(resources),
};

function within<T extends { readonly place: Place }>(items: T[], place: Place | undefined): T[] {
  if (!place) return items;
  return items.filter((item) => item.place.account === place.account && item.place.region === place.region);
}

/** It keeps nothing in memory but code, so emptying its store empties it. */
export function createSimulatedCloud(options: SimulatedCloudOptions): SimulatedCloud {
  const resources = new Resources(options, BEHAVIOURS);
  const immediate = genericProvider(resources);
  const services = new Map<ServiceName, Promise<Service>>();
  let s3: Promise<S3> | undefined;
  const loadS3 = (): Promise<S3> =>
    (s3 ??= import('./s3/service.ts').then(({ s3Service }) => s3Service(resources)));

  const atPace = (provider: Provider): Provider =>
    options.paceMs > 0 ? paced(provider, options.clock, options.paceMs) : provider;
  const resourcesOf = (facts: TypeFacts): Resources =>
    new Resources({ ...options, catalog: () => facts }, BEHAVIOURS);

  return {
    provider: atPace(immediate),
    providerFor: (facts) => atPace(genericProvider(resourcesOf(facts))),
    cloudControlFor: (facts, provider) =>
      SERVICES.cloudcontrol(resourcesOf(facts), provider, options.controlGate),
    embedded: true,

    service(name) {
      const service = services.get(name) ?? SERVICES[name](resources, immediate, options.controlGate);
      services.set(name, service);
      return service;
    },

    s3: loadS3,

    storedProperties: async (address) => (await resources.get(address))?.properties,

    async readParameter(place, name, version) {
      const found = await readParameter(resources, place, name, version);
      return found && { type: found.type, value: found.value, version: found.version };
    },

    readObject: (place, bucket, key, versionId) => readObject(resources, place, { bucket, key, versionId }),
    async writeObject(place, bucket, key, bytes) {
      await (await loadS3()).objects.put({ place, bucket, key }, { bytes, headers: {} });
    },
    readSecret: (place, reference) => readSecret(resources, place, reference),

    async alarmState(place, arn) {
      const alarm = await getAlarm(resources, place, arn);
      return alarm && stateOf(resources, alarm);
    },

    typesInUse: () => resources.typesInUse(),

    async holdsContent(address) {
      const resource = BEHAVIOURS.has(address.type) ? await resources.get(address) : undefined;
      return resource !== undefined && resources.holdsContent(resource);
    },

    async inventory(place) {
      return within(await collect(resources.everything()), place).map((resource) => ({
        type: resource.type,
        place: resource.place,
        ...(resources.catalog(resource.type)
          ? viewOf(resource, resources.factsOf(resource.type))
          : { ...identityOf(resource), properties: resource.properties }),
        ...(resource.managedBy && { managedBy: resource.managedBy }),
      }));
    },

    snapshots: async (place) => within(await collect(everySnapshot(options.store)), place),
  };
}
