import type { ReactElement } from 'react';
import { useServer } from '../api/hooks.ts';

export function PlaceSwitch(): ReactElement {
  const { account, region } = useServer().client.place;
  return (
    <span className="muted">
      {account} · {region}
    </span>
  );
}
