import type { InputOf } from '../api/client.ts';
import { stackAddress } from '../shell/addresses.ts';

/** What another view hands to the form that creates or updates a stack. It travels in the history entry. */
export interface Handover {
  readonly template: string;
  readonly stackName?: string;
  readonly parameters?: Readonly<Record<string, string>>;
  /** Makes it an import of these resources. */
  readonly toImport?: InputOf<'CreateChangeSet'>['ResourcesToImport'];
}

/** The arguments of `navigate` that open the form filled in: for an update, if a deployed stack is named. */
export function handOver(handover: Handover, deployedStack?: string): [string, { state: Handover }] {
  return [
    deployedStack === undefined ? '/create' : stackAddress(deployedStack, 'update'),
    { state: handover },
  ];
}

export function handedOver(): Handover | undefined {
  const state = history.state as Partial<Handover> | null;
  return typeof state?.template === 'string' ? (state as Handover) : undefined;
}
