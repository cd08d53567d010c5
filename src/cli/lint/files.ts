import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isRuleFile, objectionToRules } from '../../features/hooks/rule-files.ts';
import type { RuleFile } from '../../model/validator.ts';
import { TemplateError } from '../../template/diagnostic.ts';
import { parseDocument } from '../../template/document.ts';
import { DISK } from '../plan/input/files.ts';

const TEMPLATE_ENDING = /\.(json|ya?ml|template)$/i;
/** Either marks a template, so that one is found whose other is misspelt. */
const MARKS = ['Resources', 'AWSTemplateFormatVersion'];
/** For a file that does not parse. */
const MARK_IN_TEXT = /^["']?Resources["']?\s*:|"Resources"\s*:\s*\{|AWSTemplateFormatVersion/m;
/** Packages, and the code that the CDK stages. */
const PASSED_OVER = /^(\.|node_modules$|asset\.)/;
const MOST_LEVELS = 30;

function filesBelow(folder: string, level = 0): string[] {
  if (level > MOST_LEVELS) throw new Error(`${folder}: It is nested too deep. Does a link lead back up?`);
  return readdirSync(folder)
    .filter((name) => !PASSED_OVER.test(name))
    .toSorted()
    .map((name) => join(folder, name))
    .flatMap((path) => (DISK.kindOf(path) === 'folder' ? filesBelow(path, level + 1) : [path]));
}

function isTemplate(file: string): boolean {
  const text = TEMPLATE_ENDING.test(file) ? DISK.read(file) : '';
  if (!MARKS.some((mark) => text.includes(mark))) return false;
  try {
    // Other files, such as a module's schema, may have those keys further down.
    const document = parseDocument(text, 'expand');
    return MARKS.some((mark) => document[mark] !== undefined);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return error.diagnostic.code !== 'not-a-template' && MARK_IN_TEXT.test(text);
  }
}

function templatesAt(path: string): string[] {
  if (DISK.kindOf(path) !== 'folder') return [path];
  const found = filesBelow(path).filter(isTemplate);
  if (found.length === 0) throw new Error(`${path}: It holds no template.`);
  return found;
}

/** The files that are named, and the templates in the folders that are. */
export function findTemplates(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap(templatesAt))];
}

function rulesAt(path: string): RuleFile[] {
  const kind = DISK.kindOf(path);
  if (!kind) throw new Error(`${path}: There is no such file or folder.`);
  const names = kind === 'folder' ? filesBelow(path).filter(isRuleFile) : [path];
  const files = names.map((name) => ({ name, content: DISK.read(name) }));
  const objection = objectionToRules(path, files);
  if (objection) throw new Error(objection);
  return files;
}

export function readRules(paths: readonly string[]): RuleFile[] {
  return [...new Map(paths.flatMap(rulesAt).map((file) => [file.name, file])).values()];
}
