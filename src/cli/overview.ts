export const COMMANDS = {
  replay: 'read capture files into an archive',
  run: 'watch network interfaces, as a daemon',
  serve: 'serve the dashboard over an existing archive',
  link: 'print the link that signs a browser in to the dashboard',
  top: 'print the hot threads',
  alerts: 'list alerts, try out a watch, or test the webhooks',
  report: 'print a week of a forum: totals, top threads, bursts, edits and removals',
  show: 'print a thread as a tree, with the changes between versions',
  query: 'ask the archive a question',
  export: 'print every post with its versions',
  erase: "remove a post, a thread or an author's posts from the disk",
  verify: 'check every version and index of an archive',
  backup: 'make a consistent copy of an archive',
  doctor: 'tell whether a mirror port or a capture is usable',
  http: 'list every HTTP exchange in a capture',
  rules: 'learn, explain and test rule files',
  check: 'check a config file and the rules that it names',
  bursts: 'try the burst detector on a CSV file of counts',
  sample: "sample a forum's posts, to measure how many the archive holds",
  archive: 'store what sensors publish to NATS',
  partitions: 'list the partitions of a cluster, and move one to another node',
} as const;

export const OVERVIEW = `
Examples:
  threadtap doctor forum.pcap
  threadtap replay forum.pcap --site forum.example --data ./data
  threadtap run --interface lo --site forum.example --data ./data
  threadtap show 12 --data ./data

"threadtap COMMAND --help" gives each command's flags and examples.`;
