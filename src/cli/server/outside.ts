import { DEFAULT_ACCOUNT } from '../../api/guards.ts';
import type { AccountBinding } from '../../api/http.ts';
import { awsCatalog } from '../../catalog/catalog.ts';
import type { CloudStore } from '../../model/cloud-store.ts';
import { ApiError, type Caller } from '../../model/service.ts';
import { createOutsideCloud, type OutsideCloud } from '../../providers/outside/cloud.ts';
import { systemClock as clock, systemEntropy as entropy } from '../../runtime/system.ts';
import { writeCloudRecord, type CloudRecord } from './cloud-record.ts';
import { isOnLoopback, type ServerOptions } from './options.ts';

export interface Outside {
  readonly cloud: OutsideCloud;
  readonly accounts: AccountBinding;
  /** Why nothing in the cloud could call this server back, if that is so. */
  readonly unreachable?: string;
}

/** A caller who names no account gets the cloud's. One who names another is refused. */
function bindAccount(cloud: OutsideCloud, store: CloudStore, record: CloudRecord): AccountBinding {
  let { account } = record;
  return async (caller: Caller, mayAsk: boolean) => {
    if (account === undefined && mayAsk) {
      const answer = await cloud.account(caller.region);
      await writeCloudRecord(store, { ...record, account: answer });
      account = answer;
    }
    if (account === undefined || caller.account === account) return caller;
    if (caller.account === DEFAULT_ACCOUNT) return { ...caller, account };
    const message = `This server deploys to account ${account}, but the request is for account ${caller.account}.`;
    throw new ApiError('AccessDenied', message, 403);
  };
}

/** Wires a server to AWS or to a URL. */
export function openOutside(
  { cloudControlOnly, publicUrl }: ServerOptions,
  store: CloudStore,
  record: CloudRecord,
  warn: (message: string) => void,
): Outside {
  const endpoint = record.cloud === 'aws' ? undefined : record.cloud;
  const cloud = createOutsideCloud({ endpoint, cloudControlOnly, catalog: awsCatalog, clock, entropy, warn });
  const isReachable = isOnLoopback(record.cloud) || (publicUrl !== undefined && !isOnLoopback(publicUrl));
  const advice = 'Start the server with --public-url and an address that the cloud can reach.';
  return {
    cloud,
    accounts: bindAccount(cloud, store, record),
    unreachable: isReachable
      ? undefined
      : `Nothing in the cloud could send its answer to this server. ${advice}`,
  };
}
