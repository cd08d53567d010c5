/** Writes the fixtures of the current store format: `npx tsx test/store/make-fixture.ts`. Never remake a released one. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { openMemoryLog } from '../../src/store/open.ts';
import { bodyOf, simulate } from '../support/simulate.ts';
import { getAtt, nestedStack, parameter, queue, template } from '../support/templates.ts';
import { addEstate } from './estate-fixture.ts';

async function addStacks(world) {
  const orders = (DelaySeconds, others = {}) =>
    template(
      { Orders: queue({ QueueName: 'orders', DelaySeconds }), ...others },
      { Outputs: { Arn: { Value: getAtt('Orders.Arn'), Export: { Name: 'orders-arn' } } } },
    );
  const Archive = queue({ QueueName: 'archive' }, { DeletionPolicy: 'Retain' });
  await world.deploy(orders(1, { Archive }), { StackName: 'finished' });
  await world.deploy(orders(1), { StackName: 'finished' });
  await world.api.DetectStackDrift({ StackName: 'finished' });
  await world.changeSet(orders(2), { StackName: 'finished', ChangeSetName: 'pending' });

  const child = template({ Note: parameter({ 'Fn::ImportValue': 'orders-arn' }, '/child') });
  await world.deploy(template({ Child: nestedStack(await world.upload('child.json', child)) }), {
    StackName: 'parent',
  });

  // It is left with one resource replaced, and the update of the next under way.
  const jobs = (QueueName) =>
    template({ Jobs: queue({ QueueName }), Reader: parameter(getAtt('Jobs.QueueName'), '/jobs') });
  await world.deploy(jobs('jobs'), { StackName: 'moving' });
  await world.api.UpdateStack({ StackName: 'moving', TemplateBody: bodyOf(jobs('jobs-v2')) });
  await world.rest();
  while (!(await world.history('moving')).includes('Reader UPDATE_IN_PROGRESS')) {
    world.clock.moveTo(world.clock.nextTimer);
    await world.rest();
  }
}

async function write(name, fill) {
  const log = openMemoryLog();
  const world = simulate({ log, pace: 100 });
  await fill(world);
  const scratch = mkdtempSync(join(tmpdir(), 'formwork-fixture-'));
  log.copyTo(join(scratch, 'copy.db'));
  await world.close();
  const fixtures = new URL('../fixtures/stores/', import.meta.url);
  mkdirSync(fixtures, { recursive: true });
  writeFileSync(new URL(`${name}.db.gz`, fixtures), gzipSync(readFileSync(join(scratch, 'copy.db'))));
  rmSync(scratch, { recursive: true });
}

await write(`format-${FORMAT_VERSION}`, addStacks);
await write(`format-${FORMAT_VERSION}-estate`, addEstate);
