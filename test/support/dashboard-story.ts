import type { Block, Board, Content, Observation } from '#src/forum/observation.js';
import { content, Script } from './dashboard.js';

export const WORKSHOP = 'workshop.example';
export const [GOOD_LINK, BAD_LINK] = ['https://spokes.example/calculator', 'https://pills.example/buy'];

const WHEELS: Board[] = [
  { id: '1', name: 'Repairs' },
  { id: '5', name: 'Wheels' },
];
const MARKET: Board[] = [{ id: '7', name: 'Market' }];

const pointingTo = (href: string, picture: string) =>
  content('Use this calculator.', { links: [{ href, text: 'this calculator' }], media: [{ href: picture }] });

/**
 * Two days of moderation. Thread 1 has a swapped link and picture (hour 30), a rewrite that only a page shows (31) and
 * a new title (32). Thread 2 loses a post (6) and is deleted (10). Threads 3 and 4 draw a crowd at hour 40.
 */
export function moderatedForum() {
  const forum = new Script(WORKSHOP);
  const threads = new Map<string, { title: string; boards: Board[]; blocks: Map<string, Block> }>();
  const add = (hours: number, observation: object) =>
    forum.add({ ...forum.observed(hours), ...observation } as Observation);

  function page(hours: number, thread: string) {
    const { title, boards, blocks } = threads.get(thread)!;
    const shown = { thread, title, boards, board: boards.at(-1)!.id, deleted: false, blocks: [...blocks.values()] };
    add(hours, { kind: 'view', reader: null, audience: 'member', ...shown });
  }

  function write(hours: number, thread: string, post: string, author: string, said: Content, source: string) {
    const { title, boards, blocks } = threads.get(thread)!;
    const behavior = blocks.has(post) ? 'ETB' : blocks.size === 0 ? 'PNTB' : 'RTB';
    const first = blocks.get(post)?.first ?? behavior === 'PNTB';
    const parent = said.quotes[0]?.post ?? null;
    blocks.set(post, { post, content: said, author, parent, posted: null, first, deleted: false });
    const board = boards.at(-1)!.id;
    add(hours, {
      kind: 'write',
      behavior,
      thread,
      post,
      board,
      title: first ? title : null,
      parent,
      content: said,
      source,
      shown: null,
    });
    page(hours + 0.001, thread);
  }
  const say = (hours: number, thread: string, post: string, author: string, text: string) =>
    write(hours, thread, post, author, content(text), `[b]${text}[/b]`);
  const open = (thread: string, title: string, boards: Board[]) =>
    threads.set(thread, { title, boards, blocks: new Map() });

  open('1', 'Spoke length', WHEELS);
  write(
    0,
    '1',
    '10',
    'mira',
    pointingTo(GOOD_LINK, 'https://img.example/wheel.png'),
    `Use [url=${GOOD_LINK}]this calculator[/url].`,
  );
  say(1, '1', '11', 'tobias', 'The shop cheated me.');
  const quote = { post: '11', author: 'tobias', text: 'The shop cheated me.' };
  write(
    2,
    '1',
    '12',
    'yuki',
    content(`${quote.text}\nThey were fair to me.`, { quotes: [quote] }),
    `[quote=tobias]${quote.text}[/quote]They were fair to me.`,
  );
  write(
    30,
    '1',
    '10',
    'mira',
    pointingTo(BAD_LINK, 'https://img.example/pills.png'),
    `Use [url=${BAD_LINK}]this calculator[/url].`,
  );
  const first = threads.get('1')!;
  first.blocks.set('11', { ...first.blocks.get('11')!, content: content('The shop was slow.'), editor: 'warden' });
  for (const hours of [31, 31.2, 31.5]) page(hours, '1');
  first.title = 'Spoke length for a first wheel';
  add(32, { kind: 'rename', thread: '1', post: null, title: first.title, actor: 'warden' });
  page(32.001, '1');

  open('2', 'Forks for sale', MARKET);
  say(3, '2', '20', 'deals', 'Three forks, hardly used.');
  say(4, '2', '21', 'omar', 'Are they straight?');
  say(4.5, '2', '22', 'ines', 'These are stolen.');
  say(5, '2', '21', 'omar', 'Are they bent?');
  add(6, { kind: 'delete', thread: '2', post: '22' });
  add(10, { kind: 'delete', thread: '2', post: null, actor: 'warden' });

  open('3', 'Rim recall', WHEELS);
  say(7, '3', '30', 'ines', 'The maker wants its rims back.');
  open('4', 'Refunds for rims', MARKET);
  say(8, '4', '40', 'omar', 'Has anyone been paid?');

  const read = (count: number, from: number, to: number, thread: string) =>
    forum.views(count, from, to, thread, null, null, threads.get(thread)!.boards.at(-1)!.id);
  read(480, 0.1, 48, '1');
  read(80, 9, 48, '3');
  read(150, 40, 40.25, '3');
  read(60, 40, 40.25, '4');
  for (let view = 0; view < 12; view++) {
    const reader = { hash: view, crawler: true, crawlerName: 'ExampleBot', zone: null, referrer: null };
    add(12 + view / 2, { kind: 'view', reader, thread: '3', title: null, board: null, deleted: false, blocks: [] });
  }
  return forum;
}
