import { expect, test } from 'vitest';
import { withoutAttachments } from '../../src/features/drift/attachments.ts';

const instance = (type, id, properties) => ({
  type: `AWS::EC2::${type}`,
  identity: { identifier: id, physicalId: id },
  declared: { properties },
});
const port = (number) => ({ IpProtocol: 'tcp', FromPort: number, ToPort: number, CidrIp: '10.0.0.0/16' });

test("a group's live rules lose only those that a sibling, and not the group itself, declares for it", async () => {
  const group = instance('SecurityGroup', 'sg-1', { SecurityGroupIngress: [port(80)] });
  const siblings = [
    instance('SecurityGroupIngress', 'a', { GroupId: 'sg-1', ...port('443'), IpProtocol: 6 }),
    instance('SecurityGroupIngress', 'b', { GroupId: 'sg-1', ...port(80) }),
    instance('SecurityGroupIngress', 'c', { GroupId: 'sg-2', ...port(22) }),
    instance('SecurityGroupEgress', 'd', { GroupId: 'sg-1', ...port(22) }),
  ];
  const live = { SecurityGroupIngress: [80, 443, 22].map(port) };
  expect(await withoutAttachments(group, live, async () => siblings)).toEqual({
    SecurityGroupIngress: [80, 22].map(port),
  });
});
