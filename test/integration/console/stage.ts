import { CloudControl } from '@aws-sdk/client-cloudcontrol';
import { S3 } from '@aws-sdk/client-s3';
import { expect } from 'vitest';
import { serve } from '../../support/server.ts';

/** A server, with the calls by which a test plays the other users of it. */
export async function stage(options = {}) {
  const served = await serve(options);
  const { cfn, client, statusOf } = served;
  const reaches = (status, name = 'app') =>
    expect.poll(() => statusOf(name), { timeout: 60_000 }).toBe(status);
  const request = (document, input) => ({
    StackName: 'app',
    TemplateBody: typeof document === 'string' ? document : JSON.stringify(document),
    ...input,
  });
  const physicalId = async (LogicalResourceId, StackName = 'app') =>
    (await cfn.describeStackResource({ StackName, LogicalResourceId })).StackResourceDetail
      .PhysicalResourceId;
  return {
    ...served,
    reaches,
    physicalId,
    async create(document, input = {}, status = 'CREATE_COMPLETE') {
      await cfn.createStack(request(document, input));
      await reaches(status, input.StackName);
    },
    async update(document, status = 'UPDATE_COMPLETE') {
      await cfn.updateStack(request(document, {}));
      await reaches(status);
    },
    propose: (document, input = {}) =>
      cfn.createChangeSet({ ChangeSetName: 'edit', ...request(document, input) }),
    async upload(Key, document) {
      await client(S3).createBucket({ Bucket: 'templates' });
      await client(S3).putObject({ Bucket: 'templates', Key, Body: JSON.stringify(document) });
      return `https://s3.amazonaws.com/templates/${Key}`;
    },
    async editByHand(TypeName, logicalId, path, value) {
      const PatchDocument = JSON.stringify([{ op: 'add', path, value }]);
      await client(CloudControl).updateResource({
        TypeName,
        Identifier: await physicalId(logicalId),
        PatchDocument,
      });
    },
  };
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const link = (scope, name) => scope.getByRole('link', { name, exact: true });
export const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Views of the stack' }).getByRole('link', { name }).click();
export const showsStatus = (page, words) =>
  page.getByRole('status', { name: 'Stack status' }).getByText(words, { exact: true }).waitFor();
export const node = (page, name) =>
  page.getByRole('group', { name: /^Resources of/ }).getByRole('button', { name });

/** Fills in the open dialog's confirmation, if it is given one, and presses its button. */
export async function confirm(page, verb, typed?) {
  const dialog = page.getByRole('dialog');
  if (typed) await dialog.getByLabel('to confirm').fill(typed);
  await button(dialog, verb).click();
}
