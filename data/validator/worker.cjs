// Runs AWS's validator, whose calls block for seconds, away from the main thread. See src/model/validator.ts.
const { parentPort } = require('node:worker_threads');
const { CompositeEngine, TemplateContent } = require('@aws/cloudformation-validate');

/** An engine is fixed to its rules and takes seconds to build, so those used last are kept. */
const MOST_ENGINES = 8;
const engines = new Map();

/** To the validator a lone CR ends no line, so a file that begins with a comment would be all comment. */
function withLineFeeds(text) {
  return text.replace(/\r\n?/g, '\n');
}

function namesARule({ content }) {
  return /^\s*rule\s+\w+\s*(\{|when\b)/im.test(withLineFeeds(content));
}

function build(rules, schemas) {
  // Beside other files, one that holds no rule goes unnoticed. Only those in doubt are tried alone, which is slow.
  if (rules.length > 1) for (const file of rules.filter((each) => !namesARule(each))) build([file], []).free();
  const additionalSchemas = schemas.map((schema) => ({ schema }));
  const guardRules = rules.map(({ name, content }) => ({ name, content: withLineFeeds(content) }));
  const engine = new CompositeEngine({ guardRules, schemaValidatorConfig: { additionalSchemas } });
  if (rules.length === 0 || engine.listRules().some(({ origin }) => origin === 'GUARD')) return engine;
  engine.free();
  throw new Error(`Guard file '${rules[0].name}' holds no rule.`);
}

function engineFor({ rules, schemas = [] }) {
  const key = JSON.stringify([rules, schemas]);
  const engine = engines.get(key) ?? build(rules, schemas);
  engines.delete(key);
  engines.set(key, engine);
  if (engines.size > MOST_ENGINES) {
    const [[oldestKey, oldest]] = engines;
    engines.delete(oldestKey);
    oldest.free();
  }
  return engine;
}

function validate(request) {
  const { text, checks, region, parameters } = request;
  const engine = engineFor(request);
  const content = new TemplateContent(withLineFeeds(text));
  if (checks === 'built-in') {
    const config = { parameterOverrides: parameters ?? {}, pseudoParameterOverrides: region ? { region } : {} };
    const { diagnostics } = engine.validateTemplate(content, config);
    return { violations: diagnostics.filter(({ source }) => source !== 'GUARD') };
  }
  const { status, diagnostics } = engine.validateTemplate(content, { disableBuiltinRules: true });
  // Rules are not applied to a document that the validator cannot read, and that must not look like a pass.
  if (status === 'ERROR') return { error: `Guard cannot read the document: ${diagnostics[0]?.message}` };
  return { violations: diagnostics.filter(({ source }) => source === 'GUARD') };
}

parentPort.on('message', (request) => {
  let answer;
  try {
    answer = validate(request);
  } catch (error) {
    // After a trap the module's memory cannot be trusted, so the thread ends with it.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    answer = { error: error instanceof Error ? error.message : String(error) };
  }
  parentPort.postMessage(answer);
});
