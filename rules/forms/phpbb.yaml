# search.php of phpBB 3.3 with the prosilver style, as a guest sees it.
# It needs a keyword, and limits dates only to "the last N days", so only the walk can sample it.
format: 1
# The walk gives no estimate, so by default posts are asked for by their ids, and read with these rules.
rules: phpbb
request:
  path: search.php
  params:
    sr: posts
    sf: msgonly # match the text alone, which is what a record's words are read from
    sc: 0 # a board without its sub-boards
    ch: 1000 # characters shown of each post
    sk: i # by thread title: the walk needs an order that is unrelated to date and board
    sd: a

attributes:
  words:
    kind: keyword
    param: keywords
    required: true
    value: .postbody .content
    # The native search index takes words of these lengths by default.
    minLength: 3
    maxLength: 14
    # Add common words of your forum's language.
    start: [thanks, problem, help, time, good, danke, merci, gracias, grazie, http]
  board:
    kind: category
    param: fid[]
    value: &board { css: 'dl.postprofile a[href*=viewforum]', attr: href, match: '[?&]f=(\d+)' }

page:
  total: h2.searchresults-title
  each: div.search.post
  # A notice links back to the form only if it is about the query: a word that is too common, or in no post.
  none: '#message a[href*="search.php"]'
  # Of the other notices, the flood limit's gives a number of seconds in any language.
  flood: { css: '#message p', match: '\d+|high load' }
  error: '#message p'

record:
  id: { css: .postbody h3 a, attr: href, match: '[?&]p=(\d+)' }
  thread: { css: 'dl.postprofile a[href*=viewtopic]', attr: href, match: '[?&]t=(\d+)' }
  board: *board
  boardName: dl.postprofile a[href*=viewforum]
  date: .search-result-date
