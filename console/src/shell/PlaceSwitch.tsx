import { useState, type ReactElement, type SubmitEvent } from 'react';
import { Link, useLocation } from 'wouter';
import { counted } from '../../../src/cli/plan/output/wording.ts';
import { useQuery, useServer } from '../api/hooks.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Icon } from '../ui/Icon.tsx';
import { placeAddress } from './addresses.ts';

/** The places that have stacks, but for the present one. */
export function OtherPlaces({ title }: { readonly title: string }): ReactElement | null {
  const here = placeAddress(useServer().client.place);
  const { data } = useQuery('places', (client) => client.query('places', undefined));
  const others = data?.places.filter((place) => placeAddress(place) !== here) ?? [];
  if (others.length === 0) return null;
  return (
    <div className="column tight">
      <h3>{title}</h3>
      {others.map((place) => (
        <Link key={placeAddress(place)} className="button place" href={`~${placeAddress(place)}/stacks`}>
          {place.account} · {place.region}
          <span className="muted push">{counted(place.stacks, 'stack')}</span>
        </Link>
      ))}
    </div>
  );
}

function PlaceForm({ onClose }: { readonly onClose: () => void }): ReactElement {
  const { client, session } = useServer();
  const [place, setPlace] = useState(client.place);
  const [, navigate] = useLocation();
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    navigate(`~${placeAddress(place)}/stacks`);
    onClose();
  };
  return (
    <form className="column" onSubmit={submit}>
      <Field
        label="Account"
        hint={session.isSimulated ? 'Any 12 digits.' : 'This server deploys to one account.'}
      >
        {(control) => (
          <input
            {...control}
            required
            pattern="\d{12}"
            inputMode="numeric"
            readOnly={!session.isSimulated}
            value={place.account}
            onChange={(event) => setPlace({ ...place, account: event.target.value.trim() })}
          />
        )}
      </Field>
      <Field label="Region" hint="Such as eu-west-1.">
        {(control) => (
          <input
            {...control}
            required
            pattern="[a-z][a-z0-9\-]{0,30}"
            autoCapitalize="off"
            value={place.region}
            onChange={(event) => setPlace({ ...place, region: event.target.value.trim() })}
          />
        )}
      </Field>
      <OtherPlaces title="Others with stacks" />
      <div className="row">
        <button type="button" className="button push" onClick={onClose}>
          Close
        </button>
        <button className="button primary">Switch</button>
      </div>
    </form>
  );
}

export function PlaceSwitch(): ReactElement {
  const { account, region } = useServer().client.place;
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button
        className="button quiet"
        aria-haspopup="dialog"
        title="Switch account or region"
        onClick={() => setOpen(true)}
      >
        {account} · {region}
        <Icon name="down" />
      </button>
      {isOpen && (
        <Dialog title="Switch account or region" onClose={close}>
          <PlaceForm onClose={close} />
        </Dialog>
      )}
    </>
  );
}
