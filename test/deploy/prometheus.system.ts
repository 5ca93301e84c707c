import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { busyForum } from '../support/busy-forum.js';
import { ROOT, scratch } from '../support/cli.js';
import { background, startDaemon, until } from '../support/daemon.js';
import { namespace, noNamespace } from '../support/namespace.js';

const skip = noNamespace('tcpreplay', 'prometheus', 'promtool');
const read = (path: string) => readFileSync(join(ROOT, 'deploy', path), 'utf8');

test('Prometheus scrapes the daemon, and has what every panel and alert asks for', { skip }, async (t) => {
  const net = namespace(t);
  net.cable('mirror');
  const args = ['run', '-i', 'mirror', '--site', '*.example=phpbb', '--data', scratch(), '--listen', '127.0.0.1:9464'];
  const daemon = await startDaemon(t, args, { prefix: net.prefix });
  await daemon.logged(/capturing/);
  for (const [seed, host] of ['a.example', 'b.example'].entries())
    net.play('mirror', busyForum(1, { host, seed }).save(join(scratch(), 'a.pcap')));

  const folder = scratch();
  cpSync(join(ROOT, 'deploy/prometheus'), folder, { recursive: true });
  writeFileSync(join(folder, 'prometheus.yaml'), read('prometheus/prometheus.yaml').replaceAll('15s', '1s'));
  const flags = [
    `--config.file=${folder}/prometheus.yaml`,
    `--storage.tsdb.path=${folder}/data`,
    '--web.listen-address=127.0.0.1:9090',
  ];
  background(t, [...net.prefix, 'prometheus', ...flags]);
  function query(expression: string) {
    const { status, body } = net.get('http://127.0.0.1:9090/api/v1/query', '--data-urlencode', `query=${expression}`);
    return status === 200 ? JSON.parse(body).data.result : null;
  }
  await until('two scrapes', () => query('count_over_time(threadtap_site_thread_pages_total[5m]) > 2')?.length);

  const { body: metrics } = net.get(`${daemon.url}metrics`);
  const lint = spawnSync('promtool', ['check', 'metrics'], { input: metrics, encoding: 'utf8' });
  assert.deepEqual([lint.status, lint.stderr], [0, '']);
  assert.deepEqual(new Set(metrics.match(/site="[^"]*"/g)), new Set(['site="*.example"']));

  const panels = JSON.parse(read('grafana/dashboards/threadtap.json')).panels.flatMap(({ targets }) => targets);
  const alerts = ['sensor', 'cluster'].flatMap((name) => parse(read(`prometheus/${name}.rules.yaml`)).groups[0].rules);
  assert.ok(panels.length > 0 && alerts.length > 0);
  for (const { expr } of [...panels, ...alerts]) {
    const expression = expr.replaceAll('$__rate_interval', '1m').replaceAll('$instance', '.*');
    assert.notEqual(query(expression), null, expression);
    // A healthy sensor sets off no alert, so an empty answer proves nothing: each series must be there.
    for (const selector of expression.match(/\b(threadtap_\w+|process_\w+|up)\b(\{[^}]*\})?/g)) {
      assert.ok(query(selector).length > 0, `no series ${selector}`);
    }
  }
  assert.deepEqual(query('ALERTS{severity="critical"}'), []);
  assert.match(
    net.get('http://127.0.0.1:9090/api/v1/alertmanagers').body,
    /"activeAlertmanagers":\[\{"url":"http:\/\/127.0.0.1:9093/,
  );
});
