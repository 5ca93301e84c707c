import {
  Activity,
  BellRing,
  Bot,
  ChartPie,
  ClipboardList,
  History,
  Layers,
  LayoutDashboard,
  LogOut,
  type LucideIcon,
  Menu,
  Monitor,
  Moon,
  Search,
  SquareTerminal,
  Sun,
  X,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import icon from '../icon.svg';
import { useScopedLink, useStatus } from '../lib/scope.js';
import { setTheme, type Theme, THEMES, useTheme } from '../lib/theme.js';
import { SensorState } from './health-verdict.js';

const SECTIONS: Record<string, [path: string, label: string, icon: LucideIcon][]> = {
  Forum: [
    ['/', 'Overview', LayoutDashboard],
    ['/alerts', 'Alerts', BellRing],
    ['/topics', 'Topics', Layers],
    ['/crawling', 'Crawling', Bot],
    ['/report', 'Report', ClipboardList],
  ],
  Archive: [
    ['/changes', 'Changes', History],
    ['/search', 'Search', Search],
    ['/query', 'Query', SquareTerminal],
  ],
  System: [
    ['/coverage', 'Coverage', ChartPie],
    ['/sensor', 'Sensor', Activity],
  ],
};

const THEME_ICONS: Record<Theme, LucideIcon> = { system: Monitor, light: Sun, dark: Moon };

export function Brand(): VNode {
  return (
    <a class="brand" href={useScopedLink()('/')}>
      <img src={icon} alt="" /> threadtap
    </a>
  );
}

function ThemePicker(): VNode {
  const { theme } = useTheme();
  return (
    <div class="segments small" role="group" aria-label="Theme">
      {THEMES.map((name) => {
        const Icon = THEME_ICONS[name];
        const label = `Use the ${name} theme`;
        return (
          <button
            key={name}
            aria-label={label}
            title={label}
            aria-pressed={name === theme}
            onClick={() => setTheme(name)}
          >
            <Icon />
          </button>
        );
      })}
    </div>
  );
}

export function Sidebar({ offline, signOut }: { offline: boolean; signOut: () => void }): VNode {
  const { path } = useLocation();
  const scoped = useScopedLink();
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(false), [path]);
  const section = `/${path.split('/')[1]}`;

  return (
    <aside class={open ? 'sidebar open' : 'sidebar'} onKeyDown={(event) => event.key === 'Escape' && setOpen(false)}>
      <div class="sidebar-head">
        <Brand />
        <button class="button square menu-button" aria-label="Menu" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <X /> : <Menu />}
        </button>
      </div>
      <div class="menu">
        <nav aria-label="Main">
          {Object.entries(SECTIONS).map(([heading, entries]) => (
            <div key={heading}>
              <h2>{heading}</h2>
              <ul>
                {entries.map(([target, label, Icon]) => (
                  <li key={target}>
                    <a
                      href={scoped(target)}
                      aria-current={target === section ? 'page' : undefined}
                      onClick={() => setOpen(false)}
                    >
                      <Icon /> {label} {target === '/search' && <kbd aria-hidden="true">/</kbd>}
                    </a>
                  </li>
                ))}
              </ul>
            </div>
          ))}
        </nav>
        <div class="menu-foot">
          <SensorState verdict={useStatus().verdict} offline={offline} />
          <div class="cluster">
            <ThemePicker />
            <button class="button quiet" aria-label="Sign out" title="Sign out" onClick={signOut}>
              <LogOut />
            </button>
          </div>
        </div>
      </div>
    </aside>
  );
}
