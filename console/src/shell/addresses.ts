import { arnIn, type Place } from '../../../src/template/place.ts';
import { ROOT } from '../api/client.ts';

const LAST_PLACE = 'formwork.place';

/** Every other address is relative to this one. */
export function placeAddress({ account, region }: Place): string {
  return `${ROOT}/${account}/${region}`;
}

export function placeIn(path: string): Place | undefined {
  const [, account, region] = /^\/_formwork\/(\d{12})\/([a-z][a-z0-9-]{0,30})(?:\/|$)/.exec(path) ?? [];
  return account && region ? { account, region } : undefined;
}

export function lastPlace(): Place | undefined {
  return placeIn(localStorage.getItem(LAST_PLACE) ?? '');
}

export function rememberPlace(place: Place): void {
  localStorage.setItem(LAST_PLACE, placeAddress(place));
}

/** The name in the ARN of a stack or a change set. */
export function nameIn(arn: string): string {
  return arn.split('/').at(-2) ?? arn;
}

/** Given an id, the address keeps to that stack even once it is deleted, or its name is used again. */
export function stackAddress(nameOrId: string, tab = ''): string {
  const [, name, uuid] = nameOrId.split('/');
  return `/stacks/${uuid ? `${name}:${uuid}` : nameOrId}${tab && `/${tab}`}`;
}

export function reviewAddress(changeSetId: string): string {
  const [, name, uuid] = changeSetId.split('/');
  return `/change-sets/${name}:${uuid}`;
}

/** The name or ARN that a segment of an address stands for. */
export function idIn(segment: string, kind: 'stack' | 'changeSet', place: Place): string {
  const [name = '', uuid] = segment.split(/:|%3A/i);
  if (uuid === undefined) return name;
  return arnIn(place, 'cloudformation', `${kind}/${name}/${uuid}`);
}
