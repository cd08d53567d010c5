import { renderJson } from '../output/json.ts';
import { plain } from '../output/plain.ts';
import { messageOf, resultOf, sarifLog } from '../output/sarif-log.ts';
import { paletteFor, type Palette } from '../output/terminal.ts';
import { counted } from '../plan/output/wording.ts';
import { SEVERITIES, type LintFinding, type LintReport } from './finding.ts';

function linesOf(finding: LintFinding, { red, yellow, dim }: Palette): string[] {
  const { file, line, column, severity, rule, logicalId, message, fix } = finding;
  const paint = { error: red, warning: yellow, note: dim }[severity];
  const subject = logicalId === undefined ? '' : `${logicalId}: `;
  const heading = `${plain(file)}:${line}:${column}: ${paint(severity)}: ${plain(subject + message)} [${plain(rule)}]`;
  return fix === undefined ? [heading] : [heading, dim(`  ${plain(fix)}`)];
}

function summaryOf({ files, findings, silenced }: LintReport): string {
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return length === 0 ? [] : [counted(length, severity)];
  });
  const tally = `${counts.join(', ') || 'No findings'} in ${counted(files.length, 'template')}`;
  return silenced === 0 ? `${tally}.` : `${tally}; ${silenced} silenced.`;
}

function renderText(report: LintReport): string {
  const palette = paletteFor(process.stdout);
  const lines = report.findings.flatMap((finding) => linesOf(finding, palette));
  return `${[...lines, ...(lines.length > 0 ? [''] : []), summaryOf(report)].join('\n')}\n`;
}

function renderSarif({ findings }: LintReport): string {
  const rules = [...new Set(findings.map(({ rule }) => rule))].map((id) => ({ id }));
  const results = findings.map(({ rule, severity, logicalId, message, fix, file, line }) => {
    const sentences = [logicalId && `${logicalId}:`, message, fix].flatMap((each) => each ?? []);
    return resultOf(rule, severity, messageOf(...sentences), { file, line });
  });
  return sarifLog(rules, results);
}

export const RENDERERS = { text: renderText, json: renderJson, sarif: renderSarif };
