import { STATUS_CODES } from 'node:http';
import { gzipSync } from 'node:zlib';

/** A list repeats the header, and undefined leaves it out. */
export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface Request {
  /** GET, or POST when there is a body. */
  method?: string;
  target: string;
  /** `forum.example` unless given. */
  host?: string;
  headers?: Headers;
  body?: Buffer | string;
}

export interface Response {
  status?: number;
  headers?: Headers;
  body?: Buffer | string;
  gzip?: boolean;
  /** Sends the body in chunks of this size, with no Content-Length. */
  chunkBytes?: number;
}

export type Fields = Readonly<Record<string, string>>;

function head(firstLine: string, headers: Headers): Buffer {
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `${name}: ${value}`),
  );
  return Buffer.from([firstLine, ...lines, '', ''].join('\r\n'), 'latin1');
}

const bytesOf = (body: Buffer | string): Buffer => (typeof body === 'string' ? Buffer.from(body) : body);

export function requestBytes({ method, target, host = 'forum.example', headers, body }: Request): Buffer {
  const content = bytesOf(body ?? '');
  const length = body === undefined ? undefined : String(content.length);
  const line = `${method ?? (body === undefined ? 'GET' : 'POST')} ${target} HTTP/1.1`;
  return Buffer.concat([head(line, { Host: host, ...headers, 'Content-Length': length }), content]);
}

function chunked(content: Buffer, size: number): Buffer[] {
  const parts: Buffer[] = [];
  for (let at = 0; at < content.length; at += size) {
    const chunk = content.subarray(at, at + size);
    parts.push(Buffer.from(`${chunk.length.toString(16)}\r\n`), chunk, Buffer.from('\r\n'));
  }
  return [...parts, Buffer.from('0\r\n\r\n')];
}

export function responseBytes({ status = 200, headers, body = '', gzip, chunkBytes }: Response): Buffer {
  const content = gzip ? gzipSync(body) : bytesOf(body);
  const framing = chunkBytes ? { 'Transfer-Encoding': 'chunked' } : { 'Content-Length': String(content.length) };
  return Buffer.concat([
    head(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, {
      ...headers,
      ...(gzip && { 'Content-Encoding': 'gzip' }),
      ...framing,
    }),
    ...(chunkBytes ? chunked(content, chunkBytes) : [content]),
  ]);
}

type Form = Required<Pick<Request, 'headers' | 'body'>>;

/** To spread into a request: `{ target, ...urlencoded({ message: 'Hello' }) }`. */
export function urlencoded(fields: Fields): Form {
  return {
    headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
    body: new URLSearchParams(fields).toString(),
  };
}

export function multipart(fields: Fields): Form {
  const boundary = '----FormBoundary7d93b1c04e5a';
  const parts = Object.entries(fields).map(
    ([name, value]) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
  );
  return {
    headers: { 'Content-Type': `multipart/form-data; boundary=${boundary}` },
    body: `${parts.join('')}--${boundary}--\r\n`,
  };
}

/** For a request or a response. */
export function json(value: unknown): Form {
  return { headers: { 'Content-Type': 'application/json; charset=utf-8' }, body: JSON.stringify(value) };
}
