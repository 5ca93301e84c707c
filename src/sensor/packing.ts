// Observations as they pass from a worker to the owner. Only this process reads the form, so it may change freely.
import { isCached } from '../forum/blocks/reuse.js';
import type { Block, Content, Observation, View } from '../forum/observation.js';

/** An array costs half as much as an object to write and to parse as JSON. Most posts have nothing in `rest`. */
type PackedContent = readonly [text: string, md5: string, rest?: Partial<Content>];
type PackedBlock = readonly [
  /** Whether it takes the next number, by which later packets name it. */
  isKept: 0 | 1,
  post: string,
  author: string | null,
  authorId: string | null,
  parent: string | null,
  posted: string | null,
  first: boolean | null,
  content: PackedContent | null,
  rest?: Partial<Block>,
];
type PackedObservation = Exclude<Observation, View> | (Omit<View, 'blocks'> & { blocks: (PackedBlock | number)[] });

export interface PackedObservations {
  /** Both ends forget their blocks before this packet. */
  readonly fresh: boolean;
  readonly observations: readonly PackedObservation[];
}

const NO_ITEMS: readonly never[] = Object.freeze([]);
const NO_FIELDS = Object.freeze({});

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  for (const _ in value as object) return false;
  return true;
}

const IN_CONTENT = new Set<string>(['text', 'md5'] satisfies (keyof Content)[]);
const USUALLY_EMPTY = new Set<string>(['quotes', 'links', 'attachments', 'code', 'fields'] satisfies (keyof Content)[]);
const IN_BLOCK = new Set<string>([
  'post',
  'author',
  'authorId',
  'parent',
  'posted',
  'first',
  'content',
] satisfies (keyof Block)[]);

function packContent(content: Content): PackedContent {
  let rest: Record<string, unknown> | undefined;
  for (const key in content) {
    const value = content[key as keyof Content];
    if (!IN_CONTENT.has(key) && !(USUALLY_EMPTY.has(key) && isEmpty(value))) (rest ??= {})[key] = value;
  }
  return rest ? [content.text, content.md5, rest] : [content.text, content.md5];
}

function packBlock(block: Block, isKept: 0 | 1): PackedBlock {
  let rest: Record<string, unknown> | undefined;
  for (const key in block)
    if (!IN_BLOCK.has(key) && (key !== 'deleted' || block.deleted)) (rest ??= {})[key] = block[key as keyof Block];
  const { post, author, authorId = null, parent, posted, first } = block;
  const content = block.content && packContent(block.content);
  return rest
    ? [isKept, post, author, authorId, parent, posted, first, content, rest]
    : [isKept, post, author, authorId, parent, posted, first, content];
}

function unpackContent([text, md5, rest]: PackedContent): Content {
  const content = {
    text,
    md5,
    quotes: NO_ITEMS,
    links: NO_ITEMS,
    attachments: NO_ITEMS,
    code: NO_ITEMS,
    fields: NO_FIELDS,
  };
  return rest ? Object.assign(content, rest) : content;
}

function unpackBlock([, post, author, authorId, parent, posted, first, content, rest]: PackedBlock): Block {
  const block: { -readonly [Key in keyof Block]: Block[Key] } = {
    post,
    content: content && unpackContent(content),
    author,
    parent,
    posted,
    first,
    deleted: false,
  };
  if (authorId !== null) block.authorId = authorId;
  return rest ? Object.assign(block, rest) : block;
}

/**
 * Sends a block that is shown again and again only once, and by number after that, so that the owner too gets the same
 * object each time. The other end keeps the same table, so no result depends on what is remembered.
 */
export class Packer {
  private numbers = new WeakMap<Block, number>();
  private count = 0;
  private chars = 0;

  /** `maxChars` bounds the blocks that the other end keeps, by the length of their JSON. One packet may overshoot it. */
  constructor(private readonly maxChars: number) {}

  pack(observations: readonly Observation[]): PackedObservations {
    const fresh = this.chars > this.maxChars;
    if (fresh) {
      this.numbers = new WeakMap();
      this.count = this.chars = 0;
    }
    return {
      fresh,
      observations: observations.map((observation) =>
        observation.kind === 'view'
          ? { ...observation, blocks: observation.blocks.map((block) => this.packOrName(block)) }
          : observation,
      ),
    };
  }

  private packOrName(block: Block): PackedBlock | number {
    if (!isCached(block)) return packBlock(block, 0);
    const number = this.numbers.get(block);
    if (number !== undefined) return number;
    this.numbers.set(block, this.count++);
    this.chars += JSON.stringify(block).length;
    return packBlock(block, 1);
  }
}

export class Unpacker {
  private kept: Block[] = [];

  /** Works in place, on a packet that was just parsed. */
  unpack({ fresh, observations }: PackedObservations): Observation[] {
    if (fresh) this.kept = [];
    for (const observation of observations) {
      if (observation.kind !== 'view') continue;
      const blocks: (PackedBlock | number | Block)[] = observation.blocks;
      for (const [at, packed] of observation.blocks.entries()) blocks[at] = this.blockOf(packed);
    }
    // Each view's blocks have just been replaced.
    return observations as unknown as Observation[];
  }

  private blockOf(packed: PackedBlock | number): Block {
    const block = typeof packed === 'number' ? this.kept[packed] : unpackBlock(packed);
    if (block === undefined) throw new RangeError('a packet names a block that was never sent');
    if (typeof packed !== 'number' && packed[0] === 1) this.kept.push(block);
    return block;
  }
}
