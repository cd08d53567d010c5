export interface RuleFile {
  readonly name: string;
  readonly content: string;
}

export interface ValidationRequest {
  /** JSON or YAML. For Guard rules alone it need not be a template. */
  readonly text: string;
  readonly rules: readonly RuleFile[];
  /** Resource schemas beyond AWS's, as JSON. */
  readonly schemas?: readonly string[];
  /** `guard` applies `rules` alone, and `built-in` AWS's schemas and lint rules alone. */
  readonly checks: 'guard' | 'built-in';
  readonly region?: string;
  readonly parameters?: Readonly<Record<string, string>>;
}

export interface Violation {
  readonly ruleId: string;
  readonly severity: 'FATAL' | 'ERROR' | 'WARN' | 'INFO' | 'DEBUG';
  readonly message: string;
  readonly entity?: { readonly logicalId: string; readonly entityType: string };
  /** From the entity, with dots between the steps. */
  readonly propertyPath?: string;
  readonly suggestedFix?: string;
  readonly ruleDescription?: string;
  readonly startLine?: number;
  readonly startColumn?: number;
}

export type Validation = { readonly violations: readonly Violation[] } | { readonly error: string };

/** AWS's template validator, which also evaluates Guard rules. Rules that cannot be applied give an `error`. */
export interface Validator {
  validate(request: ValidationRequest): Promise<Validation>;
  close(): Promise<void>;
}
