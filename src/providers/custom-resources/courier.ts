import type { Clock } from '../../model/clock.ts';
import { StorageFailure } from '../../model/conflict.ts';
import type { Pending } from '../../model/provider.ts';
import type { JsonObject } from '../../template/json.ts';
import { deliver, type DeliveryPorts } from './delivery.ts';
import { asSent, crashReason, RESPONSE_ROUTE, silenceReason, type Reply } from './protocol.ts';
import type { Question, Responder } from './responder.ts';

/** A step is woken only by its timer or its reply, so this is how soon a restart's loss is noticed. */
const LOOK_AGAIN_MS = 2000;

/** The replies that are stored for steps. */
export interface Mailbox {
  /** Does nothing if the step has had its reply. */
  post(stackId: string, token: string, reply: Reply): Promise<void>;
  holds(token: string): Promise<boolean>;
}

export interface CourierPorts extends DeliveryPorts {
  readonly mailbox: Mailbox;
  readonly clock: Clock;
  readonly serverUrl: () => string;
  /** Resolves once the step is on disk. */
  readonly synced: () => Promise<void>;
  /** Told of a function that is running for a stack. */
  readonly expect: (stackId: string, work: Promise<void>) => void;
  readonly onFault: (stackId: string, error: unknown) => void;
}

/** What a step keeps while it waits. */
type Wait = {
  readonly deadline: number;
  /** Set once the function has run to its end. It may have left the answering to something else. */
  readonly isDelivered: boolean;
};

/** Takes requests to functions. One whose function was cut off by a restart is sent again, under the same id. */
export class Courier implements Responder {
  /** By token, the requests that this process has sent for steps that still wait. */
  private readonly sent = new Map<string, { isDelivered: boolean }>();

  constructor(private readonly ports: CourierPorts) {}

  async ask(question: Question): Promise<Reply | Pending> {
    const { mailbox, clock } = this.ports;
    const { call, owner, terms } = question;
    const { token } = call;
    if (call.reply !== undefined) return this.settle(token, call.reply as Reply);
    const now = clock.now();
    const kept = call.state as Wait | undefined;
    const deadline = kept?.deadline ?? now + terms.timeoutSeconds * 1000;
    // The step remembers it from here on, and in a cluster another server may be the one to settle it.
    if (kept?.isDelivered) this.sent.delete(token);
    const isDelivered = kept?.isDelivered === true || this.sent.get(token)?.isDelivered === true;
    const waitUntil = (askAgainAt: number): Pending => {
      return { status: 'pending', state: { deadline, isDelivered } satisfies Wait, askAgainAt };
    };

    // After a restart a step may be asked about before it is handed a reply that had come in time.
    if (kept && (await mailbox.holds(token))) return waitUntil(now + LOOK_AGAIN_MS);
    if (now >= deadline) return this.settle(token, { status: 'FAILED', reason: silenceReason(token) });
    if (isDelivered) return waitUntil(deadline);
    if (!this.sent.has(token)) {
      const sending = this.send(question).catch((error: unknown) => this.ports.onFault(owner.stackId, error));
      this.ports.expect(owner.stackId, sending);
    }
    return waitUntil(Math.min(deadline, now + LOOK_AGAIN_MS));
  }

  private settle(token: string, reply: Reply): Reply {
    this.sent.delete(token);
    return reply;
  }

  private requestFor({ call, owner, terms, particulars }: Question): JsonObject {
    const path = `${RESPONSE_ROUTE}${encodeURIComponent(owner.stackId)}/${call.token}`;
    return {
      ...particulars,
      ServiceToken: terms.arn,
      // AWS's URLs have a query, and some code counts on finding one.
      ResponseURL: `${this.ports.serverUrl()}${path}?X-Amz-Expires=${terms.timeoutSeconds}`,
      StackId: owner.stackId,
      RequestId: call.token,
      LogicalResourceId: owner.logicalId,
      ResourceType: call.type,
      ResourceProperties: asSent(call.properties),
    };
  }

  private async send(question: Question): Promise<void> {
    const { mailbox, clock, synced } = this.ports;
    const { token } = question.call;
    const progress = { isDelivered: false };
    this.sent.set(token, progress);
    try {
      await synced();
      const failed = await deliver(this.ports, question.terms, this.requestFor(question), clock.now());
      progress.isDelivered = !failed;
      if (!failed) return;
      if (failed.cause === 'interrupted') return void this.sent.delete(token);
      const reply: Reply = failed.cause
        ? { status: 'UNDELIVERED', reason: failed.error }
        : { status: 'FAILED', reason: crashReason(token, failed.error) };
      await mailbox.post(question.owner.stackId, token, reply);
    } catch (error) {
      // The store may recover, and the next look then sends the request again.
      if (!(error instanceof StorageFailure)) throw error;
      this.sent.delete(token);
    }
  }
}
