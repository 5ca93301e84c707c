import { decodeHTML } from 'entities/decode';
import { memoize } from '../../core/memoize.js';

/** `words` folds white space. `code` keeps spaces and has its line breaks as tags. `pre` keeps all. */
export type Spacing = 'words' | 'code' | 'pre';

const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const AMPERSAND = 0x26;
const SEMICOLON = 0x3b;
/** A no-break space is these two bytes in UTF-8. */
const [NBSP_LEAD, NBSP_TRAIL] = [0xc2, 0xa0];

const byteSet = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const NEEDS_CARE = byteSet(/[ \t\r\n\f&\xc2]/);
const IN_REFERENCE = byteSet(/[#a-z\d]/i);

const decodeReference = memoize((written) => Buffer.from(new TextEncoder().encode(decodeHTML(written)).buffer));

const KEPT_BYTES = 64 * 1024;

/** Lays out plain text as a browser would, from UTF-8 to UTF-8, in one buffer that serves post after post. */
export class TextWriter {
  /** The bytes written so far. It also marks a place to come back to. */
  length = 0;
  private bytes = Buffer.allocUnsafeSlow(KEPT_BYTES);
  private atLineStart = true;
  private atBlockEdge = false;
  private spaceOwed = false;

  reset(): void {
    if (this.bytes.length > KEPT_BYTES) this.bytes = Buffer.allocUnsafeSlow(KEPT_BYTES);
    this.length = 0;
    this.atLineStart = true;
    this.atBlockEdge = this.spaceOwed = false;
  }

  /** Adds a run of HTML text, with its character references decoded. */
  html(source: Buffer, start: number, end: number, spacing: Spacing): void {
    for (let at = start; (at = this.copy(source, at, end, spacing, AMPERSAND)) < end;) {
      const from = at++;
      while (at < end && IN_REFERENCE[source[at]!] === 1) at++;
      if (at < end && source[at] === SEMICOLON) at++;
      const decoded = decodeReference(source.toString('latin1', from, at));
      this.copy(decoded, 0, decoded.length, spacing, -1);
    }
  }

  words(text: string): void {
    const source = Buffer.from(text);
    this.copy(source, 0, source.length, 'words', -1);
  }

  space(): void {
    this.spaceOwed = true;
  }

  /** Forums differ, even between their layouts, in whether a break follows a block. So that one is not counted. */
  lineBreak(): void {
    if (!this.atBlockEdge) this.reserve(1)[this.length++] = LINE_FEED;
    this.atLineStart = true;
    this.atBlockEdge = false;
  }

  endLine(): void {
    if (!this.atLineStart) this.lineBreak();
    this.atBlockEdge = true;
  }

  /** Takes back what was written since a mark, but for the space that came before it. */
  truncate(mark: number): void {
    if (mark >= this.length) return;
    this.spaceOwed = this.bytes[mark] === SPACE;
    this.length = mark;
    this.atLineStart = this.atBlockEdge = mark === 0 || this.bytes[mark - 1] === LINE_FEED;
  }

  since(mark: number): string {
    const text = this.bytes.toString('utf8', mark, this.length);
    return (text.includes('\n\n\n') ? text.replace(/\n{3,}/g, '\n\n') : text).trim();
  }

  private reserve(more: number): Buffer {
    if (this.length + more > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (this.length + more));
      this.bytes.copy(larger, 0, 0, this.length);
      this.bytes = larger;
    }
    return this.bytes;
  }

  /** Copies up to the byte `stop`, and gives its position, or `end` if there is none. */
  private copy(source: Buffer, start: number, end: number, spacing: Spacing, stop: number): number {
    const bytes = this.reserve(end - start + 1);
    let { length, spaceOwed, atLineStart } = this;
    let at = start;
    for (; at < end; at++) {
      let byte = source[at]!;
      if (NEEDS_CARE[byte] === 1) {
        if (byte === stop) break;
        if (byte === NBSP_LEAD && source[at + 1] === NBSP_TRAIL) {
          byte = SPACE;
          at++;
        }
        if (byte <= SPACE && spacing === 'words') {
          spaceOwed = true;
          continue;
        }
        if (byte === RETURN || byte === LINE_FEED) {
          if (spacing === 'code' || (byte === RETURN && source[at + 1] === LINE_FEED)) continue;
          byte = LINE_FEED;
        }
      }
      if (spaceOwed && !atLineStart) bytes[length++] = SPACE;
      bytes[length++] = byte;
      spaceOwed = false;
      atLineStart = byte === LINE_FEED;
    }
    if (length > this.length) this.atBlockEdge = false;
    this.length = length;
    this.spaceOwed = spaceOwed;
    this.atLineStart = atLineStart;
    return at;
  }
}
