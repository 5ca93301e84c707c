import { hash } from 'node:crypto';
import type { Command } from 'commander';
import { DiagnosticTap } from '../../http/diagnostic.js';
import type { Exchange } from '../../http/exchange.js';
import { examples } from '../flags.js';
import { jsonLine, print, tell, warn } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<file...>', 'pcap or pcapng files, compressed or not, or folders of them; "-" is standard input')
    .option('--json', 'changes nothing: the output is always JSON lines')
    .addHelpText(
      'after',
      examples(
        'threadtap http forum.pcap',
        'threadtap http forum.pcap | jq -r \'select(.method == "POST") | .target\'',
        'tcpdump -i eth1 -U -w - | threadtap http -',
      ),
    )
    .action(list);
}

function describe({ request, requestBody, response, responseBody }: Exchange): object {
  const content = responseBody.decode() ?? responseBody.salvage?.() ?? null;
  return {
    time: new Date(request.time).toISOString(),
    method: request.method,
    host: request.host,
    target: request.target,
    status: response?.status ?? null,
    requestBodyBytes: requestBody.length,
    responseBodyBytes: content?.length ?? null,
    responseBodySha256: content && hash('sha256', content),
    responseBodyFault: response && responseBody.fault,
  };
}

async function list(paths: string[]): Promise<void> {
  let lines = '';
  const tap = new DiagnosticTap<true>(
    {
      plan: () => true,
      wantsRequestBody: () => false,
      wantsResponseBody: () => true,
      read(_, exchange) {
        lines += jsonLine(describe(exchange));
      },
    },
    [],
    { everyLeg: true },
  );
  const flush = (): Promise<boolean> => {
    const text = lines;
    lines = '';
    return print(text);
  };
  try {
    for await (const _ of tap.play(paths)) if (!(await flush())) return;
  } finally {
    tap.finish();
    await flush();
  }
  for (const warning of tap.warnings) warn(warning);
  const unreadable = tap.unreadable().map(({ reason, count }) => `${reason} ${count}`);
  if (unreadable.length > 0) tell(`Unreadable: ${unreadable.join(', ')}`);
  if (tap.counters.get('exchanges') === 0) tell('No HTTP or FastCGI request was found. "threadtap doctor" tells why.');
}
