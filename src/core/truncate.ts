import stringWidth from 'string-width';

/** A line cut to at most `width` columns of a terminal. */
export function truncated(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let used = 0;
  const kept = Array.from(text.slice(0, 4 * width)).filter((char) => (used += stringWidth(char)) < width);
  return `${kept.join('')}…`;
}
