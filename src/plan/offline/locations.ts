import { locatorOf, type Locator } from '../../template/document.ts';
import { memberAt, type Path } from '../../template/json.ts';
import { moduleInfoIn } from '../../template/modules/uses.ts';
import type { TemplateSource } from './inputs.ts';
import type { SourceLocation } from './plan.ts';
import type { ResourceState } from './resource-state.ts';
import type { StackState } from './state.ts';

const locators = new WeakMap<TemplateSource, Locator>();

/** The line of a node, or of the nearest one above it that was written and not made by a transform. */
export function locationIn({ source }: StackState, path: Path): SourceLocation {
  const locator = locators.get(source) ?? locatorOf(source.text);
  locators.set(source, locator);
  return { file: source.name, line: locator(path)?.line ?? 1 };
}

/** What a module made is found where the module is used. */
export function locationOf({ stack, definition }: ResourceState, ...path: Path): SourceLocation {
  const { logicalId, attributes } = definition;
  const [module] = moduleInfoIn(attributes.Metadata)?.LogicalIdHierarchy.split('/') ?? [];
  const isWritten = module === undefined || memberAt(stack.document, 'Resources', logicalId) !== undefined;
  return locationIn(stack, isWritten ? ['Resources', logicalId, ...path] : ['Resources', module]);
}
