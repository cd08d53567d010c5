import type { Outline } from './geometry.ts';
import { layOut } from './layout.ts';

addEventListener('message', ({ data: outline }: MessageEvent<string>) => {
  postMessage(layOut(JSON.parse(outline) as Outline));
});
