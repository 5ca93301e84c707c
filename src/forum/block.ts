// One post as an observation carries it. A field that is left out is empty or unknown.

export type Field = string | number | boolean | null | readonly Field[] | { readonly [label: string]: Field };

export type Quote = {
  readonly post: string | null;
  readonly author: string | null;
  /** The quoted passage as it stands in the post's text, inner quotes included. */
  readonly text: string;
  /** The quotes directly inside this one. */
  readonly quotes?: readonly Quote[];
};

export interface Content {
  /** What a reader sees, as plain text. */
  readonly text: string;
  /** Of `text` in UTF-8, in hex. */
  readonly md5: string;
  /** The outermost quotes. */
  readonly quotes: readonly Quote[];
  readonly links: readonly { readonly href: string; readonly text: string }[];
  readonly attachments: readonly { readonly name: string; readonly href: string | null }[];
  /** Pictures and embeds, without smileys. */
  readonly media?: readonly { readonly href: string }[];
  /** A notice stood in place of a part that this reader may not see. The notice is not in the text. */
  readonly partial?: true;
  readonly code: readonly { readonly text: string }[];
  /** Whatever else the rule file labels. */
  readonly fields: { readonly [label: string]: Field };
}

/** One post as a page shows it. One that is shown often is the same object each time: see blocks/reuse.ts. */
export interface Block {
  readonly post: string;
  /** Its number in its thread. Where a page shows no ids, `post` is THREAD-NUMBER until another page gives the id. */
  readonly number?: number;
  /** Null when the page holds the text back, as it may for a deleted post. */
  readonly content: Content | null;
  readonly author: string | null;
  /** The forum's id for the author, which outlives a change of name. */
  readonly authorId?: string;
  /** Who made the last edit, where the page's edit notice names them. */
  readonly editor?: string;
  /** Who deleted it, where the page's deletion notice names them. */
  readonly deleter?: string;
  /** The post that it quotes or answers, which may be the opening one. */
  readonly parent: string | null;
  /** The post's own date as the page tells it, in ISO 8601. */
  readonly posted: string | null;
  /** Whether it opens its thread; null when the page does not tell. */
  readonly first: boolean | null;
  readonly deleted: boolean;
}
