// What marks a picture, a player or a smiley on any forum.

/** Attributes that hold a medium's address, best first. A lazy-loaded picture has a placeholder in `src`. */
export const MEDIA_ATTRIBUTES = ['data-url', 'data-src', 'data-original', 'data-lazy-src', 'file', 'src', 'data'];

export const SMILEYS =
  'img:is([class*=smil i], [class*=emoji i], [class*=emoticon i], [smilieid], [data-emoticon], ' +
  '[src*="/smilies/"], [src*="/smileys/" i], [src*="/smiley/"], [src*="/emoticons/"], [src*="/emoji/"])';

/** Whether a smiley's `alt` is the character that the picture draws, and not a name such as "Smile". */
export const isEmoji = (alt: string): boolean =>
  /^[\p{Emoji}\p{Emoji_Component}]+$/u.test(alt) && /[^\p{ASCII}]/u.test(alt);

/** Video sites whose player has another address than the one that an author pastes. */
const PLAYERS = [
  {
    name: 'youtube',
    page: 'https://www.youtube.com/watch?v=',
    address:
      /^(?:https?:)?\/\/(?:www\.|m\.)?(?:youtu\.be\/|youtube(?:-nocookie)?\.com\/(?:embed\/|v\/|shorts\/|watch\?(?:[^#&]*&)*?v=))([\w-]{11})(?![\w-])/,
  },
  {
    name: 'vimeo',
    page: 'https://vimeo.com/',
    address: /^(?:https?:)?\/\/(?:www\.|player\.)?vimeo\.com\/(?:video\/)?(\d+)/,
  },
  {
    name: 'dailymotion',
    page: 'https://www.dailymotion.com/video/',
    address: /^(?:https?:)?\/\/(?:www\.)?dailymotion\.com\/(?:embed\/)?video\/([a-z\d]+)/,
  },
];

/** Gives a video one address, whether a form or a page names it. Any other address stays as it is. */
export function canonicalMedia(href: string): string {
  for (const { page, address } of PLAYERS) {
    const id = address.exec(href)?.[1];
    if (id) return page + id;
  }
  return href;
}

/** The address that a tag such as `[youtube]ID[/youtube]` stands for. `written` may be an address already. */
export function playerAddress(site: string, written: string): string {
  const player = /^[\w-]+$/.test(written) ? PLAYERS.find(({ name }) => name === site.toLowerCase()) : undefined;
  return player ? player.page + written : written;
}
