import { setMaxListeners } from 'node:events';
import type { CodePackage, Functions, Invocation } from '../../model/functions.ts';
import type { Json } from '../../template/json.ts';
import type { Place } from '../../template/place.ts';
import type { Call, RunnerPorts } from './invoke.ts';

const MOST_AT_ONCE = 16;
const MOST_WAITING = 10_000;

function newStopper(): AbortController {
  const stopper = new AbortController();
  setMaxListeners(MOST_AT_ONCE, stopper.signal);
  return stopper;
}

/** Runs each invocation as a child process, a bounded number at a time. It is not a sandbox. */
export class FunctionRunner implements Functions {
  private readonly underWay = new Set<Promise<Invocation>>();
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  private stopper = newStopper();

  constructor(private readonly ports: RunnerPorts) {}

  invoke(place: Place, functionName: string, event: Json): Promise<Invocation> {
    return this.enqueue({ place, functionName, event, stop: this.stopper.signal });
  }

  invokePackage(place: Place, code: CodePackage, event: Json): Promise<Invocation> {
    return this.enqueue({ place, functionName: code.name, code, event, stop: this.stopper.signal });
  }

  /** Ends every invocation, and starts no other. */
  async close(): Promise<void> {
    this.stopper.abort();
    await Promise.allSettled(this.underWay);
  }

  /** Ends every invocation, and then takes new ones. */
  async reset(): Promise<void> {
    await this.close();
    this.stopper = newStopper();
  }

  private async enqueue(call: Call): Promise<Invocation> {
    if (this.waiting.length >= MOST_WAITING)
      return { error: `Rate Exceeded: ${MOST_WAITING} calls are waiting to run.`, cause: 'not-started' };
    const invocation = this.inTurn(call);
    this.underWay.add(invocation);
    return invocation.finally(() => this.underWay.delete(invocation));
  }

  private async inTurn(call: Call): Promise<Invocation> {
    if (this.running < MOST_AT_ONCE) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await (await import('./invoke.ts')).invoke(this.ports, call);
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
