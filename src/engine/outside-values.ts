import { own } from '../template/json.ts';
import type { OutsideRequest } from '../template/outside.ts';
import { areStale, readExports } from './exports.ts';
import type { LookUp } from './questions.ts';
import type { Run } from './run.ts';

function keep(run: Run, found: LookUp): void {
  if ('problem' in found) {
    run.missing.set(found.key, found.problem);
    return;
  }
  // Two resources may have asked at once. The first answer stands, so that both get the same value.
  if (own(run.operation.outside, found.key) !== undefined) return;
  run.setOperation({ outside: { ...run.operation.outside, [found.key]: found.value } });
  const { exported } = found;
  if (!exported || run.stack.imports.includes(exported.name)) return;
  // The lock is taken in the same commit as the value, and only if the export is still as it was read.
  run.journal.update('exports', exported, { importers: [...exported.importers, run.stack.name] });
  run.setStack({ imports: [...run.stack.imports, exported.name] });
}

/** Reads the values that the operation does not have yet. Those that do not exist go to `run.missing`. */
export function lookUp(run: Run, wanted: readonly OutsideRequest[], then: () => void): void {
  const requests = wanted.filter(({ key }) => own(run.operation.outside, key) === undefined);
  if (requests.length === 0) return then();
  const { place, settings } = run.stack;
  run.ask('lookUp', { place, requests, roleArn: settings.roleArn }, (answers) => {
    const exportNames = requests.flatMap((request) => (request.kind === 'export' ? [request.name] : []));
    if (areStale(run, exportNames)) return lookUp(run, requests, then);
    for (const found of answers) keep(run, found);
    then();
  });
}

/** Gives up the stack's locks on every export but those named. */
export function releaseImports(run: Run, kept: readonly string[], then: () => void): void {
  const names = run.stack.imports.filter((name) => !kept.includes(name));
  if (names.length === 0) return then();
  readExports(run, names, (exports) => {
    for (const exported of exports) {
      const importers = exported.importers.filter((name) => name !== run.stack.name);
      run.journal.update('exports', exported, { importers });
    }
    run.setStack({ imports: run.stack.imports.filter((name) => kept.includes(name)) });
    then();
  });
}
