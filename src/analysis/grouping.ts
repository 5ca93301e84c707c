/** Groups threads that are about one matter, by the words that they share and few others have. */
import { DAY } from '../core/time.js';
import { rounded } from './phrases.js';
import type { TopicCandidate, Topic } from './results.js';

/** A thread joins the group with whose members its mean cosine is highest, if that reaches this. */
const MIN_SIMILARITY = 0.2;
/** One shared word is too often chance. */
const MIN_SHARED_WORDS = 2;
const LABEL_WORDS = 4;
/** Rarity is judged as if there were this many more threads, so that among a handful a shared word still counts. */
const UNSEEN_THREADS = 20;
/** This many threads of other days halve a word's weight. */
const STOCK_THREADS = 3;
/** A word that weighs less in a thread could add next to nothing to a cosine, and is left out. */
const MIN_WEIGHT = 0.03;

/** A word in a group: the sum of its members' weights, and how many have it. */
interface Shared {
  text: string;
  weight: number;
  members: number;
}

interface Group {
  members: TopicCandidate[];
  words: Shared[];
}

interface Word {
  text: string;
  /** Of the threads that have it. */
  starts: number[];
  groups: Map<Group, Shared>;
}

interface Term {
  word: Word;
  weight: number;
}

/**
 * TF-IDF weights, scaled to length 1. A matter has its time, whereas a stock phrase such as "for sale" turns up all the
 * while, so a word weighs the less, the more threads of other days have it.
 */
function vectorsOf(candidates: TopicCandidate[]): Term[][] {
  const times = candidates.map(({ started }) => Date.parse(started));
  const words = new Map<string, Word>();
  const uses = candidates.map(({ terms }, at) =>
    terms.map((term) => {
      let word = words.get(term[0]);
      if (!word) words.set(term[0], (word = { text: term[0], starts: [], groups: new Map() }));
      word.starts.push(times[at]!);
      return { word, weight: term[1] };
    }),
  );
  return uses.map((terms, at) => {
    for (const term of terms) {
      const { starts } = term.word;
      const others = starts.reduce((count, start) => count + Number(Math.abs(start - times[at]!) > DAY), 0);
      term.weight *= Math.log((candidates.length + UNSEEN_THREADS) / starts.length) / (1 + others / STOCK_THREADS);
    }
    const length = Math.hypot(...terms.map(({ weight }) => weight));
    for (const term of terms) term.weight /= length;
    return terms.filter(({ word, weight }) => word.starts.length > 1 && weight >= MIN_WEIGHT);
  });
}

function closestGroup(vector: Term[]): Group | undefined {
  const matches = new Map<Group, { similarity: number; shared: number }>();
  for (const { word, weight } of vector) {
    word.groups.forEach((inGroup, group) => {
      let match = matches.get(group);
      if (!match) matches.set(group, (match = { similarity: 0, shared: 0 }));
      match.similarity += (weight * inGroup.weight) / group.members.length;
      match.shared += 1;
    });
  }
  let closest: Group | undefined;
  let best = MIN_SIMILARITY;
  matches.forEach(({ similarity, shared }, group) => {
    if (similarity >= best && shared >= MIN_SHARED_WORDS) [closest, best] = [group, similarity];
  });
  return closest;
}

function topicOf({ members, words }: Group): Omit<Topic, 'timeline'> {
  const shared = words.filter((word) => word.members > 1).sort((a, b) => b.weight - a.weight);
  return {
    id: `${members[0]!.host}/${members[0]!.thread}`,
    title: members.reduce((best, member) => (member.score > best.score ? member : best)).title,
    words: shared.slice(0, LABEL_WORDS).map(({ text }) => text),
    score: rounded(members.reduce((total, { score }) => total + score, 0)),
    hosts: [...new Set(members.map(({ host }) => host))].sort(),
    threads: members.map(({ terms: _terms, ...thread }) => thread),
  };
}

/** Topics of two threads or more, the most active first. Candidates may come from several parts, in any order. */
export function groupTopics(candidates: TopicCandidate[]): Omit<Topic, 'timeline'>[] {
  const key = ({ started, host, thread }: TopicCandidate): string => `${started} ${host} ${thread}`;
  const ordered = candidates.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
  const groups = new Set<Group>();
  vectorsOf(ordered).forEach((vector, at) => {
    const group: Group = closestGroup(vector) ?? { members: [], words: [] };
    groups.add(group);
    group.members.push(ordered[at]!);
    for (const { word, weight } of vector) {
      const shared = word.groups.get(group) ?? { text: word.text, weight: 0, members: 0 };
      if (shared.members === 0) group.words.push(shared);
      word.groups.set(group, shared);
      shared.weight += weight;
      shared.members += 1;
    }
  });
  return [...groups]
    .filter(({ members }) => members.length > 1)
    .map(topicOf)
    .sort((a, b) => b.score - a.score);
}
