import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';

const START_TIMEOUT_MS = 120_000;
const LOOK_EVERY_MS = 50;

export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly options?: SpawnOptions;
  /** Is given what it has printed so far. */
  isReady(output: string): boolean | Promise<boolean>;
}

/** A program that serves, and can be stopped and started again. */
export class Service {
  output = '';
  private child?: ChildProcess;

  constructor(private readonly program: Program) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get isRunning(): boolean {
    return this.child?.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  async start(): Promise<this> {
    const { command, args, options } = this.program;
    // In a group of its own, Ctrl-C does not reach it before those that depend on it have stopped.
    const child = (this.child = spawn(command, args, {
      ...options,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    }));
    const from = this.output.length;
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (text: Buffer) => (this.output += text.toString()));
    await once(child, 'spawn').catch(() => {
      throw new Error(`${command} cannot be run. Is it on the PATH? See docs/cluster.md.`);
    });
    const giveUpAt = Date.now() + START_TIMEOUT_MS;
    while (!(await this.program.isReady(this.output.slice(from)))) {
      if (!this.isRunning || Date.now() > giveUpAt) {
        await this.stop('SIGKILL');
        throw new Error(`${command} did not start:\n${this.output.slice(from)}`);
      }
      await pause(LOOK_EVERY_MS);
    }
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGINT'): Promise<void> {
    if (!this.child || !this.isRunning) return;
    const exited = once(this.child, 'exit');
    this.signal(signal);
    await exited;
  }
}
