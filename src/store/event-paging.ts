import type { Event } from '../model/event.ts';
import type { Page, PageRequest } from '../model/store.ts';
import { CHUNK_SIZE, unpack } from './event-packing.ts';

export interface StoredChunk {
  readonly seq: number;
  readonly body: string;
}

/** Some of a stack's chunks in order, from the one numbered `from`; none if there are no more. */
export type ChunkReader = (from: number, newestFirst: boolean) => Promise<readonly StoredChunk[]>;

/** An event's position is made of its chunk's number and its place in the chunk. */
export async function pageOfEvents(
  stackId: string,
  { limit, newestFirst = false, after }: PageRequest,
  read: ChunkReader,
): Promise<Page<Event>> {
  const direction = newestFirst ? -1 : 1;
  const rows: Event[] = [];
  let last = after ?? (newestFirst ? Number.MAX_SAFE_INTEGER : 0);
  let from = Math.floor(last / CHUNK_SIZE);
  for (
    let chunks = await read(from, newestFirst);
    chunks.length > 0;
    chunks = await read(from, newestFirst)
  ) {
    for (const { seq, body } of chunks) {
      const placed = unpack(stackId, body).map((event, at) => ({ position: seq * CHUNK_SIZE + at, event }));
      for (const { position, event } of newestFirst ? placed.reverse() : placed) {
        if ((position - last) * direction <= 0) continue;
        if (rows.length === limit) return { rows, next: last };
        rows.push(event);
        last = position;
      }
      from = seq + direction;
    }
  }
  return { rows };
}
