import type { Stack, StackResourceSummary } from '@aws-sdk/client-cloudformation';
import type { Client } from './connect.ts';

/** Follows `NextToken` to the end. */
export async function allPages<Page extends { NextToken?: string }, Item>(
  fetchPage: (token: string | undefined) => Promise<Page>,
  itemsOf: (page: Page) => readonly Item[] | undefined,
): Promise<Item[]> {
  const items: Item[] = [];
  let token: string | undefined;
  do {
    const page = await fetchPage(token);
    items.push(...(itemsOf(page) ?? []));
    token = page.NextToken;
  } while (token);
  return items;
}

export function isRefusal(error: unknown, wording: RegExp): boolean {
  return error instanceof Error && error.name === 'ValidationError' && wording.test(error.message);
}

export function whereIs({ target }: Client): string {
  return `${target.region} ${target.kind === 'aws' ? 'on AWS' : `at ${target.endpoint}`}`;
}

export async function findStack(client: Client, StackName: string): Promise<Stack | undefined> {
  try {
    return (await client.cloudFormation.describeStacks({ StackName })).Stacks?.[0];
  } catch (error) {
    if (isRefusal(error, /does not exist/)) return undefined;
    throw error;
  }
}

export async function requireStack(client: Client, name: string): Promise<Stack> {
  const stack = await findStack(client, name);
  if (stack) return stack;
  throw new Error(
    `There is no stack ${name} in ${whereIs(client)}. "formwork stacks" lists those there are.`,
  );
}

export function listResources(client: Client, StackName: string): Promise<StackResourceSummary[]> {
  return allPages(
    (NextToken) => client.cloudFormation.listStackResources({ StackName, NextToken }),
    (page) => page.StackResourceSummaries,
  );
}

/** The stacks that import an export. The API answers "none" with an error. */
export async function listImporters(client: Client, ExportName: string): Promise<string[]> {
  try {
    return await allPages(
      (NextToken) => client.cloudFormation.listImports({ ExportName, NextToken }),
      (page) => page.Imports,
    );
  } catch (error) {
    if (isRefusal(error, /is not imported|does not exist/)) return [];
    throw error;
  }
}

/** Whether these are all of a stack's tags. */
export function hasTags(stack: Stack | undefined, tags: ReadonlyMap<string, string>): boolean {
  const held = stack?.Tags ?? [];
  return held.length === tags.size && held.every(({ Key = '', Value }) => tags.get(Key) === Value);
}
