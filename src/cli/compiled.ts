import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/** A bundle is one function, which fills in `module.exports`. */
type Bundle = (module: { exports: unknown }, require: NodeJS.Require, moduleUrl: string) => void;

export interface Loaded {
  readonly exports: unknown;
  readonly script: Script;
}

export function cacheOf(bundle: URL): URL {
  return new URL(`${bundle.href}.cache`);
}

function readCache(bundle: URL): Buffer | undefined {
  try {
    return readFileSync(cacheOf(bundle));
  } catch {
    return undefined;
  }
}

/**
 * Runs a bundle with the code that V8 compiled for it at build time, since parsing is half of the server's
 * start-up. Another version of V8 turns the cache down, and compiles as usual.
 */
export function loadCompiled(bundle: URL): Loaded {
  const options = { filename: fileURLToPath(bundle), cachedData: readCache(bundle) };
  const script = new Script(readFileSync(bundle, 'utf8'), options);
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(module, createRequire(bundle), bundle.href);
  return { exports: module.exports, script };
}
