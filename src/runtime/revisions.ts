import { MissingRow } from '../model/conflict.ts';
import type { Deployment, Revision, TemplateText } from '../model/revision.ts';
import type { Store } from '../model/store.ts';
import { drawBlueprint } from '../template/blueprint.ts';
import { parseDocument } from '../template/document.ts';
import { scopeOf } from '../template/evaluation.ts';
import type { JsonObject } from '../template/json.ts';
import { parameterValues } from '../template/parameters.ts';
import { readTemplate } from '../template/read-template.ts';
import { EMPTY_TEMPLATE, type Template } from '../template/template.ts';
import { BoundedCache } from './bounded-cache.ts';

const CACHED_TEMPLATE_CHARACTERS = 1_000_000;
/** What a deployment costs in memory whatever its size, in the same unit. */
const OVERHEAD_CHARACTERS = 2000;

export function deploymentOf(template: Template, revision: Revision): Deployment {
  const scope = scopeOf(template, revision.stack, parameterValues(template.parameters, revision.parameters));
  return { revision, blueprint: drawBlueprint(scope, revision.outside) };
}

/** Reads revisions, and keeps the recent ones evaluated. They never change, so the cache cannot go stale. */
export class Revisions {
  private readonly deployments = new BoundedCache<Deployment>(CACHED_TEMPLATE_CHARACTERS);

  private readonly documents = new BoundedCache<JsonObject>(CACHED_TEMPLATE_CHARACTERS / 2);
  private readonly templates = new WeakMap<JsonObject, Template>();

  constructor(private readonly store: Store) {}

  /** Parses a template's text once, however many stacks and change sets are made from it. */
  document(text: string): JsonObject {
    const document = this.documents.get(text) ?? parseDocument(text);
    this.documents.set(text, document, text.length + OVERHEAD_CHARACTERS);
    return document;
  }

  template(document: JsonObject): Template {
    const template = this.templates.get(document) ?? readTemplate(document);
    this.templates.set(document, template);
    return template;
  }

  async revision(id: string): Promise<Revision> {
    const revision = this.deployments.get(id)?.revision ?? (await this.store.get('revisions', id));
    if (!revision) throw new MissingRow(`revision ${id} is missing`);
    return revision;
  }

  async text(id: string): Promise<TemplateText> {
    const text = await this.store.get('templates', id);
    if (!text) throw new MissingRow(`the template of revision ${id} is missing`);
    return text;
  }

  async deployment(id: string): Promise<Deployment> {
    const cached = this.deployments.get(id);
    if (cached) return cached;
    const text = await this.text(id);
    const revision = await this.revision(id);
    const template = revision.failure
      ? EMPTY_TEMPLATE
      : this.template(this.document(text.processed ?? text.original));
    const deployment = deploymentOf(template, revision);
    this.remember(deployment, text);
    return deployment;
  }

  remember(deployment: Deployment, { original, processed = original }: TemplateText): void {
    this.deployments.set(deployment.revision.id, deployment, processed.length + OVERHEAD_CHARACTERS);
  }
}
