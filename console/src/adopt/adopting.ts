import type { Changes } from '../../../src/model/change-feed.ts';
import { arnIn, type Place } from '../../../src/template/place.ts';
import type { Crumb } from '../ui/Heading.tsx';

export const ADOPT_CRUMB: Crumb = { label: 'Adopt', address: '/adopt' };

export function concernsScans({ tables }: Changes): boolean {
  return tables.includes('scans');
}

export function concernsTemplates({ tables }: Changes): boolean {
  return tables.includes('generatedTemplates');
}

const FOLDERS = { resourceScan: 'scans', generatedTemplate: 'templates' };
type Kind = keyof typeof FOLDERS;

export function addressOf(kind: Kind, arn = ''): string {
  return `/adopt/${FOLDERS[kind]}/${arn.split('/').at(-1)}`;
}

export function arnOf(kind: Kind, uuid: string, place: Place): string {
  return arnIn(place, 'cloudformation', `${kind}/${uuid}`);
}

/** As Cloud Control writes it. */
export function identifierOf(resource: { ResourceIdentifier?: Record<string, string> }): string {
  return Object.values(resource.ResourceIdentifier ?? {}).join('|');
}
