import { HTTPParser } from 'http-parser-js';

const COLON = 58;
const parser = new HTTPParser(HTTPParser.REQUEST);

/** The headers of a message, by number. */
export interface Fields {
  /** The first header of this lower-case name from number `from` on, or -1. */
  find(name: string, from: number): number;
  value(number: number): string;
}

/** The lines of an HTTP/1.x head. Few are ever asked for, so only those are parsed. */
export class TextFields implements Fields {
  constructor(
    private readonly text: string,
    /** Where each line after the start line begins, and where the last one ends. */
    private readonly lines: readonly number[],
  ) {}

  find(name: string, from: number): number {
    const { text, lines } = this;
    const { length } = name;
    const initial = name.charCodeAt(0) | 0x20;
    for (let line = from; line < lines.length - 1; line++) {
      const start = lines[line]!;
      if ((text.charCodeAt(start) | 0x20) !== initial || start + length >= lines[line + 1]!) continue;
      if (text.charCodeAt(start + length) === COLON && text.slice(start, start + length).toLowerCase() === name)
        return line;
    }
    return -1;
  }

  /** Folded lines are joined, and a bare CR counts as a space, as RFC 9112 allows. */
  value(line: number): string {
    const { text, lines } = this;
    const field: string[] = [];
    do {
      const end = lines[line + 1]! - 1;
      const content = text.slice(lines[line], text[end - 1] === '\r' ? end - 1 : end);
      parser.parseHeader(content.includes('\r') ? content.replaceAll('\r', ' ') : content, field);
      line += 1;
    } while (line < lines.length - 1 && isFolded(text, lines[line]!));
    return field[1] ?? '';
  }
}

/** A line of blanks alone adds nothing, and would cost the parser's pattern quadratic time. */
function isFolded(text: string, start: number): boolean {
  let at = start;
  while (text[at] === ' ' || text[at] === '\t') at += 1;
  return at > start && text[at] !== '\r' && text[at] !== '\n';
}

/** Names and values in turn, as HTTP/2 gives them. */
export class ListedFields implements Fields {
  constructor(private readonly list: readonly string[]) {}

  find(name: string, from: number): number {
    for (let number = from; 2 * number < this.list.length; number++) if (this.list[2 * number] === name) return number;
    return -1;
  }

  value(number: number): string {
    return this.list[2 * number + 1]!;
  }
}
