import type { Json } from '../../template/json.ts';
import { spansIn, type Handle, type Mention } from './handles.ts';

interface Target extends Handle {
  readonly logicalId: string;
}

/** Puts references in place of the texts that name other resources, but never so that they form a cycle. */
export class References {
  private readonly targets = new Map<string, Target[]>();
  readonly dependencies = new Map<string, Set<string>>();

  offer(logicalId: string, handles: readonly Handle[]): void {
    this.dependencies.set(logicalId, new Set());
    for (const handle of handles)
      this.targets.set(handle.text, [...(this.targets.get(handle.text) ?? []), { ...handle, logicalId }]);
  }

  /** An expression with the value of the text, if the text names another resource. */
  expressionFor(user: string, { text, nouns }: Mention): Json | undefined {
    const whole = this.link(user, text, nouns);
    if (whole) {
      const { logicalId, attribute } = whole;
      return attribute === undefined ? { Ref: logicalId } : { 'Fn::GetAtt': [logicalId, attribute] };
    }
    const literal = (part: string): string => part.replaceAll('${', '${!');
    let [written, done] = ['', 0];
    for (const { start, end } of spansIn(text)) {
      const target = start < done ? undefined : this.link(user, text.slice(start, end), []);
      if (!target) continue;
      const name = [target.logicalId, target.attribute].filter(Boolean).join('.');
      written += `${literal(text.slice(done, start))}\${${name}}`;
      done = end;
    }
    // Fn::Sub has no way to write a literal `${!`, nor a reference inside a literal `${...}`.
    const canBeWritten =
      !text.includes('${!') && !/\$\{![^}]*(\$\{|$)/.test(written + literal(text.slice(done)));
    return done > 0 && canBeWritten ? { 'Fn::Sub': written + literal(text.slice(done)) } : undefined;
  }

  private link(user: string, text: string, nouns: readonly string[]): Target | undefined {
    const [target, second] = (this.targets.get(text) ?? []).filter(
      ({ noun }) => noun === undefined || nouns.includes(noun),
    );
    if (!target || second || this.leadsTo(target.logicalId, user)) return undefined;
    this.dependencies.get(user)?.add(target.logicalId);
    return target;
  }

  private leadsTo(from: string, to: string): boolean {
    const reached = new Set([from]);
    for (const logicalId of reached)
      for (const next of this.dependencies.get(logicalId) ?? []) reached.add(next);
    return reached.has(to);
  }
}
