import { setTimeout as pause } from 'node:timers/promises';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { parameter, queue, ref, template } from '../../support/templates.ts';

const LOOK_EVERY_MS = 300;
export const CHAIN_LENGTH = 3;

export function clientOf(Client, { address }) {
  return new Client({
    endpoint: address,
    region: 'us-east-1',
    credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
    maxAttempts: 1,
    requestHandler: { requestTimeout: 10_000, throwOnRequestTimeout: true },
  });
}

/** Each generation replaces the queue and edits a chain behind it. Names are generated, so a second make would stay. */
function bodyOf(generation) {
  const resources = { Link0: queue({ FifoQueue: generation % 2 === 1 }) };
  for (let at = 1; at <= CHAIN_LENGTH; at++)
    resources[`Link${at}`] = parameter({ 'Fn::Join': ['', [ref(`Link${at - 1}`), `${generation}`]] });
  return JSON.stringify(template(resources));
}

/** Users who each create a stack and update it again and again, through whichever server answers, as SDKs retry. */
export class Load {
  /** By stack name, the operations that were acknowledged, and how many have been seen to finish. */
  stacks = new Map();
  refusals = new Set();
  isStopping = false;
  turn = 0;

  constructor(servers, users) {
    this.servers = servers;
    this.clients = new Map(servers.map((server) => [server, clientOf(CloudFormation, server)]));
    this.done = Promise.all(Array.from({ length: users }, (_, at) => this.use(`app${at}`)));
    this.done.catch((error) => (this.failure = error));
  }

  /** Resolves once every user has finished what was under way, and something begun since. */
  async progress() {
    const before = new Map([...this.stacks].map(([name, { finished }]) => [name, finished]));
    while ([...this.stacks].some(([name, { finished }]) => finished < before.get(name) + 2)) {
      if (this.failure) throw this.failure;
      await pause(LOOK_EVERY_MS);
    }
  }

  stop() {
    this.isStopping = true;
    return this.done;
  }

  async ask(send) {
    for (;;) {
      try {
        return await send(this.clients.get(this.servers[this.turn++ % this.servers.length]));
      } catch (error) {
        const status = error.$metadata?.httpStatusCode;
        if (status !== undefined && status !== 503) throw error;
        if (status === 503) this.refusals.add(error.message.split(' ')[0]);
        await pause(LOOK_EVERY_MS);
      }
    }
  }

  async use(StackName) {
    const record = { acknowledged: [], finished: 0 };
    this.stacks.set(StackName, record);
    for (let generation = 0; !this.isStopping; generation++) {
      const input = { StackName, TemplateBody: bodyOf(generation), ClientRequestToken: `g${generation}` };
      const { OperationId } = await this.ask((cfn) =>
        generation === 0 ? cfn.createStack(input) : cfn.updateStack(input),
      );
      record.acknowledged.push(OperationId);
      let status;
      do {
        await pause(LOOK_EVERY_MS);
        status = (await this.ask((cfn) => cfn.describeStacks({ StackName }))).Stacks[0].StackStatus;
      } while (status.endsWith('IN_PROGRESS'));
      if (!/^(CREATE|UPDATE)_COMPLETE$/.test(status)) throw new Error(`${StackName} is ${status}`);
      record.finished++;
    }
  }
}
