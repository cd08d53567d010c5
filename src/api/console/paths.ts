import { OWN_PREFIX } from '../own/route.ts';

export const ASSETS_PREFIX = `${OWN_PREFIX}assets/`;
export const CALLS_PREFIX = `${OWN_PREFIX}console/`;

/** A view's address begins with an account, so it can never be mistaken for another route. */
const PAGE = /^\/_formwork\/(?:$|\d{12}\/)/;

/** Where someone who looks for the console may point a browser. */
export function isNearConsole(method: string, url: string, accept = ''): boolean {
  return method === 'GET' && (url === '/' || `${url}/` === OWN_PREFIX) && accept.includes('text/html');
}

/** The page and its files hold nothing of any stack, so they need no key. */
export function isConsoleFile(method: string, path: string): boolean {
  return (method === 'GET' || method === 'HEAD') && (PAGE.test(path) || path.startsWith(ASSETS_PREFIX));
}
