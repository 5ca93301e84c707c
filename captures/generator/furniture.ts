import type { Random } from './random.js';

const WORDS = `account archive badge board bookmark calendar contact digest draft event feed filter friend gallery guide
help history inbox index language latest map market member mention notice option photo poll popular privacy profile rank
recent review rule setting shortcut staff statistic subscription tag team theme tool unread upload wiki`.split(/\s+/);

/** Menus and lists of about this size, which compress about as well as a real theme's. */
export function furniture(bytes: number, random: Random): string {
  const entry = (): string => {
    const [first, second] = [random.pick(WORDS), random.pick(WORDS)];
    return `\t\t<li class="menu-entry entry-${first}" data-key="${random.hex(6)}">
\t\t\t<a href="./${first}.php?section=${second}&amp;item=${random.int(1, 9999)}" title="Open the ${first} ${second}" role="menuitem">
\t\t\t\t<i class="glyph glyph-${second}" aria-hidden="true"></i><span>${first} ${second}</span>
\t\t\t</a>
\t\t</li>\n`;
  };
  let markup = '';
  while (markup.length < bytes) {
    const entries = Array.from({ length: random.int(3, 8) }, entry).join('');
    markup += `<div class="menu menu-${random.pick(WORDS)}">\n\t<ul role="menu">\n${entries}\t</ul>\n</div>\n`;
  }
  return markup;
}
