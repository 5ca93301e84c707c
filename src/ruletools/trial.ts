import { randomBytes } from 'node:crypto';
import type { ForumCounters, SiteCounters } from '../forum/counts.js';
import { forumLimits } from '../forum/limits.js';
import type { Observation } from '../forum/observation.js';
import { ForumObserver, type ObserverOptions } from '../forum/observer.js';
import type { Exchange } from '../http/exchange.js';
import type { Rules } from '../rules/format.js';

/** Runs rules over single exchanges of any host, outside a sensor. Nothing is stored. */
export class Trial {
  readonly observer: ForumObserver;
  /** The forum's and the site's counts so far. */
  readonly counts = new Map<string, number>();
  private emitted: Observation[] = [];

  constructor(rules: Rules, options: Partial<Pick<ObserverOptions, 'trace' | 'limits' | 'zones'>> = {}) {
    const counters: ForumCounters & SiteCounters = {
      add: (name: string, amount = 1) => void this.counts.set(name, (this.counts.get(name) ?? 0) + amount),
      set: (name: string, value: number) => void this.counts.set(name, value),
    };
    this.observer = new ForumObserver({
      sites: [{ name: null, hosts: ['*'], pathPrefix: '/', rules, counters }],
      limits: forumLimits,
      zones: {},
      readerKey: randomBytes(16),
      counters,
      emit: (observation) => this.emitted.push(observation),
      ...options,
    });
  }

  observe(exchange: Exchange): Observation[] {
    this.emitted = [];
    const plan = this.observer.plan(exchange.request);
    if (plan) this.observer.read(plan, exchange);
    return this.emitted;
  }
}
