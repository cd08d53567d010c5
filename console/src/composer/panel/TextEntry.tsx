import { useId, useState, type ReactElement } from 'react';

interface TextEntryProps {
  readonly label: string;
  readonly value: string;
  readonly choices?: readonly string[];
  readonly placeholder?: string;
  readonly takesFocus?: boolean;
  /** Returns the reason if it is refused, and then what was typed stays. */
  readonly onCommit: (text: string) => string | undefined;
}

/** A field that takes effect on Enter, or when it is left. Escape gives up what was typed. */
export function TextEntry({
  label,
  value,
  choices = [],
  placeholder,
  takesFocus,
  onCommit,
}: TextEntryProps): ReactElement {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const settle = (refusal?: string): void => {
    setError(refusal);
    if (refusal === undefined) setTyped(undefined);
  };
  const commit = (): void => settle(typed === undefined || typed === value ? undefined : onCommit(typed));
  return (
    <div className="field">
      <input
        className="mono"
        aria-label={label}
        aria-invalid={error !== undefined}
        list={choices.length > 0 ? id : undefined}
        placeholder={placeholder}
        autoFocus={takesFocus}
        autoComplete="off"
        spellCheck={false}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={commit}
        onKeyDown={({ key, nativeEvent }) => {
          if (key === 'Enter' && !nativeEvent.isComposing) commit();
          if (key === 'Escape') settle();
        }}
      />
      <datalist id={id}>
        {choices.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
      {error !== undefined && (
        <small className="composer-refusal" role="alert">
          {error}
        </small>
      )}
    </div>
  );
}
