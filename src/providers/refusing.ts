import type { Failed, Provider } from '../model/provider.ts';

/** A failure whose message is the whole status reason. */
export function refusal(message: string): Failed {
  return { status: 'failed', code: 'InvalidRequest', message, verbatim: true };
}

/** Fails every create and update with these words. A delete goes through, so that a stack can still be removed. */
export function refusing(provider: Provider, message: string): Provider {
  const refuse = async (): Promise<Failed> => refusal(message);
  return { ...provider, create: refuse, update: refuse };
}
