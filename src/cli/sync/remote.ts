import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { git } from './git.ts';

/** Up to the last `@`, since a password may hold one, or a slash. */
const URL_PARTS =
  /^(?<scheme>(?:[\w+.-]+::)?[\w+.-]+:\/\/)(?:(?<user>.*)@)?(?<rest>[^?]*)(?:\?(?<query>.*))?$/s;
/** Anything shorter would be found in ordinary words. */
const SHORTEST_SECRET = 4;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A repository's address. It may hold credentials, so only git is ever given it whole. */
export class Remote {
  /** Without credentials. It names the same repository from any folder. */
  readonly shown: string;
  private readonly secrets: readonly string[];

  constructor(readonly address: string) {
    if (address === '' || address.startsWith('-') || /\p{Cc}/u.test(address))
      throw new Error('The remote must be a URL or a path, and cannot begin with a dash.');
    const { scheme, user = '', rest = '', query = '' } = URL_PARTS.exec(address)?.groups ?? {};
    const local = existsSync(address) ? resolve(address) : address;
    this.shown = scheme === undefined ? local : scheme + rest;
    const password = user.slice(user.indexOf(':') + 1);
    // Git may take a password's slash for the end of the host, and then quote a part of it.
    this.secrets = [user, query, password, ...user.split(/[:/@]/)]
      .flatMap((secret) => [secret, decoded(secret)])
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .sort((left, right) => right.length - left.length);
  }

  withoutCredentials(text: string): string {
    const anonymous = text.replaceAll(this.address, this.shown).replaceAll(/:\/\/\S*@/g, '://');
    return this.secrets.reduce((masked, secret) => masked.replaceAll(secret, '****'), anonymous);
  }
}

export function checkBranch(branch: string): void {
  if (branch.startsWith('-') || !git(['check-ref-format', `refs/heads/${branch}`]).succeeded)
    throw new Error(`"${branch}" is not the name of a branch.`);
}
