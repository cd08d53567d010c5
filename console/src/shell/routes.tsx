import { lazy, Suspense, type ReactElement } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { StacksPage } from '../stacks/StacksPage.tsx';
import { Loading } from '../ui/Notice.tsx';
import { useTitle } from '../ui/title.ts';
import { Boundary } from './Boundary.tsx';

const AdoptPage = lazy(() => import('../adopt/AdoptPage.tsx'));
const Composer = lazy(() => import('../composer/Composer.tsx'));
const CreatePage = lazy(() => import('../deploy/CreatePage.tsx'));
const GeneratedPage = lazy(() => import('../adopt/GeneratedPage.tsx'));
const OrphansPage = lazy(() => import('../orphans/OrphansPage.tsx'));
const RefactorPage = lazy(() => import('../refactors/RefactorPage.tsx'));
const RefactorsPage = lazy(() => import('../refactors/RefactorsPage.tsx'));
const ReviewPage = lazy(() => import('../review/ReviewPage.tsx'));
const ScanPage = lazy(() => import('../adopt/ScanPage.tsx'));
const StackPage = lazy(() => import('../stack/StackPage.tsx'));
const StackSetPage = lazy(() => import('../stack-sets/StackSetPage.tsx'));
const StackSetsPage = lazy(() => import('../stack-sets/StackSetsPage.tsx'));
const UpdatePage = lazy(() => import('../deploy/UpdatePage.tsx'));

export const SECTIONS = [
  { address: '/stacks', label: 'Stacks', covers: /^\/(?:stacks|change-sets|create)/ },
  { address: '/stack-sets', label: 'Stack sets', covers: /^\/stack-sets/ },
  { address: '/refactors', label: 'Refactors', covers: /^\/refactors/ },
  { address: '/adopt', label: 'Adopt', covers: /^\/adopt/ },
  { address: '/orphans', label: 'Orphans', covers: /^\/orphans/ },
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
    <Boundary what="This view" address={address}>
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/">
            <Redirect to="/stacks" replace />
          </Route>
          <Route path="/stacks" component={StacksPage} />
          <Route path="/create" component={CreatePage} />
          <Route path="/stacks/:stack/update" component={UpdatePage} />
          <Route path="/stacks/:stack/:tab?/:detail?" component={StackPage} />
          <Route path="/change-sets/:id" component={ReviewPage} />
          <Route path="/stack-sets" component={StackSetsPage} />
          <Route path="/stack-sets/:set/:tab?/:detail?" component={StackSetPage} />
          <Route path="/refactors" component={RefactorsPage} />
          <Route path="/refactors/:id" component={RefactorPage} />
          <Route path="/adopt" component={AdoptPage} />
          <Route path="/adopt/scans/:id" component={ScanPage} />
          <Route path="/adopt/templates/:id" component={GeneratedPage} />
          <Route path="/orphans" component={OrphansPage} />
          <Route path="/composer/:stack?" component={Composer} />
          <Route component={NotFound} />
        </Switch>
      </Suspense>
    </Boundary>
  );
}
