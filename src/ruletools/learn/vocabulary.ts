import { Json } from '../../markup/json-path.js';
import { asRegion } from '../../rules/pick.js';
import { descendants } from '../../markup/selector.js';
import { Address } from '../../rules/url-shape.js';
import { leavesOf } from './picks.js';
import { RETURNING } from './hints.js';
import type { RequestField, ParsedExchange } from './traffic.js';
import { treeOf } from './tree.js';
import { share, wordsOf } from './words.js';

/** A value such as `reply` or `do_edit2`, which a programmer wrote. */
const KEYWORD = /^(?:[a-z]{1,24}(?:[A-Z][a-z]+){0,3}(?:[_.-][a-z]+){0,4}|[A-Z][a-z]+(?:[A-Z][a-z]+)*)\d?$/;
const isHash = (text: string): boolean => /^[a-f\d]{6,}$/.test(text) || /\d[a-z]+\d|[a-z]\d{2,}[a-z]/i.test(text);
export const isToken = (text: string): boolean =>
  /^[\w+/=-]{8,}$/.test(text) && /[a-z]/i.test(text) && (isHash(text) || /(?:[a-z][A-Z]+){3}/.test(text));

const TYPED_INPUTS = new Set(['text', 'password', 'email', 'search']);

/** Tells the forum's own words, which a rule file may hold, from what people typed or were given as secrets. */
export class Vocabulary {
  /** The values that links, forms and requests have for each parameter. */
  private readonly offered = new Map<string, Set<string>>();
  private readonly typedFields = new Set<string>();
  private readonly incidental = new Set<string>();
  private readonly secrets = new Set<string>();
  /** What people typed beside a password. */
  readonly loginNames = new Set<string>();
  private readonly titles = new Set<string>();
  private readonly titleWords: string[];

  constructor(all: readonly ParsedExchange[]) {
    const passwordFields = new Set<string>();
    for (const recorded of all) {
      this.offer(recorded.address.pairs);
      if (recorded.body instanceof Json) {
        for (const { path, value } of leavesOf(recorded.body.value)) if (/title|slug/i.test(path)) this.addTitle(value);
      } else this.readPage(recorded, passwordFields);
    }
    for (const { fields, exchange } of all) {
      const isPassword = ({ name }: RequestField): boolean => passwordFields.has(name) || /passw|pwd/i.test(name);
      const isLogin = fields.some(isPassword);
      for (const field of fields) {
        const isName =
          isLogin && !isPassword(field) && (this.typedFields.has(field.name) || /user|name/i.test(field.name));
        if (isName) this.loginNames.add(field.value.toLowerCase());
        if (isName || isPassword(field)) this.hide(field.value);
        if (field.source === 'form' && /\s/.test(field.value) && field.value.length < 200) this.addTitle(field.value);
      }
      for (const cookie of exchange.request.header('cookie')?.split(';') ?? [])
        if (/=.{8}/.test(cookie)) this.hide(cookie.slice(cookie.indexOf('=') + 1));
    }
    this.titleWords = [...new Set([...this.titles].flatMap((title) => title.split(' ')))];
  }

  private offer(pairs: readonly string[]): void {
    for (let at = 0; at < pairs.length; at += 2)
      this.offered.set(pairs[at]!, (this.offered.get(pairs[at]!) ?? new Set<string>()).add(pairs[at + 1]!));
  }

  private addTitle(text: string): void {
    for (const piece of text.split(/ [-|–—•·»/] |: /)) this.titles.add(wordsOf(piece).join(' '));
  }

  private readPage({ body }: ParsedExchange, passwordFields: Set<string>): void {
    for (const element of descendants(treeOf(asRegion(body)))) {
      const tag = element.rawTagName;
      const { href, action, name, value = '', type = tag === 'input' ? 'text' : '' } = element.attributes;
      if (tag === 'title' || tag === 'h1') this.addTitle(element.text);
      if (href ?? action) this.offer(new Address(href ?? action!).pairs);
      if (name === undefined) continue;
      if (type === 'password') passwordFields.add(name);
      if (tag === 'textarea' || TYPED_INPUTS.has(type)) this.typedFields.add(name);
      else if (type === 'hidden' || type === 'radio') this.offer([name, value]);
    }
  }

  /** Keeps a password, a member's name or the like out of the rule file. */
  hide(text: string): void {
    if (text.length >= 3) this.secrets.add(text.toLowerCase());
  }

  /** Whether a selector, pattern or shape is free of hidden words. */
  readonly isPrintable = (value: unknown): boolean => {
    const text = JSON.stringify(value, (_key, part: unknown) => (isRecord(part) ? Object.values(part) : part));
    const pieces =
      text
        .toLowerCase()
        .replace(/\\\\[a-z]/g, ' ')
        .match(/[\w-]+/g) ?? [];
    return !pieces.some((piece) => [piece, ...piece.split(/[-_]/)].some((word) => this.secrets.has(word)));
  };

  /** Some engines give their token's field a random name. */
  isFieldName(name: string): boolean {
    return (
      /^[a-z_][\w.[\]*/-]{0,60}$/i.test(name) && !isHash(name) && !/[\da-f]{12}/.test(name) && this.isPrintable(name)
    );
  }

  /** Notes a parameter whose value has no bearing on what a request does. */
  markIncidental(name: string): void {
    this.incidental.add(name);
  }

  isIncidental(name: string): boolean {
    return this.incidental.has(name) || RETURNING.test(name);
  }

  /** Whether a field holds one of the forum's own words. */
  isKeyword({ name, value }: RequestField): boolean {
    const isOffered = this.offered.get(name)?.has(value) === true && !this.typedFields.has(name);
    return (
      isOffered &&
      !this.isIncidental(name) &&
      KEYWORD.test(value) &&
      !isHash(value) &&
      this.isFieldName(name) &&
      this.isPrintable(value)
    );
  }

  /** Whether a field chooses what the script does, as `action=reply` does. */
  isSwitch(field: RequestField): boolean {
    const choices = [...(this.offered.get(field.name) ?? [])].filter((value) => KEYWORD.test(value));
    return choices.length > 1 && this.isKeyword(field);
  }

  /** Whether a part of a path is made of a title. */
  isSlug(text: string): boolean {
    const words = wordsOf(text);
    const letters = words.filter((word) => !/^\d+$/.test(word));
    if (text.includes('%') || letters.length > 3) return true;
    return letters.length > 1
      ? share(letters, this.titleWords) > 0.6
      : letters.length > 0 && this.titles.has(words.join(' '));
  }
}

const isRecord = (value: unknown): value is object => typeof value === 'object' && value !== null;
