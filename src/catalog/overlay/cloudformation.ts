import type { Overlay } from '../corrections.ts';
import { textOf, type Subject } from '../recipe.ts';
import { changes, refuseIf } from '../rules.ts';

function hookArn(subject: Subject): string {
  return `${subject.fill('<arn:cloudformation>:type/hook/')}${textOf(subject.value('Alias')).replaceAll('::', '-')}`;
}

export const CloudFormation: Overlay = {
  CustomResource: {
    values: { Id: '<generated>' },
    identifier: '{Id}',
    effects: { ServiceToken: 'in-place' },
    refuseUpdate: (edit) =>
      refuseIf(changes(edit, 'ServiceToken'), 'ServiceToken', 'Modifying service token is not allowed.'),
  },
  // A nested stack is judged by its resources.
  Stack: { holdsData: false, values: { StackId: '<arn:cloudformation>:stack/<generated>/<uuid>' } },
  ResourceDefaultVersion: { name: 'none' },
  // Its stacks go with it, whatever they hold.
  StackSet: { holdsData: true, values: { StackSetId: '{StackSetName}:<uuid>' } },
  Macro: { name: { property: 'Name', generated: false }, values: { Id: '{Name}' } },
  GuardHook: { values: { HookArn: hookArn } },
  LambdaHook: { values: { HookArn: hookArn } },
};
