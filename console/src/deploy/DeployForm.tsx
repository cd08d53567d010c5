import { useEffect, useState, type ReactElement, type SubmitEvent } from 'react';
import { useLocation } from 'wouter';
import type { StackView } from '../../../src/features/console/stack-view.ts';
import type { TemplateForm } from '../../../src/features/console/template-form.ts';
import type { ParameterDefinition } from '../../../src/template/template.ts';
import { messageOf, useAction, useServer } from '../api/hooks.ts';
import { reviewAddress } from '../shell/addresses.ts';
import { Field } from '../ui/Field.tsx';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';
import './deploy.css';
import type { Handover } from './handover.ts';
import { ParameterField } from './ParameterField.tsx';
import { propose, templateInput } from './propose.ts';
import { TemplateInput } from './TemplateInput.tsx';

interface DeployFormProps {
  readonly initial: Handover;
  /** Given for an update. */
  readonly stack?: StackView;
}

const TYPING_PAUSE_MS = 200;

/** While the template cannot be read, the last parameters that it had stay. */
function useTemplateForm(template: string): TemplateForm {
  const { client } = useServer();
  const [form, setForm] = useState<TemplateForm>({ parameters: [] });
  useEffect(() => {
    let isCurrent = true;
    const read = async (): Promise<void> => {
      const asked = template === '' ? { parameters: [] } : client.query('templateForm', { template });
      const next: TemplateForm = await Promise.resolve(asked).catch((error: unknown) => ({
        parameters: [],
        problem: messageOf(error),
      }));
      if (isCurrent)
        setForm((last) => (next.problem === undefined ? next : { ...last, problem: next.problem }));
    };
    const timer = setTimeout(() => void read(), TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [client, template]);
  return form;
}

function nameFrom(fileName: string): string {
  return fileName
    .replace(/\..*/, '')
    .replace(/[^A-Za-z0-9]+/g, '-')
    .replace(/^[^A-Za-z]+/, '');
}

/** Leads to a review: nothing is deployed from here. */
export function DeployForm({ initial, stack }: DeployFormProps): ReactElement {
  const [, navigate] = useLocation();
  const { session } = useServer();
  const { run, error, isBusy } = useAction();
  const [template, setTemplate] = useState(initial.template);
  const [name, setName] = useState(initial.stackName ?? '');
  const [typed, setTyped] = useState(() => new Map(Object.entries(initial.parameters ?? {})));
  const form = useTemplateForm(template);
  const deployed = new Map(stack?.parameters.map((parameter) => [parameter.key, parameter]));

  const valueOf = ({ name: key, default: fallback = '' }: ParameterDefinition): string | undefined => {
    const kept = deployed.get(key);
    return typed.get(key) ?? (kept?.isSecret ? undefined : (kept?.value ?? fallback));
  };
  const open = (text: string, fileName?: string): void => {
    setTemplate(text);
    if (fileName !== undefined) setName((given) => given || nameFrom(fileName));
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    run(async (client) => {
      // The fields may be a keystroke behind the template.
      const { parameters } = await client.query('templateForm', { template });
      const Parameters = parameters.map((definition) => {
        const { name: ParameterKey } = definition;
        const isKept = deployed.has(ParameterKey) && !typed.has(ParameterKey);
        return isKept
          ? { ParameterKey, UsePreviousValue: true }
          : { ParameterKey, ParameterValue: valueOf(definition) };
      });
      const deed = stack ? 'UPDATE' : 'CREATE';
      const ChangeSetType = initial.toImport ? 'IMPORT' : deed;
      const id = await propose(client, ChangeSetType.toLowerCase(), {
        StackName: stack?.id ?? name,
        ChangeSetType,
        ResourcesToImport: initial.toImport,
        IncludeNestedStacks: ChangeSetType === 'UPDATE',
        Parameters,
        ...(await templateInput(client, template, session.isSimulated)),
      });
      navigate(reviewAddress(id));
    });
  };
  return (
    <form className="column" onSubmit={submit}>
      <section className="card padded column">
        <TemplateInput text={template} onChange={open} />
        {form.problem !== undefined && (
          <Notice tone="warn" role="status" title="The template cannot be read">
            <p className="verbatim">{form.problem}</p>
          </Notice>
        )}
        {!stack && (
          <Field label="Stack name" hint="Letters, digits and hyphens, beginning with a letter.">
            {(control) => (
              <input
                {...control}
                required
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            )}
          </Field>
        )}
      </section>
      {form.parameters.length > 0 && (
        <section className="card padded column">
          <h2>Parameters</h2>
          <div className="parameters">
            {form.parameters.map((definition) => (
              <ParameterField
                key={definition.name}
                definition={definition}
                value={valueOf(definition)}
                onChange={(value) => setTyped(new Map(typed).set(definition.name, value))}
              />
            ))}
          </div>
        </section>
      )}
      <ErrorNotice error={error} />
      <div className="row">
        <button className="button primary" aria-busy={isBusy}>
          Review changes
        </button>
        <span className="muted">Nothing is deployed until you have seen the plan.</span>
      </div>
    </form>
  );
}
