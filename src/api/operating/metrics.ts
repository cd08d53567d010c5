import type { Incident } from '../../model/monitoring.ts';

const BUCKET_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Infinity];

export interface Sample {
  readonly name: string;
  readonly type: 'counter' | 'gauge';
  readonly help: string;
  readonly value: number;
}

function heading(name: string, type: string, help: string): string[] {
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`];
}

/** Counts requests, and writes Prometheus's text format. */
export class Metrics {
  /** Operations whose work a bug of ours has stopped. */
  faults = 0;
  readonly incidents: Record<Incident, number> = {
    'drift-check': 0,
    'drift-change': 0,
    'webhook-failure': 0,
    'notification-failure': 0,
  };
  private readonly statusesByOperation = new Map<string, Map<number, number>>();
  private readonly buckets = BUCKET_SECONDS.map((bound) => ({ bound, count: 0 }));
  private seconds = 0;

  /** `operation` must be a name of ours, never a caller's text: each one is kept for ever. */
  countRequest(operation: string, status: number, seconds: number): void {
    let statuses = this.statusesByOperation.get(operation);
    if (!statuses) this.statusesByOperation.set(operation, (statuses = new Map()));
    statuses.set(status, (statuses.get(status) ?? 0) + 1);
    this.seconds += seconds;
    for (const bucket of this.buckets) if (seconds <= bucket.bound) bucket.count++;
  }

  text(others: readonly Sample[]): string {
    const lines = heading('formwork_requests_total', 'counter', 'Requests answered.');
    for (const [operation, statuses] of this.statusesByOperation) {
      for (const [status, count] of statuses)
        lines.push(`formwork_requests_total{operation="${operation}",status="${status}"} ${count}`);
    }
    const duration = 'formwork_request_duration_seconds';
    lines.push(...heading(duration, 'histogram', 'Time taken to answer a request.'));
    for (const { bound, count } of this.buckets)
      lines.push(`${duration}_bucket{le="${bound === Infinity ? '+Inf' : bound}"} ${count}`);
    lines.push(`${duration}_sum ${this.seconds}`, `${duration}_count ${this.buckets.at(-1)?.count}`);
    for (const { name, type, help, value } of others)
      lines.push(...heading(name, type, help), `${name} ${value}`);
    return `${lines.join('\n')}\n`;
  }
}
