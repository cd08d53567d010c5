import { Walk, type Graph } from '../template/graph.ts';
import type { Run } from './run.ts';

/** What a visit found. It depends on the records alone, so a walk can begin again after a restart. */
export type Visit = 'done' | 'failed' | 'waiting';

/** Keeps one turn short, so that reads stay quick beside a large stack. */
const VISITS_PER_TURN = 25;

/** Visits each node once its dependencies are done, and again whenever something happens to one that waits. */
export class Traversal {
  private readonly walk: Walk;
  private readonly waiting = new Set<string>();

  constructor(
    private readonly run: Run,
    graph: Graph,
    private readonly visit: (node: string) => Visit,
  ) {
    this.walk = new Walk(graph);
  }

  /** Whether nothing more can happen. What lies behind a failed node is never visited. */
  get isOver(): boolean {
    return this.waiting.size === 0 && !this.walk.hasReady && !this.run.holdings.isBusy;
  }

  get isComplete(): boolean {
    return this.walk.isComplete;
  }

  /** Returns whether there is more to do at once. */
  proceed(shouldStop: () => boolean = () => false): boolean {
    const stirred = [...this.run.stirred].filter((node) => this.waiting.has(node));
    this.run.stirred.clear();
    for (const node of stirred) {
      if (!shouldStop()) this.look(node);
    }
    for (let visits = 0; visits < VISITS_PER_TURN && !shouldStop(); visits++) {
      const node = this.walk.next();
      if (node === undefined) break;
      this.look(node);
    }
    return this.walk.hasReady;
  }

  private look(node: string): void {
    const found = this.visit(node);
    if (found === 'waiting') this.waiting.add(node);
    else this.waiting.delete(node);
    if (found === 'done') this.walk.finish(node);
  }
}
