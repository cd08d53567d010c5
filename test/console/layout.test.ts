import { expect, test } from 'vitest';
import { layOut } from '../../console/src/diagram/layout.ts';

test('what depends on one resource is folded to the shape of a window, to its right and without overlap', () => {
  const subnets = Array.from({ length: 40 }, (_, at) => ({ id: `Subnet${at}` }));
  const edges = subnets.map(({ id }) => ({ from: 'Network', to: id }));

  const boxes = layOut({ nodes: [{ id: 'Network' }, ...subnets], edges });

  const [network, ...others] = boxes.toSorted((one, other) => one.x - other.x);
  const width = Math.max(...boxes.map((box) => box.x + box.width));
  const height = Math.max(...boxes.map((box) => box.y + box.height));
  const overlap = (one, other) =>
    Math.abs(one.x - other.x) < one.width && Math.abs(one.y - other.y) < one.height;
  expect(width).toBeGreaterThan(height);
  expect(network.id).toBe('Network');
  expect(others.every(({ x }) => x > network.x + network.width)).toBe(true);
  expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([]);
});
