/** A stranger's link as a whole http(s) address, or null when it is anything else. Browsers import this. */
export function webAddress(href: string, base?: string | null): string | null {
  const absoluteBase = base?.replace(/^\/\//, 'https://');
  const candidate = href.replace(/^\/\//, 'https://');
  if (!URL.canParse(candidate, absoluteBase)) return null;
  const url = new URL(candidate, absoluteBase);
  return url.protocol === 'https:' || url.protocol === 'http:' ? url.href : null;
}
