/** A commit was refused because a row is not at the version it named, or a unique name is taken. */
export class Conflict extends Error {}

/** The store could not write, as when the disk is full. Nothing that was synced before is lost. */
export class StorageFailure extends Error {}

/** A row names one that is gone. Either both were deleted after the first was read, or it is a bug of ours. */
export class MissingRow extends Error {}

const MAX_ATTEMPTS = 50;

/** Runs a read-decide-commit sequence again from its reads each time another writer got in first. */
export async function retryOnConflict<T>(attempt: () => Promise<T>): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      const isOvertaken = error instanceof Conflict || error instanceof MissingRow;
      if (!isOvertaken || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}
