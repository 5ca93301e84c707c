import { useEffect, useState } from 'preact/hooks';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

const STORED = 'threadtap-theme';
const systemDark = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();

let theme: Theme = THEMES.find((name) => name === localStorage.getItem(STORED)) ?? 'system';
document.documentElement.dataset.theme = theme;
systemDark.addEventListener('change', () => changes.dispatchEvent(new Event('change')));

export function setTheme(chosen: Theme): void {
  theme = chosen;
  localStorage.setItem(STORED, chosen);
  document.documentElement.dataset.theme = chosen;
  changes.dispatchEvent(new Event('change'));
}

const current = (): { theme: Theme; dark: boolean } => ({
  theme,
  dark: theme === 'system' ? systemDark.matches : theme === 'dark',
});

export function useTheme(): { theme: Theme; dark: boolean } {
  const [state, setState] = useState(current);
  useEffect(() => {
    const update = (): void => setState(current());
    changes.addEventListener('change', update);
    return () => changes.removeEventListener('change', update);
  }, []);
  return state;
}

/** What a colour of the style sheet comes to in this theme, for a canvas. */
export function colour(name: string, opacity = 1): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `color-mix(in srgb, var(--${name}) ${opacity * 100}%, transparent)`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
