import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';

/** Bundles the web console into `outdir`, with the licences of what it bundles. */
export async function buildConsole(outdir: string): Promise<void> {
  // Under a test runner this is "test", which would bundle React's development build.
  process.env.NODE_ENV = 'production';
  await build({
    configFile: false,
    root: 'console',
    base: '/_formwork/',
    logLevel: 'warn',
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      outDir: resolve(outdir),
      emptyOutDir: true,
      // The security policy allows no data: URL.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      license: { fileName: 'LICENSES.md' },
      // Some libraries begin with a directive for React's compiler, which is not run.
      rolldownOptions: {
        onwarn: (warning, warn) => (warning.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : warn(warning)),
      },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
    },
  });
}

if (process.argv[1] === import.meta.filename) await buildConsole('dist/console');
