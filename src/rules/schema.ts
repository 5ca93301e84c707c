import { z } from 'zod';
import { choice } from '../core/choice.js';
import { decoderFor } from '../markup/charset.js';
import { DEEDS, FORMAT_VERSION } from './format.js';
import { valueSchema as value } from './pick-schema.js';
import { content, posts, secrets, source } from './post-schema.js';
import { checked, name, oneOrMore, pattern, scalar, section } from './schema-parts.js';
import { ID_STYLES, splitRequest, UrlShape } from './url-shape.js';

const shapes = oneOrMore(checked('URL shape', (text) => new UrlShape(text)));
const requests = oneOrMore(checked('request', (text) => new UrlShape(splitRequest(text).shape)));
const charset = checked('charset', (text) => {
  if (!decoderFor(text)) throw new Error('it is not known');
});

const requestKeys = {
  like: [name, 'Take the keys left out here from this other rule.'],
  request: [requests, 'The method, GET if none is given, and the shape of the URL.'],
  when: [value, 'The rule applies only if each of these holds.'],
  unless: [value, 'The rule does not apply if one of these holds.'],
  thread: [value, "The thread's id, if `request` does not give it."],
  board: [value, "The board's id, if `request` does not give it."],
  otherBoards: [value, 'The ids of all further boards that the thread lies in, such as tags, and of their parents.'],
  title: [value, "The thread's title."],
  private: [value, 'Holds when the response shows that the thread is private. Nothing of it is then kept.'],
  public: [value, 'Holds when the response shows that the thread is public. Only read with `privateThreads`.'],
} as const;

const view = section({
  ...requestKeys,
  in: [value, 'The part of the response that the other keys read.'],
  anyAddress: [value, "Holds on a thread's page and on no other, so that one is found at a rewritten address too."],
  boards: [
    section({
      each: [value, "Each link to the thread's board and its parents, outermost first."],
      id: [value, "The board's id. By default, the one in the link's address."],
      name: [value, "The board's name. By default, the link's text."],
    }),
    'The boards that the thread lies in.',
  ],
  member: [value, 'Holds on a page that was made for someone who is signed in.'],
  guest: [value, 'Holds on a page that was made for a guest.'],
  guestsOnly: [z.boolean(), 'Read the page only if a guest was shown it.'],
  idsPerThread: [z.boolean(), "Each thread numbers its posts anew, so a post's id becomes `THREAD-NUMBER`."],
  counts: [z.boolean(), 'False for a fragment that shows posts but is no view of the thread.'],
  error: [value, 'Holds on an error page, which rightly has no posts.'],
  deleted: [value, 'Holds when the whole thread is shown as deleted.'],
  firstPage: [value, "Holds on the thread's first page, whose top post opens it."],
  clock: [value, "The present time as the page shows it, which gives its dates' time zone."],
  posts: [posts, 'Where the posts are. Leave it out for a layout that shows no post ids.'],
});

const action = section({
  ...requestKeys,
  does: [choice(DEEDS), 'What the request does.'],
  accepted: [value, 'It took effect if one of these holds.'],
  refused: [value, 'It took no effect if one of these holds, whatever `accepted` says.'],
  unproven: [z.union([z.boolean(), value]), 'Holds when a request that failed would get the same answer.'],
  actor: [value, 'The name of whoever did it, where the response gives it.'],
  author: [value, 'For purge-member and purge-posts, the id of the member.'],
  into: [value, 'For merge-posts, the post that remains; of several, the highest. By default, the lowest id.'],
  post: [value, "The post's id, if `request` does not give it."],
  parent: [value, 'The id of the post that it answers, if it quotes none.'],
  text: [value, 'The submitted text.'],
  shown: [posts, 'Where the response shows the post.'],
});

const rewrite = z.strictObject({
  match: pattern.describe('A regular expression for a part of a URL.'),
  to: z.string().describe('What takes its place. $1 is its first group.'),
  swap: z.record(name, z.string()).optional().describe('Texts to replace inside the groups.'),
});

const example = z.strictObject({
  name,
  request: z.string().regex(/^([A-Z]+ )?\/\S*$/, 'write a method and a path, such as POST /reply.php?t=1'),
  form: z.record(z.string(), oneOrMore(scalar)).optional(),
  json: z.unknown().optional(),
  requestHeaders: z.record(z.string(), z.string()).optional(),
  status: z.int().min(100).max(599).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  response: z.unknown().optional(),
  expect: z.array(z.record(z.string(), z.unknown())),
});

/** One file by itself. That nothing needed is missing is checked once `extends` and `like` are worked in. */
export const ruleFileSchema = section({
  name: [name, "The engine's name, for people."],
  extends: [name, 'A bundled engine, or the path of a rule file from this one.'],
  charset: [charset, 'The charset of messages that name none. UTF-8 by default.'],
  ids: [choice(ID_STYLES), 'What ids are made of. Numbers by default.'],
  signs: [value, 'Holds on any page of this engine, so that it can be recognised.'],
  methodHeader: [name, "A request header that the engine takes in place of a POST's method."],
  boardSlugs: [z.boolean(), "A board's id may be the slug in its address, where pages give no number."],
  semicolons: [z.boolean(), 'The engine takes `;` between the parameters of a URL, as it does `&`.'],
  privateThreads: [z.boolean(), 'Private threads have the same addresses as public ones.'],
  urls: [
    section({
      thread: [shapes, 'The shapes of links to a thread, the canonical one first.'],
      post: [shapes, 'The shapes of links to a post, the canonical one first.'],
      board: [shapes, 'The shapes of links to a board.'],
    }),
    "The forum's addresses.",
  ],
  rewrites: [
    z.array(z.union([z.literal('inherit'), rewrite])),
    'Turn friendly URLs into plain ones before any shape sees them. The first that matches is used.',
  ],
  secrets: [secrets, 'What to take out of links and text.'],
  dates: [
    section({
      order: [choice(['dmy', 'mdy']), 'How to read a date such as 03-04-2025.'],
      zone: [z.string().regex(/^[+-]\d\d:\d\d$/, 'write an offset such as "+08:00"'), 'The offset of local times.'],
      lastModified: [z.boolean(), 'Last-Modified is the time at which a page was made.'],
    }),
    'How to read dates.',
  ],
  content: [content, "How to read a post's HTML."],
  source: [source, 'How to read submitted text.'],
  views: [z.record(name, view.nullable()), 'The pages that show a thread, by name, tried in order.'],
  actions: [z.record(name, action.nullable()), 'The requests that change something, by name, tried in order.'],
  examples: [z.array(example), 'Exchanges and what they must give, for `threadtap rules test`.'],
})
  .extend({ format: z.literal(FORMAT_VERSION, `write "format: ${FORMAT_VERSION}", the one that this release reads`) })
  .meta({ title: 'threadtap rule file' });
