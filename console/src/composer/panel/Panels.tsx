import { useId, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';

const NAMES = ['Resource', 'Plan', 'Parameters'] as const;
export type PanelName = (typeof NAMES)[number];

const STEPS = new Map([
  ['ArrowRight', 1],
  ['ArrowLeft', NAMES.length - 1],
]);

interface PanelsProps {
  readonly shown: PanelName;
  readonly onShow: (name: PanelName) => void;
  readonly children: ReactNode;
}

export function Panels({ shown, onShow, children }: PanelsProps): ReactElement {
  const id = useId();
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = STEPS.get(key);
    const next = step === undefined ? undefined : NAMES[(NAMES.indexOf(shown) + step) % NAMES.length];
    if (next === undefined) return;
    onShow(next);
    document.getElementById(id + next)?.focus();
  };
  return (
    <div className="card composer-panels">
      <div role="tablist" aria-label="Details" onKeyDown={onKeyDown}>
        {NAMES.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === shown}
            aria-controls={id}
            tabIndex={name === shown ? 0 : -1}
            onClick={() => onShow(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={shown} id={id} role="tabpanel" aria-labelledby={id + shown} tabIndex={0}>
        {children}
      </div>
    </div>
  );
}
