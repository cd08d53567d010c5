import type { CloudFormationService } from '../../../src/api/cloudformation.ts';
import type { Queries } from '../../../src/api/console/queries.ts';
import type { Place } from '../../../src/template/place.ts';
import { canonicalQuery, signatureHeaders, type AccessKey, type Signable } from './signing.ts';

export const ROOT = '/_formwork';

/** On the wire a timestamp is a number of seconds. */
export type Wire<T> = T extends Date ? number : T extends object ? { [Key in keyof T]: Wire<T[Key]> } : T;

export type Action = keyof CloudFormationService;
export type InputOf<Name extends Action> = Parameters<CloudFormationService[Name]>[0];
export type OutputOf<Name extends Action> = Wire<Awaited<ReturnType<CloudFormationService[Name]>>>;
type Answer<Name extends keyof Queries> = Awaited<ReturnType<Queries[Name]>>;
type Outgoing = Pick<Signable, 'path'> & Partial<Signable> & { readonly signal?: AbortSignal };

/** The server's answer to a request that it would not carry out. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function textInXml(xml: string, tag: string): string | undefined {
  return new DOMParser().parseFromString(xml, 'text/xml').querySelector(tag)?.textContent;
}

async function refusalIn(response: Response): Promise<Refusal> {
  const [text, type] = [await response.text(), response.headers.get('content-type') ?? ''];
  let said: { code?: string; message?: string } = {};
  if (type.includes('json')) said = JSON.parse(text) as typeof said;
  if (type.includes('xml')) said = { code: textInXml(text, 'Code'), message: textInXml(text, 'Message') };
  const message = said.message ?? `The server answered with status ${response.status}.`;
  return new Refusal(said.code ?? 'Unknown', message, response.status);
}

/** Calls the server in one account and region. */
export class Client {
  constructor(
    readonly place: Place,
    /** Without keys, the server takes a key's id for the account. */
    private readonly key: () => Promise<AccessKey> = async () => ({
      accessKeyId: place.account,
      secretAccessKey: '',
    }),
  ) {}

  async send({ signal, ...outgoing }: Outgoing): Promise<Response> {
    const request = { method: 'POST', body: '', service: 'cloudformation', ...this.place, ...outgoing };
    const { method, path, query, body } = request;
    const headers = signatureHeaders(request, await this.key());
    const url = query ? `${path}?${canonicalQuery(query)}` : path;
    const response = await fetch(url, { method, headers, signal, ...(body !== '' && { body }) }).catch(() => {
      throw new Error('The server cannot be reached. Check that it is running, and try again.');
    });
    if (!response.ok) throw await refusalIn(response);
    return response;
  }

  async post<T>(route: string, input: object = {}): Promise<T> {
    const response = await this.send({ path: `${ROOT}/${route}`, body: JSON.stringify(input) });
    return (await response.json()) as T;
  }

  cloudFormation<Name extends Action>(action: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return this.post(`console/cloudformation/${action}`, input);
  }

  query<Name extends keyof Queries>(name: Name, input: Parameters<Queries[Name]>[1]): Promise<Answer<Name>> {
    return this.post(`console/query/${name}`, input);
  }
}

/** Follows a listing's tokens to its end. */
export async function allPages<Page extends { NextToken?: string }, Item>(
  read: (token: string | undefined) => Promise<Page>,
  itemsOf: (page: Page) => readonly Item[] | undefined,
): Promise<Item[]> {
  const items: Item[] = [];
  let token: string | undefined;
  do {
    const page = await read(token);
    items.push(...(itemsOf(page) ?? []));
    token = page.NextToken;
  } while (token);
  return items;
}
