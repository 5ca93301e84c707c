import { Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { SourceSeries, Spread } from '../../server/answers.js';
import { Chart } from '../charts/chart.js';
import { Meter } from '../charts/small.js';
import type { Remote } from '../lib/api.js';
import { figure, percent } from '../lib/format.js';
import { useVariant } from '../lib/links.js';
import { Card, Empty, Segments } from './basics.js';
import { Loaded } from './loaded.js';

const COLOURS = ['views', 'edits', 'replies', 'threads', 'deletions'];
const REST = 'crawlerViews';

function nameOf({ kind, name }: SourceSeries, byZone: boolean): string {
  if (kind === 'internal') return 'Within the forum';
  if (kind === 'none') return byZone ? 'No zone' : 'Direct';
  return name ?? 'Others';
}

function Sources({ spread, byZone }: { spread: Spread; byZone: boolean }): VNode {
  const sources = byZone ? spread.zones : spread.referrers;
  const total = sources.reduce((sum, { readers }) => sum + readers, 0);
  if (byZone && !sources.some(({ kind }) => kind === 'zone'))
    return (
      <Empty
        icon={Waypoints}
        title="No readers from a zone"
        advice="Name your networks under zones in the config file, and readers are counted by them from then on."
      />
    );
  if (total === 0) return <Empty icon={Waypoints} title="No readers in this period" advice="Try a longer period." />;

  const curves = sources
    .slice(0, COLOURS.length)
    .map((source, rank) => ({ label: nameOf(source, byZone), colour: COLOURS[rank]!, values: source.series }));
  const rest = sources.slice(COLOURS.length);
  if (rest.length > 0) {
    const values = rest[0]!.series.map((first, step) =>
      first === null ? null : rest.reduce((sum, { series }) => sum + (series[step] ?? 0), 0),
    );
    curves.push({ label: 'The rest', colour: REST, values });
  }
  return (
    <>
      <Chart title="New readers" axis={spread} curves={curves} bars legend={false} height={130} />
      <ol class="shares padded">
        {sources.map((source, rank) => (
          <li key={`${source.kind} ${source.name}`}>
            <span class="clip">{nameOf(source, byZone)}</span>
            <Meter share={source.readers / total} colour={COLOURS[rank] ?? REST} />
            <span class="figure">{figure(source.readers)}</span>
            <span class="figure faint">{percent(source.readers / total)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}

/** How readers arrived, by referring site or by zone. */
export function SpreadCard({ from }: { from: Remote<Spread> }): VNode {
  const byZone = useLocation().query.spread === 'zones';
  const variant = useVariant();
  const choices = [
    { label: 'Referrers', href: variant({ spread: null }), chosen: !byZone },
    { label: 'Zones', href: variant({ spread: 'zones' }), chosen: byZone },
  ];
  return (
    <Card title="Spread" action={<Segments small label="Spread by" choices={choices} />}>
      <Loaded from={from} lines={8}>
        {(spread) => <Sources spread={spread} byZone={byZone} />}
      </Loaded>
    </Card>
  );
}
