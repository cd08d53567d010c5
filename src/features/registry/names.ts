import type { TypeKind } from '../../model/registry.ts';

const NAME = /^[A-Za-z0-9]{2,64}::[A-Za-z0-9]{2,64}::[A-Za-z0-9]{2,64}(::MODULE)?$/;
const RESERVED = ['alexa', 'amzn', 'amazon', 'ask', 'aws', 'custom', 'dev', 'formwork'];

/** Why a private type, or the alias of a public one, cannot have this name. */
export function problemWithName(kind: TypeKind, name: string): string | undefined {
  const match = NAME.exec(name);
  if (!match || (match[1] !== undefined) !== (kind === 'MODULE')) {
    const form = `Organization::Service::Name${kind === 'MODULE' ? '::MODULE' : ''}`;
    return `${name} is not a valid name for a ${kind.toLowerCase()} type. Write it as ${form}, with 2 to 64 letters or digits in each part.`;
  }
  const [organization = ''] = name.split('::');
  return RESERVED.includes(organization.toLowerCase())
    ? `The namespace ${organization} is reserved. Begin the name with your own organization's.`
    : undefined;
}
