// What a run found, for the person who started it.
import { counted, percent } from '../core/numbers.js';
import type { ProcessMetrics } from '../daemon/process-metrics.js';
import { BEHAVIORS } from '../forum/observation.js';
import { estimatedLoss } from '../net/counts.js';
import { PAGES } from '../ruletools/auto/report.js';
import type { Problem, Verdict } from '../sensor/health/verdict.js';
import type { Destination } from '../sensor/sink.js';
import { BEHAVIOR_NAMES } from './events.js';

const SITES_SHOWN = 8;

export interface Run {
  readonly metrics: ProcessMetrics;
  readonly seconds: number;
  /** Only who stores can count posts, and only who is told of events can count those. */
  readonly destination: Destination;
  readonly verdict: Verdict;
  /** The engine that `auto` has chosen, by the site's name. */
  readonly chosen: ReadonlyMap<string, string>;
}

/** A row is left out when it has no text. */
type Row = [label: string, text: string | false];

function listed(items: readonly string[]): string {
  const more = items.length > SITES_SHOWN ? [`and ${items.length - SITES_SHOWN} more`] : [];
  return [...items.slice(0, SITES_SHOWN), ...more].join('; ');
}

/** Those with a count of zero are left out. */
function phrases(all: readonly [count: number, noun: string, rest: string][]): string {
  return all.flatMap(([count, noun, rest]) => (count > 0 ? `${counted(count, noun)} ${rest}` : [])).join('; ');
}

function trafficRows({ metrics, seconds, chosen }: Run): Row[] {
  const get = metrics.get.bind(metrics);
  const bytes = get('capture_bytes');
  const skipped = bytes > 0 ? Math.max(0, 1 - get('extracted_body_bytes') / bytes) : 1;
  const choices = [...chosen].map(([site, engine]) =>
    engine === PAGES
      ? `${site} runs no bundled engine, so only what guests are shown is read`
      : `${site} runs ${engine}`,
  );
  return [
    [
      'Read',
      `${counted(get('capture_packets'), 'packet')}, ${(bytes / 1e6).toFixed(1)} MB, in ${seconds.toFixed(1)} s`,
    ],
    ['HTTP', `${counted(get('exchanges'), 'exchange')}; ${percent(skipped)} of the bytes needed no extraction`],
    ['Detected', listed(choices)],
  ];
}

function resultRows({ metrics, destination }: Run): Row[] {
  const get = metrics.get.bind(metrics);
  if (destination === 'cluster') {
    return [
      ['Published', `${counted(get('published_observations'), 'observation')}, for "threadtap archive" to store`],
    ];
  }
  const repeated = get('observations_repeated');
  const tooOld = get('observations_too_old');
  const excluded = get('observations_excluded') - tooOld;
  const held = phrases([
    [get('writes_unproven'), 'write', 'whose answer proved nothing, until a page showed the post'],
    [get('observations_withheld'), 'exchange', 'until the board was known'],
  ]);
  const givenUp = phrases([
    [get('write_never_shown'), 'write', 'that no page showed'],
    [get('writes_given_up'), 'write', 'whose board stayed unknown and may be excluded'],
    [get('never_shown_public'), 'exchange', 'that nothing showed to be public'],
  ]);
  const skipped = phrases([
    [tooOld, 'exchange', 'older than retention allows'],
    [excluded, 'exchange', 'excluded, erased or private'],
  ]);
  return [
    ['Events', BEHAVIORS.map((behavior) => counted(metrics.events[behavior], ...BEHAVIOR_NAMES[behavior])).join(', ')],
    [
      'Stored',
      destination === 'archive' &&
        `${counted(get('posts_stored'), 'new post')}, ${counted(get('versions_stored'), 'new version')}`,
    ],
    ['Known', repeated > 0 && `${counted(repeated, 'exchange')} that the archive had already`],
    ['Held back', held],
    ['Given up', givenUp],
    ['Skipped', skipped],
  ];
}

function lossRows({ metrics }: Run): Row[] {
  const get = metrics.get.bind(metrics);
  const [dropped, shed] = [get('capture_dropped_packets'), get('shed_views')];
  const unreadable = metrics.unreadable().flatMap(({ reason, count }) => (count > 0 ? `${reason} ${count}` : []));
  return [
    [
      'Loss',
      get('tcp_lost_bytes') > 0 &&
        `about ${percent(estimatedLoss(metrics))} of the TCP data is missing from the capture`,
    ],
    [
      'Dropped',
      dropped + shed > 0 && `${counted(dropped, 'packet')} and ${counted(shed, 'view')}, while the sensor was behind`,
    ],
    ['Unreadable', unreadable.join(', ')],
  ];
}

function problemText({ severity, title, advice, command }: Problem): string {
  return `${severity.toUpperCase()}: ${title}.\n${advice}\n  ${command}`;
}

export function summary(run: Run): string {
  const rows = [...trafficRows(run), ...resultRows(run), ...lossRows(run)];
  const table = rows.flatMap(([label, text]) => (text ? `${label.padEnd(11)}${text}` : []));
  const { problems } = run.verdict;
  const more =
    problems.length > SITES_SHOWN ? [`${counted(problems.length - SITES_SHOWN, 'more problem')} left out.`] : [];
  return [table.join('\n'), ...problems.slice(0, SITES_SHOWN).map(problemText), ...more].join('\n\n');
}
