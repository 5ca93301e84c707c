export const [BEGIN, ABORT, END, PARAMS, STDIN, STDOUT, STDERR] = [1, 2, 3, 4, 5, 6, 7];

export function record(type: number, id: number, content: Buffer | string = '', padding = 0) {
  const bytes = Buffer.from(content);
  const header = Buffer.from([1, type, id >> 8, id & 255, bytes.length >> 8, bytes.length & 255, padding, 0]);
  return Buffer.concat([header, bytes, Buffer.alloc(padding)]);
}

export interface Cutting {
  id?: number;
  recordBytes?: number;
  padding?: number;
}

/** One stream's records, and the empty one that ends it. */
export function stream(
  type: number,
  content: Buffer | string,
  { id = 1, recordBytes = 8192, padding = 0 }: Cutting = {},
) {
  const bytes = Buffer.from(content);
  const records: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += recordBytes) {
    records.push(record(type, id, bytes.subarray(at, at + recordBytes), padding));
  }
  return [...records, record(type, id)];
}

export function pairs(variables: Record<string, string>) {
  const length = ({ length: n }: string) => Buffer.from(n < 128 ? [n] : [0x80, n >> 16, (n >> 8) & 255, n & 255]);
  return Buffer.concat(
    Object.entries(variables).flatMap(([name, value]) => [length(name), length(value), Buffer.from(name + value)]),
  );
}

export const begin = (id = 1, role = 1) => record(BEGIN, id, Buffer.from([0, role, 1, 0, 0, 0, 0, 0]));
export const end = (id = 1) => record(END, id, Buffer.alloc(8));

/** A request as nginx passes it on. */
export function call(target: string, variables: Record<string, string> = {}, body = '', cutting: Cutting = {}) {
  const all = {
    REQUEST_METHOD: body === '' ? 'GET' : 'POST',
    CONTENT_LENGTH: body === '' ? '' : String(body.length),
    REQUEST_URI: target,
    REQUEST_SCHEME: 'https',
    REMOTE_ADDR: '203.0.113.9',
    HTTP_HOST: 'forum.example',
    ...variables,
  };
  return Buffer.concat([begin(cutting.id), ...stream(PARAMS, pairs(all), cutting), ...stream(STDIN, body, cutting)]);
}

export const output = (body: string, head = 'Content-Type: text/html', cutting: Cutting = {}) =>
  Buffer.concat([...stream(STDOUT, `${head}\r\n\r\n${body}`, cutting), end(cutting.id)]);
