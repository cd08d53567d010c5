import type { ReactElement, ReactNode } from 'react';
import type { Loaded } from '../api/hooks.ts';
import type { Tone } from './Badge.tsx';
import { Icon } from './Icon.tsx';

interface NoticeProps {
  readonly tone: Tone;
  readonly title?: ReactNode;
  readonly role?: 'alert' | 'status';
  readonly children?: ReactNode;
}

export function Notice({ tone, title, role, children }: NoticeProps): ReactElement {
  return (
    <div className={`notice tone-${tone}`} role={role}>
      <Icon name={tone} />
      <div>
        {title && <strong className="notice-title">{title}</strong>}
        {children}
      </div>
    </div>
  );
}

/** The server's own words, if there are any. */
export function ErrorNotice({ error }: { readonly error?: string }): ReactNode {
  if (error === undefined) return null;
  return (
    <Notice tone="danger" role="alert">
      <p className="verbatim">{error}</p>
    </Notice>
  );
}

export function Loading(): ReactElement {
  return (
    <p className="loading" role="status">
      <Icon name="busy" /> Loading
    </p>
  );
}

/** Stands in for an answer that has not come. */
export function Awaiting({ loaded }: { readonly loaded: Loaded<unknown> }): ReactElement {
  return loaded.error === undefined ? <Loading /> : <ErrorNotice error={loaded.error} />;
}

export function Empty({ title, children }: Pick<NoticeProps, 'title' | 'children'>): ReactElement {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}
