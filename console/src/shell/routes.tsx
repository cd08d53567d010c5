import { lazy, Suspense, type ReactElement } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { Loading } from '../ui/Notice.tsx';
import { useTitle } from '../ui/title.ts';
import { Boundary } from './Boundary.tsx';

const Composer = lazy(() => import('../composer/Composer.tsx'));

export const SECTIONS = [
  { address: '/stacks', label: 'Stacks', covers: /^\/(?:stacks|change-sets|create)/ },
  { address: '/composer', label: 'Composer', covers: /^\/composer/ },
];

function NotFound(): ReactElement {
  useTitle('Not found');
  return (
    <div className="page">
      <h1>There is nothing at this address</h1>
      <p>
        <Link href="/stacks">Go to the stacks</Link>
      </p>
    </div>
  );
}

export function Views(): ReactElement {
  const [address] = useLocation();
  return (
    <Boundary address={address}>
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/">
            <Redirect to="/stacks" replace />
          </Route>
          <Route path="/composer/:stack?" component={Composer} />
          <Route component={NotFound} />
        </Switch>
      </Suspense>
    </Boundary>
  );
}
