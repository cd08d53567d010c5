import { useEffect, useRef, type RefObject } from 'react';

/** For a row of links that scrolls sideways in a narrow window: keeps the current one in its middle. */
export function useCurrentInView(current: string | undefined): RefObject<HTMLElement | null> {
  const row = useRef<HTMLElement>(null);
  useEffect(() => {
    const element = row.current;
    if (!element) return undefined;
    const centre = (): void => {
      const link = element.querySelector('[aria-current]')?.getBoundingClientRect();
      const { left, width } = element.getBoundingClientRect();
      if (link) element.scrollLeft += link.left + link.width / 2 - (left + width / 2);
    };
    // An observer also reports the size that it first finds.
    const observer = new ResizeObserver(centre);
    observer.observe(element);
    return () => observer.disconnect();
  }, [current]);
  return row;
}
