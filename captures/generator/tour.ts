import { asker } from './dialects/asker.js';
import { lantern } from './dialects/lantern.js';
import { phpbb } from './dialects/phpbb.js';
import { quill } from './dialects/quill.js';
import { relay } from './dialects/relay.js';
import { Forum, type ForumOptions, type Thread } from './forum.js';
import { Random } from './random.js';

export const DIALECTS = { phpbb, quill, lantern, relay, asker: asker('shared') };

const WORDS =
  `kettle lantern harbour pebble thistle marrow copper meadow saddle walnut ferry gutter orchard plank ribbon
spindle tallow vinegar wicker yarrow anvil bracken cinder damson ember flint garnet hazel ingot juniper`.split(/\s+/);
const NAMES = ['mira', 'tobias', 'yuki', 'ansel', 'noor', 'petra', 'ravi', 'signe'];

/** A session with each thing that people do on a forum. Each seed has its own names, texts, ids and lengths. */
export function tour(seed: number, options: ForumOptions = {}): Forum {
  const random = new Random(seed);
  const forum = new Forum({ seed, firstId: random.int(3, 900), ...options });
  const words = (least: number, most: number): string =>
    Array.from({ length: random.int(least, most) }, () => random.pick(WORDS)).join(' ');
  const text = (): string =>
    `${words(4, 9)}${random.pick(['.', '?', ` [b]${words(1, 2)}[/b].`, `.\n${words(3, 6)} 今天下雨。`])}`;
  const people = NAMES.slice(seed % 5, (seed % 5) + 3);
  const someone = (): string => random.pick(people);
  const start = (board: string): Thread => forum.start(someone(), words(2, 4), text(), { board });

  const old = forum.unseen(() => start('Garden'));
  forum.unseen(() => Array.from({ length: forum.dialect.pageSize + 1 }, () => forum.reply(someone(), old, text())));
  for (const name of people) forum.login(name);
  forum.list('Garden');
  forum.view(old);
  forum.view(old, { page: 2 });
  for (const board of ['Garden', 'Kitchen', 'Garden']) {
    const thread = start(board);
    const replies = Array.from({ length: random.int(2, 4) }, () =>
      forum.reply(someone(), thread, text(), { quick: random.chance(0.5) }),
    );
    forum.preview(someone(), thread, text());
    forum.quote(someone(), replies[0]!, text());
    forum.refuse(someone(), thread, text());
    forum.draft(someone(), thread, text());
    forum.view(thread.posts.at(-1)!);
    forum.edit(replies[0]!, text());
    forum.view(replies[1]!);
    forum.delete(replies[1]!, { soft: board === 'Garden' });
    forum.view(thread);
    forum.message(people[0]!, people[1]!, text());
  }
  forum.edit(old.posts[0]!, text());
  forum.reply(someone(), old, text());
  forum.search(random.pick(WORDS));
  const doomed = start('Kitchen');
  forum.list('Kitchen');
  forum.delete(doomed);
  forum.images();
  return forum;
}
