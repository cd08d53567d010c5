import type { Catalog } from '../../catalog/facts.ts';
import type { ServerlessTranslator } from '../../model/serverless.ts';
import { ApiError } from '../../model/service.ts';
import { arnIn } from '../../template/place.ts';
import { createStack } from '../stacks/create.ts';
import { NO_UPDATES } from '../stacks/updatable.ts';
import { updateStack } from '../stacks/update.ts';
import { causeOfFailure } from './aftermath.ts';
import { remembering } from './repeatable.ts';
import type { Rehearsal, RehearsalStep } from './report.ts';
import { Requests, type Script } from './requests.ts';
import { AcceptedUpdate, type Outcome } from './runs.ts';
import { Stage } from './stage.ts';
import { StandIns } from './stand-ins.ts';
import { Summary } from './summary.ts';

/** Runs times resources. Beyond this, which takes some seconds, not every step gets a run of its own. */
const USUAL_WORK = 40_000;

function adviceOnStandIns(standIns: StandIns): string {
  const names = standIns.all
    .filter(({ kind }) => ['parameter', 'import', 'stored-parameter'].includes(kind))
    .map(({ name }) => name);
  if (names.length === 0) return '';
  return `\nValues were made up for ${names.join(', ')}. If one is to blame, give it with --parameters or --outside.`;
}

async function setUp(stage: Stage, requests: Requests, standIns: StandIns, script: Script): Promise<string> {
  const { StackId = '' } = await requests.send('before', (input) =>
    createStack(
      stage.backend,
      { ...input, StackName: script.stackName, DisableValidation: true },
      script.caller,
    ),
  );
  await stage.perform(StackId);
  if ((await stage.store.get('stacks', StackId))?.status === 'CREATE_COMPLETE') return StackId;
  const problem = `${script.before.source.name}: It cannot be deployed, so there is no update to rehearse.`;
  throw new Error(`${problem}\n${causeOfFailure(stage)}${adviceOnStandIns(standIns)}`);
}

/** The API refuses some updates outright. Those that are no fault of the input are an outcome. */
function outcomeOfRefusal(error: unknown): Outcome {
  const { message = '' } = error instanceof Error && error.cause instanceof ApiError ? error.cause : {};
  const willFail = message.startsWith('Update of resource type is not permitted');
  if (!willFail && message !== NO_UPDATES) throw error;
  const reason = willFail ? message : undefined;
  const run = {
    failing: 'nothing',
    status: 'CREATE_COMPLETE',
    reason,
    irreversible: [],
    orphans: [],
  } as const;
  return { run, steps: [], irreversible: [], orphans: [] };
}

/** Those of resources that raised something come first. The rest are spread over the whole update. */
function chooseSteps(
  steps: readonly RehearsalStep[],
  most: number,
  suspects: ReadonlySet<string>,
): RehearsalStep[] {
  if (steps.length <= most) return [...steps];
  const spread = (among: readonly RehearsalStep[], count: number): RehearsalStep[] =>
    among.filter(
      (_, at) => Math.floor(((at + 1) * count) / among.length) > Math.floor((at * count) / among.length),
    );
  const first = spread(
    steps.filter(({ logicalId }) => suspects.has(logicalId)),
    Math.ceil(most / 2),
  );
  const chosen = new Set([
    ...first,
    ...spread(
      steps.filter((step) => !first.includes(step)),
      most - first.length,
    ),
  ]);
  return steps.filter((step) => chosen.has(step));
}

async function runAll(
  stage: Stage,
  update: AcceptedUpdate,
  summary: Summary,
  everyStep: boolean,
): Promise<number> {
  const plain = await update.run('nothing');
  summary.add(plain);
  if (plain.run.reason !== undefined || plain.steps.length === 0) return 0;
  const size = stage.store.all('instances').length + plain.steps.length;
  const alarmed = await update.run('after-last-step');
  const suspects = new Set(
    [...plain.irreversible, ...alarmed.irreversible].map(({ logicalId }) => logicalId),
  );
  const steps = chooseSteps(plain.steps, everyStep ? Infinity : Math.ceil(USUAL_WORK / size), suspects);
  for (const step of steps.filter(({ phase }) => phase === 'update'))
    summary.add(await update.run('step', step));
  summary.add(alarmed);
  for (const step of steps.filter(({ phase }) => phase === 'cleanup'))
    summary.add(await update.run('step', step));
  return plain.steps.length - steps.length;
}

/** Deploys one template, and then runs the update to another: as it is, and with a failure at each step. */
export async function rehearseUpdate(
  script: Script,
  catalog: Catalog,
  serverless: ServerlessTranslator,
): Promise<Rehearsal> {
  const { caller, stackPolicy, everyStep } = script;
  const standIns = new StandIns(caller, script.outside);
  const stage = new Stage({ catalog, serverless: remembering(serverless), standIns });
  const requests = new Requests(stage, standIns, script);
  const summary = new Summary();
  const { runtime } = stage.backend;
  try {
    await runtime.stop();
    const StackName = await setUp(stage, requests, standIns, script);
    standIns.learn(script.outsideAtUpdate ?? []);
    const alarm = { Type: 'AWS::CloudWatch::Alarm', Arn: arnIn(caller, 'cloudwatch', 'alarm:rehearsal') };
    const settings = {
      StackName,
      StackPolicyDuringUpdateBody: stackPolicy,
      RollbackConfiguration: { RollbackTriggers: [alarm] },
    };
    const refused = await requests
      .send('after', (input) => updateStack(stage.backend, { ...input, ...settings }, caller))
      .then(() => undefined, outcomeOfRefusal);
    for (const doubt of requests.doubts) summary.doubt(doubt);
    if (refused) summary.add(refused);
    const stepsNotFailed = refused
      ? 0
      : await runAll(stage, new AcceptedUpdate(stage, StackName, caller), summary, everyStep);
    return summary.report(standIns.all, stepsNotFailed);
  } finally {
    await runtime.stop();
  }
}
