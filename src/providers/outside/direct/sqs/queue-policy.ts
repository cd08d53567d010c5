import { createHash } from 'node:crypto';
import { hasDynamicReference } from '../../../../template/dynamic-references.ts';
import { isJsonList, isJsonObject, memberAt, type Json } from '../../../../template/json.ts';
import { CallError, unlessMissing, type Aws } from '../../aws.ts';
import type { Removal } from '../shape/definition.ts';
import { generatedId } from '../shape/generated-id.ts';
import { define } from '../shape/registry.ts';
import { hasSameStatements, sharesStatement } from '../shape/statements.ts';
import { attributeText, documentIn, documentOf, type Document } from '../shape/values.ts';
import { NO_QUEUE } from './queue.ts';

interface QueuePolicy {
  Queues: string[];
  PolicyDocument: Document;
}

/** One resource's policy. */
interface Written {
  readonly id: string;
  readonly document: Json | undefined;
}

const NO_IDENTITY = 'SQS keeps no record of an AWS::SQS::QueuePolicy, so it is known only through its stack.';
const SIGNED = 'Formwork';

async function policyOf(aws: Aws, QueueUrl: string): Promise<Json | undefined> {
  const call = aws.sqs('GetQueueAttributes', { QueueUrl, AttributeNames: ['All'] });
  return documentIn((await unlessMissing(call, ...NO_QUEUE))?.Attributes?.Policy);
}

function signatureOf(id: string): string {
  return createHash('sha256').update(id).digest('hex').slice(0, 8);
}

/**
 * A queue has one policy, which the last resource to write it owns. So the policy's `Id` names the resources
 * that stand for it: two, while one takes over from another with the same statements.
 */
function signaturesOn(policy: Json | undefined): string[] {
  const id = memberAt(policy, 'Id');
  return typeof id === 'string' && id.startsWith(`${SIGNED}-`) ? id.split('-').slice(1) : [];
}

function signed(policy: Json, signatures: readonly string[]): string {
  const Id = [SIGNED, ...new Set(signatures)].join('-');
  return attributeText(isJsonObject(policy) ? { ...policy, Id } : policy);
}

function textOf({ id, document = '' }: Written, others: readonly string[] = []): string {
  const hasOwnId = memberAt(document, 'Id') !== undefined;
  return hasOwnId ? attributeText(document) : signed(document, [...others, signatureOf(id)]);
}

/** The older policy that a rollback gives a queue back. One with a secret in it is known here only by its references. */
function heirOn(url: string, survivors: Removal<QueuePolicy>['survivors'] = []): Written | undefined {
  const heir = survivors.findLast(({ properties: { Queues } }) => isJsonList(Queues) && Queues.includes(url));
  if (!heir || hasDynamicReference(JSON.stringify(heir.properties))) return undefined;
  return { id: heir.identifier, document: documentOf(heir.properties.PolicyDocument as Document) };
}

async function putOn(aws: Aws, QueueUrl: string, written: Written): Promise<void> {
  const live = await policyOf(aws, QueueUrl);
  const Policy = textOf(written, hasSameStatements(live, written.document) ? signaturesOn(live) : []);
  await aws.sqs('SetQueueAttributes', { QueueUrl, Attributes: { Policy } });
}

/** False where the queue's policy has become another's. */
async function takeOff(
  aws: Aws,
  QueueUrl: string,
  { id, document }: Written,
  heir?: Written,
): Promise<boolean> {
  const live = await policyOf(aws, QueueUrl);
  const signatures = signaturesOn(live);
  const others = signatures.filter((each) => each !== signatureOf(id));
  const isOurs = signatures.length > 0 ? others.length < signatures.length : sharesStatement(live, document);
  // A policy that was just written may not show yet, so a queue that shows none is cleared too.
  if (live !== undefined && !isOurs) return false;
  const inherited = heir ? textOf(heir) : '';
  const Policy = live !== undefined && others.length > 0 ? signed(live, others) : inherited;
  await unlessMissing(aws.sqs('SetQueueAttributes', { QueueUrl, Attributes: { Policy } }), ...NO_QUEUE);
  return true;
}

function unsigned(policy: Json | undefined): object | Json | undefined {
  return isJsonObject(policy) && signaturesOn(policy).length > 0 ? { ...policy, Id: undefined } : policy;
}

export const queuePolicy = define<QueuePolicy>({
  applies: [],
  missing: [],
  recovery: { by: 'repeat' },
  // This is also how SQS words it when it does not yet know a new principal.
  passes: ({ message }) => message.includes('Invalid value for the parameter Policy') && 'briefly',

  // There is nothing to make but an id. The setting below writes the policy.
  async create(creation) {
    // A mistyped URL must fail before the other queues lose the policies that they have.
    for (const QueueUrl of creation.properties.Queues)
      await creation.aws.sqs('GetQueueAttributes', { QueueUrl, AttributeNames: ['QueueArn'] });
    return generatedId(creation);
  },

  async describe({ id, declared }) {
    if (!declared.Queues) throw new CallError('InvalidRequest', NO_IDENTITY);
    return { properties: {}, attributes: { Id: id } };
  },

  settings: [
    {
      properties: ['Queues', 'PolicyDocument'],
      async apply({ aws, id, properties: { Queues, PolicyDocument }, previous }) {
        for (const url of Queues) await putOn(aws, url, { id, document: documentOf(PolicyDocument) });
        for (const url of previous.Queues?.filter((each) => !Queues.includes(each)) ?? [])
          await takeOff(aws, url, { id, document: documentOf(previous.PolicyDocument) });
      },
      async read({ aws, declared: { Queues = [], PolicyDocument } }) {
        const policies = await Promise.all(Queues.map((url) => policyOf(aws, url)));
        const present = policies.filter((policy) => policy !== undefined);
        // An edit to any one queue's copy is drift.
        const edited = present.find((policy) => !hasSameStatements(policy, documentOf(PolicyDocument)));
        return {
          Queues: Queues.filter((_, at) => policies[at]),
          PolicyDocument: unsigned(edited ?? present[0]),
        };
      },
    },
  ],

  async delete({ aws, id, declared: { Queues = [], PolicyDocument }, survivors }) {
    const written = { id, document: documentOf(PolicyDocument) };
    const left: string[] = [];
    for (const url of Queues) if (!(await takeOff(aws, url, written, heirOn(url, survivors)))) left.push(url);
    return left.length > 0
      ? { left: `Another policy has taken its place on ${left.join(', ')}, and stays.` }
      : undefined;
  },

  list: () => Promise.reject(new CallError('InvalidRequest', NO_IDENTITY)),
});
