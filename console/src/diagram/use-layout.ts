import { useEffect, useRef, useState } from 'react';
import type { Box, Outline } from './geometry.ts';

/** The last layout that the worker has finished. Only a change of shape asks for another. */
export function useLayout({ nodes, edges }: Outline): ReadonlyMap<string, Box> | undefined {
  const [boxes, setBoxes] = useState<Map<string, Box>>();
  const [failure, setFailure] = useState<string>();
  const worker = useRef<Worker>(undefined);
  const outline = JSON.stringify({
    nodes: nodes.map(({ id, parentId }) => ({ id, parentId })),
    edges: edges.map(({ from, to }) => ({ from, to })),
  });
  useEffect(() => {
    const started = new Worker(new URL('./layout.worker.ts', import.meta.url), { type: 'module' });
    started.addEventListener('message', ({ data }: MessageEvent<Box[]>) =>
      setBoxes(new Map(data.map((box) => [box.id, box]))),
    );
    started.addEventListener('error', ({ message }) => setFailure(message || 'its script did not load'));
    worker.current = started;
    return () => started.terminate();
  }, []);
  useEffect(() => worker.current?.postMessage(outline), [outline]);
  if (failure !== undefined) throw new Error(`The diagram could not be laid out: ${failure}`);
  return boxes;
}
