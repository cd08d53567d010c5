/** For every command that reads templates offline. It is apart from the loader, which is slow to load. */
export const TYPES_OPTION = [
  '--types <folder>',
  'take modules and private resource schemas from this folder',
] as const;
