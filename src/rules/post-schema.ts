// The sections of a rule file that say how to read one post.
import { z } from 'zod';
import { choice } from '../core/choice.js';
import { valueSchema as value } from './pick-schema.js';
import { MARKUPS } from './post-format.js';
import { name, oneOrMore, pattern, section, selector } from './schema-parts.js';

export const posts = section({
  like: [name, 'Take the keys left out here from the posts of this view.'],
  each: [value, 'The element or JSON value of each post. Of several picks, the first that finds a post is used.'],
  open: [z.boolean(), '`each` finds only where a post starts, and the post runs to the next.'],
  id: [value, "The post's id."],
  number: [value, 'Its number in its thread, for an engine that has pages which show only that.'],
  numberIn: [value, "The thread's id, found on the whole page. A post with no id is then stored as THREAD-NUMBER."],
  text: [value, 'The element or HTML string that holds its text.'],
  author: [value, "Its author's name."],
  authorId: [value, "The forum's id for its author."],
  editor: [value, 'The name in its edit notice.'],
  deleter: [value, 'The name in its deletion notice.'],
  date: [value, 'When it was posted.'],
  parent: [value, 'The id of the post that it answers, if it quotes none.'],
  first: [value, 'Holds for the opening post.'],
  firstId: [value, "The opening post's id, found on the whole page, for one that is built unlike the replies."],
  firstPrefix: [
    z.string().regex(/^[a-z]{1,8}$/, 'must be 1 to 8 lower-case letters'),
    "Goes before `firstId` or, without one, before the thread's id, where a reply may have the same number.",
  ],
  reply: [value, 'Holds for every post but the opening one.'],
  deleted: [value, 'Holds for a post shown as deleted.'],
  withheld: [value, 'Holds when a notice stands in place of the text.'],
  unless: [value, 'Holds for what is no post yet: a draft, or one that waits for approval.'],
  attachments: [
    section({ each: [value, 'Each attachment.'], name: [value, 'Its name.'], href: [value, 'Its address.'] }),
    'The files of the post.',
  ],
  fields: [z.record(name, value.nullable()), 'Anything else to keep, by label.'],
}).meta({ id: 'posts' });

export const secrets = section({
  params: [oneOrMore(name), 'URL parameters that hold a session id or a token.'],
  patterns: [oneOrMore(pattern), 'Regular expressions for secrets with no fixed name.'],
});

export const content = section({
  drop: [oneOrMore(selector), "Elements that are not the author's words."],
  remove: [oneOrMore(pattern), 'Regular expressions for HTML to take out, where no element holds it.'],
  alt: [oneOrMore(selector), 'Images that stand for their alt text.'],
  smiley: [oneOrMore(selector), 'Images that are no media, beside those with a usual smiley class or address.'],
  embed: [oneOrMore(selector), 'Elements that stand for a picture or a player, beside the HTML elements for those.'],
  embedLink: [value, 'In an embed, its address, where the usual attributes do not hold it.'],
  card: [oneOrMore(selector), 'Link preview cards. Each is read as the bare link that its author wrote.'],
  cardLink: [value, 'In a card, its address. The first link by default.'],
  spoiler: [oneOrMore(selector), 'Spoilers, beside elements with "spoil" in their class. Their hidden words are text.'],
  notice: [oneOrMore(selector), 'Notices that some readers get in place of a link, a picture or a passage.'],
  code: [oneOrMore(selector), 'Code blocks. `pre` by default.'],
  quote: [oneOrMore(selector), 'Quotes. `blockquote` by default.'],
  quoteHeader: [
    oneOrMore(selector),
    "Headers that stand before their quote. Each is no text, and counts as the quote's.",
  ],
  quotePost: [value, 'In a quote, the id of the quoted post.'],
  quoteAuthor: [value, "In a quote, its author's name."],
});

export const source = section({
  markup: [choice(MARKUPS), 'The markup that authors write. BBCode by default.'],
  words: [value, 'Where an editor submits JSON, the pieces of text in it. Any other source is read as `markup`.'],
  dropTags: [oneOrMore(name), 'BBCode tags whose content is no part of the text.'],
  mediaTags: [oneOrMore(name), 'BBCode tags that hold the address of a picture or a player, beside the usual ones.'],
  remove: [oneOrMore(pattern), 'Regular expressions for passages that are no part of the text.'],
  quotePost: [value, "In a BBCode quote's opening tag and what follows, the id of the quoted post."],
  quoteAuthor: [value, "In the same, its author's name."],
});
