import { useState, type ReactElement, type ReactNode } from 'react';
import { Icon } from './Icon.tsx';

/** Absent where the browser offers no clipboard, as on plain HTTP off loopback. */
export function CopyButton({ text, what }: { readonly text: string; readonly what: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  if (!isSecureContext) return null;
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => undefined,
    );
  const label = isCopied ? 'Copied' : `Copy ${what}`;
  return (
    <button
      type="button"
      className="button quiet small copy"
      aria-label={label}
      title={label}
      onClick={copy}
      onBlur={() => setCopied(false)}
    >
      <Icon name={isCopied ? 'ok' : 'copy'} />
    </button>
  );
}

interface CodeProps {
  readonly label: string;
  readonly text: string;
  readonly isNumbered?: boolean;
}

export function Code({ label, text, isNumbered = false }: CodeProps): ReactElement {
  const lines = text.trimEnd();
  const numbers = isNumbered && lines.split('\n').map((_line, at) => at + 1);
  return (
    <div className="code">
      <div className="code-text" role="region" aria-label={label} tabIndex={0}>
        {numbers && (
          <pre className="line-numbers" aria-hidden="true">
            {numbers.join('\n')}
          </pre>
        )}
        <pre>{lines}</pre>
      </div>
      <CopyButton text={text} what={label.toLowerCase()} />
    </div>
  );
}

/** JSON is laid out for reading. Any other text is left as it is. */
export function readable(text: string): string {
  if (!/^[[{]/.test(text) || text.includes('\n')) return text;
  try {
    return JSON.stringify(JSON.parse(text), undefined, 2);
  } catch {
    return text;
  }
}
