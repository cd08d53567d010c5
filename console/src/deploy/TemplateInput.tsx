import { useState, type DragEvent, type ReactElement } from 'react';
import { messageOf } from '../api/hooks.ts';
import { Field } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { readTemplateFile } from './template-file.ts';

interface TemplateInputProps {
  readonly text: string;
  readonly onChange: (text: string, fileName?: string) => void;
}

export function TemplateInput({ text, onChange }: TemplateInputProps): ReactElement {
  const [error, setError] = useState<string>();
  const open = (file: File | undefined): void => {
    if (!file) return;
    setError(undefined);
    readTemplateFile(file).then(
      (content) => onChange(content, file.name),
      (failure: unknown) => setError(messageOf(failure)),
    );
  };
  const drop = (event: DragEvent): void => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  };
  return (
    <div className="column" onDrop={drop}>
      <Field label="Template file">
        {(control) => (
          // Emptied first, or choosing the same file after editing it would not count as a change.
          <input
            {...control}
            type="file"
            onClick={({ currentTarget }) => (currentTarget.value = '')}
            onChange={(event) => open(event.target.files?.[0])}
          />
        )}
      </Field>
      <ErrorNotice error={error} />
      <Field label="Template text">
        {(control) => (
          <textarea
            {...control}
            required
            rows={12}
            wrap={text.trim().includes('\n') ? 'off' : 'soft'}
            spellCheck={false}
            placeholder="Choose a file, drop one here, or paste YAML or JSON."
            value={text}
            onChange={(event) => onChange(event.target.value)}
          />
        )}
      </Field>
    </div>
  );
}
