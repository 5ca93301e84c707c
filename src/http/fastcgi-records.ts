import type { Packet } from '../net/packet.js';

export const BEGIN_REQUEST = 1;
export const ABORT_REQUEST = 2;
export const END_REQUEST = 3;
export const PARAMS = 4;
export const STDIN = 5;
export const STDOUT = 6;
const STDERR = 7;
const DATA = 8;
const GET_VALUES = 9;
const GET_VALUES_RESULT = 10;
const UNKNOWN_TYPE = 11;

const RECORD_HEADER_BYTES = 8;
const VERSION = 0;
const TYPE = 1;
const REQUEST_ID = 2;
const CONTENT_LENGTH = 4;
const PADDING_LENGTH = 6;
const RESERVED = 7;

/** The web server is FastCGI's client, and the application its server. */
type Sender = 'client' | 'server';

/** Who sends a record with this header; null if these eight bytes are no header. */
function senderOf(bytes: Buffer, at: number): Sender | null {
  if (bytes[at + VERSION] !== 1 || bytes[at + RESERVED] !== 0) return null;
  const isManagement = bytes.readUInt16BE(at + REQUEST_ID) === 0;
  const length = bytes.readUInt16BE(at + CONTENT_LENGTH);
  const type = bytes[at + TYPE];
  if (isManagement) {
    return type === GET_VALUES ? 'client' : type === GET_VALUES_RESULT || type === UNKNOWN_TYPE ? 'server' : null;
  }
  if (type === BEGIN_REQUEST) return length === 8 ? 'client' : null;
  if (type === END_REQUEST) return length === 8 ? 'server' : null;
  if (type === ABORT_REQUEST || type === PARAMS || type === STDIN || type === DATA) return 'client';
  return type === STDOUT || type === STDERR ? 'server' : null;
}

/**
 * Who sends these bytes, if they show a connection to be FastCGI; else null. Any binary protocol may look like some
 * record header, so one counts only if it opens a conversation or has the id 1, which web servers nearly always use.
 */
export function fastCgiSender(bytes: Buffer, at: number, end: number): Sender | null {
  if (bytes[at + VERSION] !== 1 || at + RECORD_HEADER_BYTES > end) return null;
  const type = bytes[at + TYPE];
  const isTelling = type === BEGIN_REQUEST || type === GET_VALUES || bytes.readUInt16BE(at + REQUEST_ID) === 1;
  return isTelling ? senderOf(bytes, at) : null;
}

export interface RecordHandler {
  beginRecord(record: RecordParser): void;
  content(record: RecordParser, bytes: Buffer, start: number, end: number): void;
  /** Comes after the last byte of content, before any padding. */
  endRecord(record: RecordParser): void;
  /** Bytes that are no record were stepped over. */
  junk(record: RecordParser): void;
}

/** Cuts one direction into records (FastCGI specification, section 3.3), and holds no more than a record's header. */
export class RecordParser {
  type = 0;
  id = 0;
  length = 0;
  /** Where and when the record began. */
  seq = 0;
  ack = 0;
  time = 0;
  private readonly header = Buffer.allocUnsafe(RECORD_HEADER_BYTES);
  private headerBytes = 0;
  private contentLeft = 0;
  private paddingLeft = 0;

  constructor(
    private readonly handler: RecordHandler,
    private readonly sender: Sender,
    /** False while the place of the next record is unknown. It is then looked for at the start of each segment. */
    public inSync: boolean,
  ) {}

  read(packet: Packet): void {
    const { bytes, end } = packet;
    const base = packet.seq - packet.at;
    // The other side has spoken since, so the bytes that were held are the tail of something else.
    if (!this.inSync && packet.ack !== this.ack) this.headerBytes = 0;
    for (let { at } = packet; at < end;) {
      if (this.contentLeft > 0) {
        const length = Math.min(this.contentLeft, end - at);
        this.handler.content(this, bytes, at, at + length);
        at += length;
        this.consume(length);
      } else if (this.paddingLeft > 0) {
        const length = Math.min(this.paddingLeft, end - at);
        this.paddingLeft -= length;
        at += length;
      } else {
        if (this.headerBytes === 0) {
          this.seq = (base + at) | 0;
          this.ack = packet.ack;
          this.time = packet.time;
        }
        this.header[this.headerBytes++] = bytes[at++]!;
        const isJunk = this.header[VERSION] !== 1 || (this.headerBytes === RECORD_HEADER_BYTES && !this.beginRecord());
        if (isJunk) {
          this.handler.junk(this);
          return this.loseSync();
        }
      }
    }
  }

  /** Whether the next byte belongs to a record's content. */
  get isInContent(): boolean {
    return this.contentLeft > 0;
  }

  /** Whether so many lost bytes lie within the present record. */
  canSkip(length: number): boolean {
    return length <= this.contentLeft + this.paddingLeft;
  }

  skip(length: number): void {
    const content = Math.min(length, this.contentLeft);
    this.paddingLeft -= length - content;
    if (content > 0) this.consume(content);
  }

  loseSync(): void {
    this.inSync = false;
    this.headerBytes = this.contentLeft = this.paddingLeft = 0;
  }

  private beginRecord(): boolean {
    const { header } = this;
    this.headerBytes = 0;
    if (senderOf(header, 0) !== this.sender) return false;
    this.inSync = true;
    this.type = header[TYPE]!;
    this.id = header.readUInt16BE(REQUEST_ID);
    this.length = this.contentLeft = header.readUInt16BE(CONTENT_LENGTH);
    this.paddingLeft = header[PADDING_LENGTH]!;
    this.handler.beginRecord(this);
    this.consume(0);
    return true;
  }

  private consume(length: number): void {
    this.contentLeft -= length;
    if (this.contentLeft === 0) this.handler.endRecord(this);
  }
}
