import { Forum, type ForumOptions } from '../../captures/generator/forum.js';

/** Every behaviour, in `threads` threads. */
export function busyForum(threads: number, options: ForumOptions = {}) {
  const forum = new Forum({ gzip: true, ...options });
  for (let n = 0; n < threads; n++) {
    const thread = forum.start('mira', `Thread ${n}`, `Opening words of thread ${n}.`);
    const reply = forum.reply('tobias', thread, `First answer in thread ${n}.`);
    forum.quote('yuki', reply, `A doubt about answer ${n}.`);
    forum.edit(reply, `Better answer in thread ${n}.`);
    forum.delete(forum.reply('odd', thread, `Off topic ${n}.`));
    forum.view(thread);
  }
  return forum;
}

export const withoutTime = (events) => events.map(({ time: _time, ...event }) => event);
