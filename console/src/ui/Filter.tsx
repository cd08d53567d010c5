import type { ReactElement } from 'react';
import { useSearchParams } from 'wouter';
import { Icon } from './Icon.tsx';

/** A piece of a view's state that is kept in its address. */
export function useSetting(name: string): [string, (value: string | undefined) => void] {
  const [settings, setSettings] = useSearchParams();
  const set = (value: string | undefined): void => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSettings(next, { replace: true });
  };
  return [settings.get(name) ?? '', set];
}

export function matches(search: string, ...texts: (string | undefined)[]): boolean {
  const haystack = texts.join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

export function SearchBox({ label }: { readonly label: string }): ReactElement {
  const [search, setSearch] = useSetting('q');
  return (
    <div className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
    </div>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly options: readonly { readonly value: string; readonly label: string; readonly count?: number }[];
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function Choice({ label, options, value, onChange }: ChoiceProps): ReactElement {
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
          {Boolean(option.count) && <span className="count"> {option.count?.toLocaleString()}</span>}
        </button>
      ))}
    </div>
  );
}
