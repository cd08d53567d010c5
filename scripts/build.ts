/** Bundles the CLI and the library into dist/. What is imported lazily goes into chunks of its own. */
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { cacheOf, loadCompiled } from '../src/cli/compiled.ts';
import { buildConsole } from './build-console.ts';

// A second build can stand beside the usual one: `tsx scripts/build.ts dist-other`.
const [outdir = 'dist'] = process.argv.slice(2);
if (!/^dist[\w-]*$/.test(outdir))
  throw new Error('The output folder is emptied first, so its name must begin with "dist".');

/** These commands are one file each, since loading thirty chunks takes longer than most plans do. */
const PLAN = { plan: 'src/cli/plan/run-plan.ts' };
const SERVE = { serve: 'src/cli/server/serve.ts' };
/** What few plans need, and is costly to load. */
const BESIDE_PLAN = {
  'plan-deployed': 'src/cli/plan/input/deployed.ts',
  'plan-types': 'src/cli/local-types.ts',
  'plan-serverless': 'src/providers/serverless/translator.ts',
};

/** Leaves the lazy imports of these files to their own bundles. */
function bundledApart(entryPoints: Record<string, string>): Plugin {
  const names = new Map(Object.entries(entryPoints).map(([name, file]) => [resolve(file), name]));
  return {
    name: 'bundled-apart',
    setup(bundler) {
      bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
        const name = kind === 'dynamic-import' ? names.get(resolve(resolveDir, path)) : undefined;
        return name === undefined ? undefined : { path: `./${name}.js`, external: true };
      });
    },
  };
}

/** Importing one of Node's modules runs every getter in it, which loads many more. Requiring it does not. */
const requiredBuiltIns: Plugin = {
  name: 'required-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ kind, path }) =>
      kind === 'import-statement' ? { path, namespace: 'built-in' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/** The clients for an outside cloud and a cluster are tens of megabytes that few runs need, so they load from node_modules. */
const installedClients: Plugin = {
  name: 'installed-clients',
  setup(bundler) {
    bundler.onResolve({ filter: /^@(aws-sdk|smithy)\// }, ({ importer, path }) =>
      importer.startsWith(resolve('src/providers/outside')) ? { path, external: true } : undefined,
    );
    bundler.onResolve({ filter: /^(pg$|@temporalio\/)/ }, ({ path }) => ({ path, external: true }));
  },
};

const common: BuildOptions = {
  outdir,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

const compact: BuildOptions = { ...common, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 };

/** The server's bundle, V8's compiled code for it, and the module that loads the two. */
async function buildServer(): Promise<void> {
  await build({
    ...compact,
    entryPoints: { server: SERVE.serve },
    format: 'cjs',
    banner: { js: '(function (module, require, moduleUrl) { "use strict";' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'moduleUrl' },
    // A script that comes from a cache cannot import.
    supported: { 'dynamic-import': false },
    plugins: [installedClients],
  });
  const bundle = pathToFileURL(join(outdir, 'server.js'));
  writeFileSync(cacheOf(bundle), loadCompiled(bundle).script.createCachedData());
  const contents = `import { loadCompiled } from './src/cli/compiled.ts';
    export const { serve } = loadCompiled(new URL('server.js', import.meta.url)).exports;`;
  await build({
    ...compact,
    outdir: undefined,
    outfile: join(outdir, 'serve.js'),
    stdin: { contents, resolveDir: '.' },
    plugins: [requiredBuiltIns],
  });
}

rmSync(outdir, { recursive: true, force: true });

await build({
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', ...BESIDE_PLAN },
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  plugins: [bundledApart({ ...PLAN, ...SERVE }), installedClients],
});
await build({ ...compact, entryPoints: PLAN, plugins: [bundledApart(BESIDE_PLAN), requiredBuiltIns] });
await buildServer();
// Temporal's worker bundles this again, for its sandbox.
await build({
  ...common,
  banner: {},
  entryPoints: { 'temporal/workflow': 'src/providers/temporal/workflow.ts' },
  packages: 'external',
});
chmodSync(join(outdir, 'cli.js'), 0o755);
await buildConsole(join(outdir, 'console'));

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
const declarations = ['-p', 'tsconfig.types.json', '--outDir', join(outdir, 'types')];
execFileSync(process.execPath, [join(typescript, 'bin', 'tsc'), ...declarations], { stdio: 'inherit' });
