/** The built-in alerts on many events in a short time: deletions, and crawlers' views. */
import { DAY, endOfMinute, floorTo, HOUR, MINUTE } from '../../core/time.js';
import { WARM_UP_SLOTS } from '../bursts/series.js';
import { SLOT } from '../clock.js';
import { DISGUISED } from '../crawlers/classifier.js';
import { forChange, type Wave } from '../tables.js';
import type { AlertOwner } from './owner.js';

/** A window needs this many times its host's usual count. */
const RATIO = 5;
/** The usual count is that of about this many slots. */
const MEMORY_SLOTS = DAY / SLOT;
/** A wave also has to beat the peak of the one before, which halves in this time. Crawlers come back often. */
const PEAK_HALF_LIFE = { deletions: 6 * HOUR, crawl: 3 * DAY };
/** After this long a wave counts as over, and as the host's usual traffic. */
const LONGEST_WAVE = DAY;

function newWave(time: number, number: number): Wave {
  const slots = { start: floorTo(time, SLOT), number, open: { count: 0, first: time }, before: null, earlier: 0 };
  return { ...slots, name: '', lead: 0, alert: null, threshold: 0, peak: 0, peakTime: 0 };
}

function openSlot(wave: Wave, time: number, number: number): void {
  const follows = floorTo(time, SLOT) === wave.start + SLOT;
  const left = (wave.before?.count ?? 0) + (follows ? 0 : wave.open.count);
  if (!follows || left + wave.open.count < wave.threshold / 2) wave.alert = null;
  wave.earlier = (wave.earlier + left) * Math.exp((wave.number - number) / MEMORY_SLOTS);
  wave.before = follows ? wave.open : null;
  wave.open = { count: 0, first: time };
  [wave.start, wave.number] = [floorTo(time, SLOT), number];
  wave.lead = Math.min(wave.lead, wave.before?.count ?? 0);
}

/** Counts a deletion or, given its name, a crawler's view. `number` is the slot's, by the host's clock. */
export function countInWave(
  owner: AlertOwner,
  time: number,
  host: string,
  number: number,
  crawler: string | null,
): void {
  const { tables, alerts, settings } = owner;
  const kind = crawler === null ? 'deletions' : 'crawl';
  if (settings.alerts.off.includes(kind)) return;
  const isDeclared = crawler !== null && crawler !== DISGUISED;
  const wave = forChange(tables.waves, `${host}\0${isDeclared ? 'declared' : (crawler ?? kind)}`, () =>
    newWave(time, number),
  );
  if (floorTo(time, SLOT) !== wave.start) openSlot(wave, time, number);
  wave.open.count += 1;
  if (wave.lead === 0) wave.name = crawler || 'other';
  wave.lead += wave.name === (crawler || 'other') ? 1 : -1;
  const count = wave.open.count + (wave.before?.count ?? 0);

  const lasting = wave.alert === null ? undefined : alerts.stored(wave.alert);
  if ((lasting?.kind === 'deletions' || lasting?.kind === 'crawl') && time - lasting.time < LONGEST_WAVE) {
    alerts.put(wave.alert!, { ...lasting, count: lasting.count + 1, to: Math.max(lasting.to, endOfMinute(time)) });
    [wave.peak, wave.peakTime] = [Math.max(wave.peak, count), time];
    return;
  }
  // Every site has declared crawlers, and how many has to be learnt first.
  if (isDeclared && number < WARM_UP_SLOTS) return;
  const watched = MEMORY_SLOTS * (1 - Math.exp(-Math.max(1, number - 1) / MEMORY_SLOTS));
  const least = kind === 'crawl' ? settings.alerts.crawlViews : settings.alerts.deletions;
  const threshold = Math.max(least, (RATIO * 2 * wave.earlier) / watched);
  if (count < threshold || count <= wave.peak * 2 ** (-Math.abs(time - wave.peakTime) / PEAK_HALF_LIFE[kind])) return;
  const found = {
    time,
    host,
    thread: null,
    count,
    from: floorTo((wave.before ?? wave.open).first, MINUTE),
    to: endOfMinute(time),
  };
  wave.alert = owner.raise(kind === 'crawl' ? { kind, ...found, crawler: wave.name } : { kind, ...found });
  [wave.threshold, wave.peak, wave.peakTime] = [threshold, count, time];
}
