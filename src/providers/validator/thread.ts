import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Validation, ValidationRequest } from '../../model/validator.ts';

/** One worker thread, which takes one request at a time. It keeps the process alive only while it works. */
export class ValidatorThread {
  isUsable = true;
  private readonly worker: Worker;
  private settle?: (validation: Validation) => void;

  constructor() {
    const script = createRequire(import.meta.url).resolve('#data/validator/worker.cjs');
    this.worker = new Worker(script, { execArgv: [], env: {} });
    this.worker.on('message', (validation: Validation) => this.settle?.(validation));
    this.worker.on('error', (error: Error) => void this.close(`The validator failed: ${error.message}`));
    this.worker.on('exit', () => void this.close('The validator ended unexpectedly.'));
  }

  async validate(request: ValidationRequest, timeLimitMs: number): Promise<Validation> {
    const answered = new Promise<Validation>((resolve) => (this.settle = resolve));
    const giveUp = (): void =>
      void this.close(`The validator timed out after ${timeLimitMs / 1000} seconds.`);
    const timer = setTimeout(giveUp, timeLimitMs);
    this.worker.ref();
    this.worker.postMessage(request, []);
    const validation = await answered;
    clearTimeout(timer);
    if (this.isUsable) this.worker.unref();
    return validation;
  }

  async close(error: string): Promise<void> {
    this.isUsable = false;
    this.settle?.({ error });
    await this.worker.terminate();
  }
}
