import { useState, type ReactElement, type SubmitEvent } from 'react';
import type { AccessKey } from '../api/signing.ts';
import { Field } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { useTitle } from '../ui/title.ts';
import logo from './logo.svg';

interface SignInProps {
  readonly error?: string;
  readonly onSubmit: (key: AccessKey) => void;
}

export function SignIn({ error, onSubmit }: SignInProps): ReactElement {
  const [id, setId] = useState('');
  const [secret, setSecret] = useState('');
  useTitle('Sign in');
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    onSubmit({ accessKeyId: id.trim(), secretAccessKey: secret.trim() });
  };
  return (
    <main className="sign-in">
      <form className="card padded column" onSubmit={submit}>
        <div className="row">
          <img src={logo} alt="" width={28} height={28} />
          <h1>Sign in to Formwork</h1>
        </div>
        <p className="muted">This server asks for one of its access keys.</p>
        <Field label="Access key ID">
          {(control) => (
            <input
              {...control}
              required
              autoFocus
              autoComplete="username"
              value={id}
              onChange={(event) => setId(event.target.value)}
            />
          )}
        </Field>
        <Field label="Secret access key" hint="It signs requests in this tab, and is never sent.">
          {(control) => (
            <input
              {...control}
              required
              type="password"
              autoComplete="current-password"
              value={secret}
              onChange={(event) => setSecret(event.target.value)}
            />
          )}
        </Field>
        <ErrorNotice error={error} />
        <button className="button primary">Sign in</button>
      </form>
    </main>
  );
}
