import manifest from '../../../package.json' with { type: 'json' };

export interface Packages {
  readonly activity: typeof import('@temporalio/activity');
  readonly client: typeof import('@temporalio/client');
  readonly worker: typeof import('@temporalio/worker');
}

/** They are hundreds of megabytes that only a cluster needs, so installing Formwork leaves them out. */
export async function loadPackages(): Promise<Packages> {
  try {
    return {
      activity: await import('@temporalio/activity'),
      client: await import('@temporalio/client'),
      worker: await import('@temporalio/worker'),
    };
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.endsWith('MODULE_NOT_FOUND')) throw error;
    const wanted = Object.entries(manifest.peerDependencies).map(([name, version]) => `${name}@${version}`);
    throw new Error(
      `--temporal needs Temporal's packages. Install them where Formwork is installed (with --global, if it is):\n  npm install ${wanted.join(' ')}`,
      { cause: error },
    );
  }
}
