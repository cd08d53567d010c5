import type { Identity } from '../../catalog/facts.ts';
import { Unreadable } from '../../model/cloud.ts';
import type {
  CreateRequest,
  DeleteRequest,
  Progress,
  Provider,
  UpdateRequest,
} from '../../model/provider.ts';
import { hasDynamicReference } from '../../template/dynamic-references.ts';
import { isJsonList, isJsonObject, type Json } from '../../template/json.ts';
import { refusal } from '../refusing.ts';
import { lookUp, type SecretSource } from './look-up.ts';
import { Secrets } from './secrets.ts';

type Request = CreateRequest | UpdateRequest | DeleteRequest;

/** Every call pays for this, so it allocates nothing. */
function holdsReference(value: Json | undefined): boolean {
  if (typeof value === 'string') return hasDynamicReference(value);
  if (isJsonList(value)) return value.some(holdsReference);
  if (!isJsonObject(value)) return false;
  for (const key in value) if (holdsReference(value[key])) return true;
  return false;
}

/** Makes a call with the secrets put in, and takes them out of whatever comes back. */
async function callWith<R extends Request, Result extends object>(
  secrets: Secrets,
  request: R,
  call: (request: R) => Promise<Progress<Result>>,
): Promise<Progress<Result>> {
  const { properties, state, owner } = request;
  const conceal = <T extends Identity>(identity: T): T => secrets.conceal(identity, owner?.attributesRead);
  const revealed = {
    ...request,
    properties: secrets.reveal(properties),
    ...('previous' in request && { previous: secrets.reveal(request.previous) }),
    ...(state !== undefined && { state: secrets.reveal(state) }),
  };
  const progress = await call(revealed).catch((error: unknown) => {
    // A bug of ours is logged, with whatever its message quotes.
    if (error instanceof Error) {
      error.stack &&= secrets.redact(error.stack);
      error.message = secrets.redact(error.message);
    }
    throw error;
  });
  if (progress.status === 'failed') {
    const { message, leftBehind } = progress;
    return { ...progress, message: secrets.redact(message), leftBehind: leftBehind && conceal(leftBehind) };
  }
  if (progress.status === 'pending') {
    const { identity } = progress;
    return { ...progress, state: secrets.seal(progress.state), identity: identity && conceal(identity) };
  }
  const { result } = progress;
  return 'attributes' in result ? { status: 'done', result: conceal(result as Result & Identity) } : progress;
}

/** Resolves `ssm-secure` and `secretsmanager` references at each call, so that the engine only ever has their text. */
export function withSecureReferences(provider: Provider, source: SecretSource): Provider {
  const secretsFor = ({ place, token, owner }: Request): Secrets => {
    const reader = (owner?.roleArn === undefined ? undefined : source.asRole?.(owner.roleArn)) ?? source;
    return new Secrets((reference) =>
      lookUp(reader, place, reference, token).catch((error: unknown) => {
        if (error instanceof Unreadable) return { problem: error.message };
        throw error;
      }),
    );
  };

  async function create(request: CreateRequest): ReturnType<Provider['create']> {
    const secrets = secretsFor(request);
    const problem = await secrets.read(request.properties);
    return problem ? refusal(problem) : callWith(secrets, request, (revealed) => provider.create(revealed));
  }

  async function update(request: UpdateRequest): ReturnType<Provider['update']> {
    const secrets = secretsFor(request);
    const problem = await secrets.read(request.properties);
    // An update may be the way off a secret that is gone.
    await secrets.read(request.previous);
    if (problem) return refusal(problem);
    const reread = Object.keys(request.previous).filter((name) => holdsReference(request.previous[name]));
    return callWith(secrets, { ...request, reread }, (revealed) => provider.update(revealed));
  }

  async function remove(request: DeleteRequest): ReturnType<Provider['delete']> {
    const secrets = secretsFor(request);
    // A secret that is gone must not keep its stack from going.
    await secrets.read(request.properties);
    return callWith(secrets, request, (revealed) => provider.delete(revealed));
  }

  return {
    create: (request) => (holdsReference(request.properties) ? create(request) : provider.create(request)),
    update: (request) =>
      holdsReference(request.properties) || holdsReference(request.previous)
        ? update(request)
        : provider.update(request),
    delete: (request) => (holdsReference(request.properties) ? remove(request) : provider.delete(request)),
    read: (address) => provider.read(address),
    list: (place, type, nextToken) => provider.list(place, type, nextToken),
  };
}
