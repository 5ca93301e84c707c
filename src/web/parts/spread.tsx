import { Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { SourceSeries, SpreadWithGaps } from '../../server/answers.js';
import { Breakdown } from '../charts/breakdown.js';
import type { RemoteData } from '../lib/api.js';
import { useVariant } from '../lib/links.js';
import { Card, Empty, Segments } from './basics.js';
import { Loaded } from './loaded.js';

function nameOf({ kind, name }: SourceSeries, byZone: boolean): string {
  if (kind === 'internal') return 'Within the forum';
  if (kind === 'earlier') return 'Here already';
  if (kind === 'none') return byZone ? 'No zone' : 'Direct';
  return name ?? 'Others';
}

function TrafficSources({ spread, byZone }: { spread: SpreadWithGaps; byZone: boolean }): VNode {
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

  const parts = sources.map((source) => ({
    label: nameOf(source, byZone),
    total: source.readers,
    // Those who came before the period did not all arrive in its first step.
    values: source.kind === 'earlier' ? source.series.map((count) => count && 0) : source.series,
  }));
  return <Breakdown title="New readers" axis={spread} parts={parts} height={130} />;
}

/** How readers arrived, by referring site or by zone. */
export function SpreadCard({ from }: { from: RemoteData<SpreadWithGaps> }): VNode {
  const byZone = useLocation().query.spread === 'zones';
  const variant = useVariant();
  const choices = [
    { label: 'Referrers', href: variant({ spread: null }), chosen: !byZone },
    { label: 'Zones', href: variant({ spread: 'zones' }), chosen: byZone },
  ];
  return (
    <Card title="Spread" action={<Segments small label="Spread by" choices={choices} />}>
      <Loaded from={from} lines={8}>
        {(spread) => <TrafficSources spread={spread} byZone={byZone} />}
      </Loaded>
    </Card>
  );
}
