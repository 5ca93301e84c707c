import type { ExampleQuery } from './results.js';

export const EXAMPLE_QUERIES: readonly ExampleQuery[] = [
  {
    question: 'Which threads are read most?',
    text: 'select t.host, t.thread, t.title, t.views, t.replies\nfrom thread t\norder by t.views desc\nlimit 10',
  },
  {
    question: 'What was posted last?',
    text: 'select p.time, p.thread, p.post, p.author, p.text\nfrom post p\norder by p.time desc\nlimit 20',
  },
  {
    question: 'Who was quoted most?',
    text: 'select q.author, count(*) as quoted\nfrom post p, p.quotes q\nwhere exists q.author\ngroup by q.author\norder by quoted desc\nlimit 10',
  },
  {
    question: 'Which sites are linked to most?',
    text: 'select domain(l.href) as site, count(*) as links\nfrom post p, p.links l\ngroup by site\norder by links desc\nlimit 10',
  },
  {
    question: 'Which deleted posts held a link?',
    text: 'select p.post, p.author, p.#.href\nfrom post p\nwhere p.deleted and exists p.#.href\nlimit 50',
  },
  {
    question: 'Which posts were edited most?',
    text: 'select p.post, p.author, p.edits, p.edited, p.text\nfrom post p\nwhere p.edits > 0\norder by p.edits desc\nlimit 10',
  },
  {
    question: 'Which posts lost half their text in an edit?',
    text: 'select p.post, v.text as was, p.text as now\nfrom post p, p.versions v\nwhere p.edits > 0 and length(v.text) > 2 * length(p.text)\nlimit 20',
  },
  {
    question: 'Who answers whom?',
    text: 'select p.author, q.author, count(*) as answers\nfrom post p, post q\nwhere p.parent = q.post and p.host = q.host\ngroup by p.author, q.author\norder by answers desc\nlimit 10',
  },
  {
    question: 'How many posts and authors each day?',
    text: 'select day(p.time) as day, count(*) as posts, count(distinct p.author) as authors\nfrom post p\ngroup by day\norder by day desc\nlimit 30',
  },
];
