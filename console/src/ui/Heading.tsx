import { Fragment, type ReactElement, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useCurrentInView } from './current-in-view.ts';
import { Icon } from './Icon.tsx';
import { useTitle } from './title.ts';

export interface Crumb {
  readonly label: string;
  readonly address: string;
}

interface HeadingProps {
  readonly title: string;
  readonly trail?: readonly Crumb[];
  readonly badges?: ReactNode;
  readonly summary?: ReactNode;
  /** The page's actions. */
  readonly children?: ReactNode;
}

export function Heading({ title, trail, badges, summary, children }: HeadingProps): ReactElement {
  useTitle(title);
  return (
    <header className="heading">
      {trail && (
        <nav className="trail" aria-label="Breadcrumb">
          {trail.map(({ label, address }) => (
            <Fragment key={address}>
              <Link href={address}>{label}</Link>
              <Icon name="right" />
            </Fragment>
          ))}
        </nav>
      )}
      <div className="heading-words">
        <div className="row">
          <h1>{title}</h1>
          {badges}
        </div>
        {summary && <p className="muted">{summary}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </header>
  );
}

interface TabsProps {
  readonly label: string;
  readonly tabs: readonly (Crumb & { readonly count?: number; readonly isCurrent: boolean })[];
}

/** Each tab has an address, so they are links. */
export function Tabs({ label, tabs }: TabsProps): ReactElement {
  const row = useCurrentInView(tabs.find(({ isCurrent }) => isCurrent)?.address);
  return (
    <nav ref={row} className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.label} href={tab.address} aria-current={tab.isCurrent ? 'page' : undefined}>
          {tab.label}
          {Boolean(tab.count) && <span className="count"> {tab.count}</span>}
        </Link>
      ))}
    </nav>
  );
}
