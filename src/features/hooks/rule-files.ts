import type { RuleFile } from '../../model/validator.ts';

/** The endings that cfn-guard takes for rules. */
export function isRuleFile(name: string): boolean {
  return /\.(guard|ruleset)$/i.test(name);
}

function holdsNoRule({ content }: RuleFile): boolean {
  return content.split(/[\r\n]+/).every((line) => /^\s*(#|$)/.test(line));
}

/** Guard takes a file of comments, or none at all, as a pass. That is a protection which does not protect. */
export function objectionToRules(where: string, files: readonly RuleFile[]): string | undefined {
  if (files.length === 0) return `${where}: It holds no .guard file.`;
  const empty = files.find(holdsNoRule);
  return empty && `${empty.name}: It holds no rule.`;
}

/** The message between `<<` and `>>`, in the two parts that AWS's rules give it. */
export function partsOfMessage(text: string): { message: string; fix?: string } {
  const [message = '', ...fixes] = text
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(?:^| )Fix: /);
  const fix = fixes.join(' ') || undefined;
  return { message: message.replace(/^Violation: /, '') || 'The rule failed.', fix };
}
