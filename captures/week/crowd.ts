import { DAY, HOUR, MINUTE } from '#src/core/time.js';
import { CRAWLER, type Forum, type Post, type Thread } from '../generator/forum.js';
import type { Random } from '../generator/random.js';
import { CHINESE_MEMBERS, compose, MEMBERS, type Matter } from './words.js';

/** The networks that readers come from, as the config file names them. */
export const ZONES = {
  europe: ['10.16.0.0/12'],
  americas: ['10.32.0.0/12'],
  asia: ['10.48.0.0/12'],
  mobile: ['100.64.0.0/10'],
};

const MOST_APPEAL = 12;
const NETWORKS = ['10.16', '10.17', '10.18', '10.32', '10.33', '10.48', '100.64', '100.65'];
const REFERRERS = ['search.example', 'search.example', 'search.example', 'social.example', 'wiki.example'];

/** Activity in each hour of the day, against the mean. */
const RHYTHM = [4, 3, 2, 2, 2, 3, 6, 9, 11, 11, 11, 12, 14, 13, 12, 12, 13, 14, 16, 17, 17, 15, 11, 7];

function rhythm(time: number): number {
  const hour = (time % DAY) / HOUR;
  const [now, next] = [RHYTHM[Math.floor(hour)]!, RHYTHM[Math.ceil(hour) % 24]!];
  return (now + (next - now) * (hour % 1)) / 10;
}

interface Talk {
  readonly thread: Thread;
  readonly about: Matter;
  readonly appeal: number;
}

/** Runs `act` when the week reaches `time`. */
export type Schedule = (time: number, act: () => void) => void;

/** The ordinary life of one forum. */
export class Crowd {
  private readonly talks: Talk[] = [];

  constructor(
    readonly forum: Forum,
    private readonly matters: readonly Matter[],
    private readonly random: Random,
    private readonly schedule: Schedule,
  ) {}

  /** Threads that were there before the sensor was. */
  settle(threads: number): void {
    const now = this.forum.time;
    this.forum.unseen(() => {
      for (let left = threads; left > 0; left--) {
        this.forum.time = now - left * 2 * HOUR;
        const talk = this.start();
        for (let replies = this.random.int(1, 5); replies > 0; replies--) this.answer(talk);
      }
    });
  }

  live(from: number, to: number, viewsPerDay: number): void {
    const often = (share: number, act: () => void, shape = rhythm): void =>
      this.repeat(from, to, (viewsPerDay * share) / 24, (time) => shape(time) / 2, act);
    often(2, () => this.read(this.choose().thread));
    often(0.012, () => this.start());
    often(0.09, () => this.answer(this.choose()));
    often(0.008, () => this.amend(this.choose()));
    often(0.0012, () => this.spam(this.choose().thread));
    const crawl = (): void =>
      this.forum.view(this.random.pick(this.talks).thread, { client: '192.0.2.66', userAgent: CRAWLER });
    often(0.2, crawl, () => 1);
  }

  /** Schedules `act` at random times: `perHour`, thinned by `share`, which is at most 1. */
  repeat(from: number, to: number, perHour: number, share: (time: number) => number, act: () => void): void {
    const gap = (): number => this.random.exponential(HOUR / perHour);
    for (let time = from + gap(); time < to; time += gap()) if (this.random.chance(share(time))) this.at(time, act);
  }

  at(time: number, act: () => void): void {
    this.schedule(time, () => {
      this.forum.time = Math.max(this.forum.time, time);
      act();
    });
  }

  read(thread: Thread, from?: string): void {
    const { random, forum } = this;
    const site = from ?? (random.chance(0.55) ? forum.host : random.chance(0.6) ? random.pick(REFERRERS) : undefined);
    const shown = thread.posts.filter((post) => !post.deleted);
    forum.view(random.chance(0.75) ? thread : shown.at(-1)!, {
      client: `${random.pick(NETWORKS)}.${random.int(0, from ? 40 : 2)}.${random.int(1, 254)}`,
      referrer: site && `https://${site}/`,
    });
  }

  member(chinese = false): string {
    return chinese ? this.random.pick(CHINESE_MEMBERS) : MEMBERS[Math.floor(this.random.next() ** 2 * MEMBERS.length)]!;
  }

  /** Interest in a thread fades over about a day, but never ends. */
  private choose(): Talk {
    for (;;) {
      const talk = this.random.pick(this.talks);
      const age = 1 + (this.forum.time - talk.thread.posts[0]!.posted) / (14 * HOUR);
      if (this.random.chance(talk.appeal / (MOST_APPEAL * age * Math.sqrt(age)))) return talk;
    }
  }

  private start(): Talk {
    const matter = this.random.pick(this.matters);
    const about = { ...matter, things: [this.random.pick(matter.things)] };
    const [title, text] = [compose(about, 'title', this.random), compose(about, 'opening', this.random)];
    const thread = this.forum.start(this.member(about.chinese), title, text, { board: about.board });
    this.talks.push({ thread, about, appeal: Math.min(MOST_APPEAL, this.random.pareto(1.3)) });
    return this.talks.at(-1)!;
  }

  private recent({ posts }: Thread): Post {
    return this.random.pick(posts.filter((post) => !post.deleted && !post.author.name.startsWith('deals')).slice(-5));
  }

  private answer({ thread, about }: Talk): void {
    const [author, text] = [this.member(about.chinese), compose(about, 'reply', this.random)];
    if (this.random.chance(0.4)) this.forum.quote(author, this.recent(thread), text);
    else this.forum.reply(author, thread, text, { quick: this.random.chance(0.6) });
  }

  private amend({ thread, about }: Talk): void {
    const post = this.recent(thread);
    this.forum.edit(
      post,
      `${post.text}\n${about.chinese ? '补充：' : 'Edit: '}${compose(about, 'reply', this.random)}`,
    );
  }

  private spam(thread: Thread): void {
    const goods = this.random.pick(['watches', 'sunglasses', 'carbon frames', 'crypto tips']);
    const text = `Great post! Cheap ${goods} at [url=https://shop.example/]our outlet[/url], today only.`;
    const post = this.forum.reply(`deals${this.random.int(10, 99)}`, thread, text, { quick: true });
    this.at(this.forum.time + this.random.int(5, 90) * MINUTE, () => this.forum.delete(post));
  }
}
