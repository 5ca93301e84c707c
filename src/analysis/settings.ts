import { DEFAULT_TUNING, type Tuning } from './bursts/detector.js';
import type { Alert } from './results.js';

export interface WatchSettings {
  name: string;
  /** Words or phrases, of which any one matches. A `*` at the end stands for the rest of a word. */
  keywords: string[];
  /** Site names; none means all. */
  sites: string[];
}

export const WEBHOOK_FORMATS = ['json', 'slack', 'alertmanager'] as const;

export interface WebhookSettings {
  /** Often a secret, so it is never logged or stored. */
  url: string;
  format: (typeof WEBHOOK_FORMATS)[number];
  headers: Record<string, string>;
  kinds: Alert['kind'][];
  /** Whether threads' titles may leave the machine. */
  titles: boolean;
}

export interface AnalysisSettings extends Tuning {
  enabled: boolean;
  watches: WatchSettings[];
  webhooks: WebhookSettings[];
}

export const defaultSettings: AnalysisSettings = { enabled: true, ...DEFAULT_TUNING, watches: [], webhooks: [] };
