import type { ReactElement } from 'react';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';

const PATHS = {
  ok: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  danger: 'M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM6 6l4 4M10 6l-4 4',
  warn: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  busy: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  neutral: `${RING}M5.5 8h5`,
  unknown: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.6 1.6c-.5.3-.8.6-.8 1.1M8 11.3v.1`,
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  shield: 'M8 1.75l5.25 2v4c0 3-2 5.25-5.25 6.5C4.75 13 2.75 10.75 2.75 7.75v-4z',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  swap: 'M3 5.5h10l-2.5-2.5M13 10.5H3L5.5 13',
  edit: 'M2.5 13.5l.7-3 7.8-7.8 2.3 2.3-7.8 7.8z',
  close: 'M4 4l8 8M12 4l-8 8',
  right: 'M6 3.5L10.5 8 6 12.5',
  down: 'M3.5 6L8 10.5 12.5 6',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  theme: `${RING}M8 1.75v12.5M8 5l3.5-2M8 8.5l5.5-3M8 12l6-3.3`,
  upload: 'M8 10.5v-8M5 5.5l3-3 3 3M2.5 10.5v3h11v-3',
};

export type IconName = keyof typeof PATHS;

/** Decoration: the words beside it carry the meaning. */
export function Icon({ name }: { readonly name: IconName }): ReactElement {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
