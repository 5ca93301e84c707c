# A search form with a keyword, a board and a date range, each of them optional. Copy it to describe your own.
#
#   GET /search?q=wheel&board=3&from=2024-01-01&to=2024-01-31
#
#   <p class="total">1,204 results</p>
#   <li class="hit"><a href="/post/57">spare wheel</a> in <span class="board" data-id="3">Repairs</span>,
#     <time>2024-01-30</time></li>
format: 1
request:
  path: search

attributes:
  words:
    kind: keyword
    param: q
    value: a
  date:
    kind: range
    from: from
    to: to
    value: time
  board:
    kind: category
    param: board
    value: { css: .board, attr: data-id }
    options: { css: 'select[name=board] option', attr: value }

page:
  total: .total
  each: li.hit

record:
  id: { css: a, attr: href, match: '/post/([^/?#]+)' }
  board: { css: .board, attr: data-id }
  boardName: .board
  date: time
