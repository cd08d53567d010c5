import { awsCatalog } from '../../catalog/catalog.ts';
import type { ServerlessTranslator } from '../../model/serverless.ts';
import type { PlanTools } from '../../plan/offline/inputs.ts';

/** Lends the planner its tools. SAM's translator is started only for a template that needs it, and ended after. */
export async function withTools<T>(work: (tools: PlanTools) => Promise<T>): Promise<T> {
  let translator: ServerlessTranslator | undefined;
  const start = async (): Promise<ServerlessTranslator> =>
    (translator ??= (await import('../../providers/serverless/translator.ts')).serverlessTranslator());
  const transform: PlanTools['transform'] = async (request) =>
    (await import('../../features/transforms/offline.ts')).transformOffline(request, start);
  try {
    return await work({ catalog: awsCatalog, transform });
  } finally {
    await translator?.close();
  }
}
