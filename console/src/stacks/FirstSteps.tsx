import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { useServer } from '../api/hooks.ts';
import { OtherPlaces } from '../shell/PlaceSwitch.tsx';
import { Code } from '../ui/Code.tsx';
import './first-steps.css';

export function FirstSteps(): ReactElement {
  const { client, session } = useServer();
  const { account, region } = client.place;
  const endpoint = session.isSimulated ? 'AWS_ENDPOINT_URL' : 'AWS_ENDPOINT_URL_CLOUDFORMATION';
  const needsOwnKey = session.keyName !== undefined || !session.isSimulated;
  const commands = [
    `export ${endpoint}=${location.origin} AWS_DEFAULT_REGION=${region}`,
    needsOwnKey
      ? '# with your key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY'
      : `export AWS_ACCESS_KEY_ID=${account} AWS_SECRET_ACCESS_KEY=test`,
    '',
    'aws cloudformation deploy --stack-name app --template-file template.yaml',
  ];
  return (
    <section className="card column first-steps">
      <div>
        <h2>Deploy your first stack</h2>
        <p className="muted">
          There is none in {region} of account {account}. You will see what a template does before it is
          deployed.
        </p>
      </div>
      <div className="row">
        <Link className="button primary" href="/create">
          Create stack
        </Link>
        <Link className="button" href="/composer">
          Compose a template
        </Link>
      </div>
      <div className="column tight">
        <h3>Or from a terminal</h3>
        <Code label="Commands" text={commands.join('\n')} />
        <p className="muted">
          The stack appears here as soon as it begins. Those that are gone are among the{' '}
          <Link href="/stacks?show=deleted">deleted stacks</Link>.
        </p>
      </div>
      <OtherPlaces title="There are stacks elsewhere" />
    </section>
  );
}
