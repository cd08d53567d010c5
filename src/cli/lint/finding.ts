export const SEVERITIES = ['note', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** This is a public format. */
export interface LintFinding {
  readonly rule: string;
  /** Whose rule it is. */
  readonly source: 'aws' | 'guard' | 'formwork';
  readonly severity: Severity;
  readonly message: string;
  readonly fix?: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The resource that it is about. After a transform, that may be one which the file does not name. */
  readonly logicalId?: string;
}

export interface LintReport {
  readonly formatVersion: 1;
  readonly files: readonly string[];
  readonly findings: readonly LintFinding[];
  /** How many findings were left out because they are silenced. */
  readonly silenced: number;
}
