import type { SensorSettings, Site } from '../sensor/protocol.js';
import type { Rules } from '../rules/format.js';
import { importRules } from '../rules/precompiled.js';
import type { Settings } from './settings.js';

/** Reads and checks every site's rules. Sites that share a file share its rules. */
export async function withRules(settings: Settings): Promise<SensorSettings> {
  const loaded = new Map<string, Rules>();
  const sites: Site[] = [];
  for (const site of settings.sites) {
    if (!loaded.has(site.rules)) loaded.set(site.rules, await importRules(site.rules));
    sites.push({ ...site, rules: loaded.get(site.rules)! });
  }
  return { ...settings, sites };
}
