/** Groups threads that are about one matter, by the words that they share and few others have. */
import { rounded } from './phrases.js';
import type { Candidate, Topic } from './results.js';
import { DAY } from './time.js';

/** A thread joins the group with whose members its mean cosine is highest, if that reaches this. */
const MIN_SIMILARITY = 0.2;
/** One shared word is too often chance. */
const MIN_SHARED_WORDS = 2;
const LABEL_WORDS = 4;
/** Rarity is judged as if there were this many more threads, so that among a handful a shared word still counts. */
const UNSEEN_THREADS = 20;
/** This many threads of other days halve a word's weight. */
const STOCK_THREADS = 3;

interface Group {
  members: Candidate[];
  /** For each word, the sum of its members' weights, and how many have it. */
  words: Map<string, { weight: number; members: number }>;
}

/**
 * TF-IDF weights, scaled to length 1. A matter has its time, whereas a stock phrase such as "for sale" turns up all the
 * while, so a word weighs the less, the more threads of other days have it.
 */
function vectorsOf(candidates: Candidate[]): Map<string, number>[] {
  const startsWith = new Map<string, number[]>();
  for (const { terms, started } of candidates) {
    const time = Date.parse(started);
    for (const [word] of terms) if (!startsWith.get(word)?.push(time)) startsWith.set(word, [time]);
  }
  return candidates.map(({ terms, started }) => {
    const time = Date.parse(started);
    const weights = terms.map(([word, weight]) => {
      const starts = startsWith.get(word)!;
      const others = starts.reduce((count, start) => count + Number(Math.abs(start - time) > DAY), 0);
      return (weight * Math.log((candidates.length + UNSEEN_THREADS) / starts.length)) / (1 + others / STOCK_THREADS);
    });
    const length = Math.hypot(...weights);
    return new Map(terms.map(([word], at) => [word, weights[at]! / length]));
  });
}

function closestGroup(vector: Map<string, number>, groupsWith: Map<string, Group[]>): Group | undefined {
  const matches = new Map<Group, { similarity: number; shared: number }>();
  for (const [word, weight] of vector) {
    for (const group of groupsWith.get(word) ?? []) {
      let match = matches.get(group);
      if (!match) matches.set(group, (match = { similarity: 0, shared: 0 }));
      match.similarity += (weight * group.words.get(word)!.weight) / group.members.length;
      match.shared += 1;
    }
  }
  const close = [...matches].filter(
    ([, { similarity, shared }]) => similarity >= MIN_SIMILARITY && shared >= MIN_SHARED_WORDS,
  );
  return close.sort((a, b) => b[1].similarity - a[1].similarity)[0]?.[0];
}

function topicOf({ members, words }: Group): Omit<Topic, 'timeline'> {
  const shared = [...words].filter(([, word]) => word.members > 1).sort((a, b) => b[1].weight - a[1].weight);
  return {
    id: `${members[0]!.host}/${members[0]!.thread}`,
    title: members.reduce((best, member) => (member.score > best.score ? member : best)).title,
    words: shared.slice(0, LABEL_WORDS).map(([word]) => word),
    score: rounded(members.reduce((total, { score }) => total + score, 0)),
    hosts: [...new Set(members.map(({ host }) => host))].sort(),
    threads: members.map(({ terms: _terms, ...thread }) => thread),
  };
}

/** Topics of two threads or more, the most active first. Candidates may come from several parts, in any order. */
export function groupTopics(candidates: Candidate[]): Omit<Topic, 'timeline'>[] {
  const key = ({ started, host, thread }: Candidate): string => `${started} ${host} ${thread}`;
  const ordered = candidates.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
  const groups = new Set<Group>();
  const groupsWith = new Map<string, Group[]>();
  vectorsOf(ordered).forEach((vector, at) => {
    const group: Group = closestGroup(vector, groupsWith) ?? { members: [], words: new Map() };
    groups.add(group);
    group.members.push(ordered[at]!);
    for (const [word, weight] of vector) {
      const known = group.words.get(word);
      group.words.set(word, { weight: weight + (known?.weight ?? 0), members: 1 + (known?.members ?? 0) });
      if (!known && !groupsWith.get(word)?.push(group)) groupsWith.set(word, [group]);
    }
  });
  return [...groups]
    .filter(({ members }) => members.length > 1)
    .map(topicOf)
    .sort((a, b) => b.score - a.score);
}
