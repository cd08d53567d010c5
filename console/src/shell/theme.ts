import { useState } from 'react';

const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];
const STORED_AS = 'formwork.theme';

function storedTheme(): Theme {
  return THEMES.find((theme) => theme === localStorage.getItem(STORED_AS)) ?? 'system';
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = storedTheme();
}

/** The theme, and the way to go on to the next. */
export function useTheme(): [Theme, () => void] {
  const [theme, setTheme] = useState(storedTheme);
  const advance = (): void => {
    const next = THEMES[THEMES.indexOf(theme) + 1] ?? 'system';
    localStorage.setItem(STORED_AS, next);
    applyTheme();
    setTheme(next);
  };
  return [theme, advance];
}
