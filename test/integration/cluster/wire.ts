import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A way to a database on loopback that can go silent, as a network does: its client is neither answered nor refused. */
export async function wireTo(database) {
  const url = new URL(database);
  const port = Number(url.port);
  const pairs = [];
  let isCut = false;
  const silence = ({ near, far }) => {
    near.unpipe().resume();
    far?.unpipe().destroy();
  };
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = isCut ? undefined : connect(port, '127.0.0.1');
    for (const socket of [near, far]) socket?.on('error', () => undefined);
    pairs.push({ near, far });
    if (far) near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { near, far } of pairs) for (const socket of [near, far]) socket?.destroy();
  });
  url.port = String(server.address().port);
  return {
    url: url.href,
    cut() {
      isCut = true;
      pairs.forEach(silence);
    },
    /** Only new connections get through. */
    mend: () => (isCut = false),
  };
}
