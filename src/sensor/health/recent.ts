// Measures of recent traffic. Their clock is the count of ticks, one a second, so a blocked process ages nothing.

/** Traffic that came in this many of the last 32 seconds is steady, and is missed after a short silence. */
const STEADY_SECONDS = 28;
const MISSED_STEADY_SECONDS = 20;
/** A small forum is silent for minutes at a time, and seldom for an hour. */
const QUIET_SECONDS = 600;
const MISSED_SECONDS = 3600;

/** Follows a counter, and knows how long it has stood still. */
export class CounterWatch {
  /** What it has gained since this was made. */
  count = 0;
  silentSeconds = 0;
  /** One bit for each second up to its latest rise. */
  private history = 0;

  add(amount: number): void {
    if (amount <= 0) return void (this.silentSeconds += 1);
    this.history = (this.silentSeconds < 31 ? this.history << (this.silentSeconds + 1) : 0) | 1;
    this.silentSeconds = 0;
    this.count += amount;
  }

  get isRecent(): boolean {
    return this.count > 0 && this.silentSeconds < QUIET_SECONDS;
  }

  /** It has been silent for longer than a lull explains. */
  get hasStopped(): boolean {
    return this.count > 0 && this.silentSeconds >= (this.wasSteady ? MISSED_STEADY_SECONDS : MISSED_SECONDS);
  }

  /** Traffic that came only now and then may be silent for a whole night, which must wake nobody. */
  get mayBeLull(): boolean {
    return this.count > 0 && !this.wasSteady;
  }

  private get wasSteady(): boolean {
    return (this.history >>> 0).toString(2).replaceAll('0', '').length >= STEADY_SECONDS;
  }
}

export interface FailureCount {
  readonly failed: number;
  readonly total: number;
}

/** The outcomes of the latest attempts, however long ago they were, so that only better ones can clear a fault. */
export class RecentOutcomes {
  /** One for each second that had any, the latest first. */
  private readonly seconds: FailureCount[] = [];

  constructor(private readonly kept: number) {}

  add(failed: number, total: number): void {
    if (total <= 0) return;
    this.seconds.unshift({ failed, total });
    this.seconds.length = Math.min(this.seconds.length, this.kept);
  }

  /** Of the fewest seconds that hold this many attempts. The oldest of them counts only for what is needed of it. */
  latest(attempts: number): FailureCount {
    let [failed, total] = [0, 0];
    for (const second of this.seconds) {
      const taken = total === 0 ? second.total : Math.min(second.total, attempts - total);
      failed += Math.round((second.failed * taken) / second.total);
      total += taken;
      if (total >= attempts) break;
    }
    return { failed, total };
  }
}

/** What a counter has gained over the last few seconds. */
export class MovingSum {
  private readonly gains: number[] = [];

  constructor(private readonly seconds: number) {}

  add(amount: number): void {
    if (this.gains.push(amount) > this.seconds) this.gains.shift();
  }

  get sum(): number {
    return this.gains.reduce((sum, gain) => sum + gain, 0);
  }
}

/** Gives what each counter has gained since it was last asked for. */
export class Gains<Name extends string> {
  private readonly last = new Map<Name, number>();

  constructor(
    private readonly read: (name: Name) => number,
    names: readonly Name[],
  ) {
    for (const name of names) this.last.set(name, read(name));
  }

  take(name: Name): number {
    const now = this.read(name);
    const gain = now - this.last.get(name)!;
    this.last.set(name, now);
    return gain;
  }
}
