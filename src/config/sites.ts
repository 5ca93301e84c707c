import { AUTO } from '../rules/format.js';
import { loadRules } from '../rules/load.js';
import type { SensorSettings, SensorSite } from '../sensor/protocol.js';
import type { Settings } from './settings.js';

/** Reads and checks every site's rules. Sites that share a file share its rules. */
export async function withRules(settings: Settings): Promise<SensorSettings> {
  const loaded = new Map<string, SensorSite['rules']>([[AUTO, AUTO]]);
  const sites = settings.sites.map((site): SensorSite => {
    if (!loaded.has(site.rules)) loaded.set(site.rules, loadRules(site.rules));
    return { ...site, rules: loaded.get(site.rules)! };
  });
  return { ...settings, sites };
}
