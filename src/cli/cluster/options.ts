export interface ClusterOptions {
  /** A `postgres://` URL. The store is kept there, and not in a data folder. */
  readonly database?: string;
  /** `HOST:PORT` of a Temporal server. With it, several servers can share one `database`. */
  readonly temporal?: string;
  /** Default `default`. */
  readonly temporalNamespace?: string;
}

/** A password with a bare `/`, `?` or `#` can pass for a port and a path, which messages would then quote. */
function spillsPassword({ username, pathname, searchParams, hash }: URL): boolean {
  const names = username === '' ? [...searchParams.keys()] : [];
  return [pathname, hash, ...names].some((part) => part.includes('@'));
}

/** The message never quotes it, since it may hold a password. */
export function checkDatabaseUrl(url: string): void {
  if (/^postgres(?:ql)?:\/\//.test(url) && URL.canParse(url) && !spillsPassword(new URL(url))) return;
  throw new Error(
    '--database must be a URL such as postgres://USER@HOST:5432/DATABASE. Give a password in PGPASSWORD, or percent-encode it.',
  );
}

export function checkClusterOptions(options: ClusterOptions & { memory?: boolean; dataDir?: string }): void {
  const { database, temporal, temporalNamespace, memory, dataDir } = options;
  if (database !== undefined) checkDatabaseUrl(database);
  if (database !== undefined && (memory || dataDir !== undefined))
    throw new Error(
      '--database is where the store is kept, so it goes with neither --data-dir nor --memory. To move a data folder there, use `formwork migrate`.',
    );
  if (temporal === undefined) {
    if (temporalNamespace !== undefined) throw new Error('--temporal-namespace needs --temporal.');
    return;
  }
  if (database === undefined)
    throw new Error('--temporal needs --database: the servers of a cluster share one store in PostgreSQL.');
  if (!/^(?:[\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i.test(temporal))
    throw new Error('--temporal must be a host and a port, such as 127.0.0.1:7233.');
}
