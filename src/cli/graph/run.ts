import { checkKeys, settleRoot, withPlanning } from '../../plan/offline/make-plan.ts';
import { allResources, allStacks, type StackState } from '../../plan/offline/state.ts';
import { isSealed } from '../../plan/offline/steps.ts';
import { plain } from '../output/plain.ts';
import { loadAlone } from '../plan/input/load.ts';
import type { InputOptions } from '../plan/input/options.ts';
import { withTools } from '../plan/tools.ts';
import { renderDot } from './dot.ts';
import { drawingOf } from './drawing.ts';
import { renderMermaid } from './mermaid.ts';

export interface GraphOptions extends InputOptions {
  readonly format: 'mermaid' | 'dot';
}

async function settleTemplate(template: string, options: GraphOptions): Promise<StackState> {
  const inputs = await loadAlone(template, options);
  return withTools((tools) =>
    withPlanning(inputs, tools, async (planning) => {
      const root = await settleRoot(planning, inputs.after, false);
      checkKeys([inputs.after], root);
      return root;
    }),
  );
}

function partsOutOfReach(root: StackState): string[] {
  const sealed = allResources(root).filter(isSealed);
  return [
    ...allStacks(root).flatMap(({ unexpanded }) => unexpanded),
    ...sealed.map(({ id }) => `the nested stack ${id}`),
  ];
}

export async function runGraph(template: string, options: GraphOptions): Promise<void> {
  const root = await settleTemplate(template, options);
  const render = options.format === 'dot' ? renderDot : renderMermaid;
  process.stdout.write(render(drawingOf(root)));
  for (const part of partsOutOfReach(root))
    console.error(`formwork: The diagram lacks what ${plain(part)} holds, which cannot be read offline.`);
}
