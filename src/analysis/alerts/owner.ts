import type { Log } from '../../core/log.js';
import type { Reads } from '../../archive/read/reads.js';
import type { AnalysisLimits } from '../limits.js';
import type { AnalysisSettings } from '../settings.js';
import type { AnalysisTables, StoredAlert } from '../tables.js';
import type { AlertStore } from './store.js';

/** What the detectors of alerts need of the analysis. */
export interface AlertOwner {
  readonly settings: AnalysisSettings;
  readonly limits: AnalysisLimits;
  readonly reads: Reads;
  readonly tables: AnalysisTables;
  readonly alerts: AlertStore;
  readonly log: Log;
  /** Stores and announces an alert, and gives its id. */
  raise(alert: StoredAlert): string;
}
