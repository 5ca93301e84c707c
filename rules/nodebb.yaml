# yaml-language-server: $schema=rules.schema.json
# NodeBB 2 to 4, with any theme: every page holds its own data as JSON.
format: 1
name: NodeBB

signs:
  - script#ajaxify-data, script[src*="/nodebb.min.js"], [component="post/content"]
  - { all: [{ json: bodyClass }, { json: template.name }] }

# A post from another server has its address there as its id, and its thread a UUID.
ids: federated

urls:
  thread: topic/{thread}(/**)
  post: post/{post}
  board: category/{board}(/**)

content:
  alt: img.emoji
  card: .link-preview, .iframely-link
  # The quote button's "@name said in TITLE:".
  quoteHeader: p:contains(" said in "):contains("@"):has(> a[href*="/post/"]:last-child):has(+ blockquote)
  quotePost: { css: 'p:contains(" said in ") > a:last-child', attr: href, match: '/post/(\d+)$' }
  quoteAuthor: { css: p, match: '^@(\S+) said in ' }
  # In other languages only its length tells it from the author's words. In some the title comes first.
  remove:
    - '<p dir="auto">(?!.{0,400} said in <a)[^<>@]{0,15}(?:<a class="plugin-mentions[^<>]*>@(?:<bdi>)?[^<>]*(?:</bdi>)?</a>|@)[^<>]{1,80}<a href="[^"<>]*"(?<=/post/\d{1,20}")[^<>]*>[^<>]*</a>[^<>]{0,20}</p>\s*(?=<blockquote)'
    - '<p dir="auto"><a href="[^"<>]*"(?<=/post/\d{1,20}")[^<>]*>[^<>]*</a>[^<>@]{1,10}(?:<a class="plugin-mentions[^<>]*>@(?:<bdi>)?[^<>]*(?:</bdi>)?</a>|@)[^<>]{1,80}</p>\s*(?=<blockquote)'

source:
  markup: markdown

views:
  # Moving about in the application.
  api:
    request: api/topic/{thread}(/**)
    unless: { json: scheduled }
    thread: { json: tid }
    title: [{ json: titleRaw }, { json: title, decode: true }]
    board: { json: cid }
    boards:
      each: { json: 'breadcrumbs[*]' }
      id: [{ json: cid }, { json: url, link: board }]
      name: { json: text, decode: true }
    member: { json: loggedIn }
    guest: { all: [{ json: template.name }, { not: { json: loggedIn } }] }
    deleted: { json: deleted }
    # A redirect is answered with 200, and the address as a string.
    error: { not: { json: tid } }
    posts:
      each: { json: 'posts[*]' }
      id: { json: pid }
      text: { json: content }
      # A guest or a former member has a key for the translator in place of a name.
      author: { json: user.username, decode: true, match: '^(?!\[\[).+' }
      authorId: { json: uid }
      editor: { json: editor.username, decode: true, match: '^(?!\[\[).+' }
      date: { json: timestamp }
      # A quote added to a reply that was already begun names its post only in its header.
      parent: [{ json: toPid }, { json: content, match: '/post/(\d+)"[^<>]*>[^<>]*</a>[^<>]{0,20}</p>\s*<blockquote' }]
      first: { json: '[pid=@$.mainPid]' }
      deleted: { json: deleted }
      # Most readers get a notice, not HTML, in place of a deleted post's text.
      withheld: { all: [{ json: deleted }, { json: content, match: '^[^<]' }] }
      attachments:
        each: { json: content, css: 'a[href*="/assets/uploads/"]' }

  # The first page that a browser loads. From 4.14.9 its data is an assignment.
  page:
    like: api
    request: topic/{thread}(/**)
    when: { header: content-type, match: html }
    in:
      - { css: 'script#ajaxify-data[type*=json]', inside: { json: '$' } }
      - { css: script#ajaxify-data, match: '^[^{]{0,40}(\{[^]*\})', inside: { json: '$' } }

  # The same page, where a proxy has moved its scripts out.
  markup:
    request: topic/{thread}(/**)
    unless: script#ajaxify-data
    title: '[component="topic/title"]'
    boards:
      each: .breadcrumb a
    posts:
      each: '[component=post]'
      id:
        - { attr: data-pid }
        - {
            css: 'a[href*="/post/"]:not([component="post/content"] *, [component="post/parent"] *)',
            attr: href,
            link: post,
          }
      text: '[component="post/content"]'
      author:
        - { attr: data-username }
        - a[href*="/user/"]:not(:has(.avatar), [component="post/content"] *, [component="post/parent"] *)
      authorId: { attr: data-uid }
      date: { attr: data-timestamp }
      parent: { css: '[component="post/parent"]', attr: data-parent-pid }
      deleted: :scope.deleted
      withheld: :scope.deleted

# The engine takes ids from the path alone, and answers every refusal with an error status.
actions:
  # A post that waits for approval is answered with 200 too, but has no id.
  new-thread:
    does: new-thread
    request: POST api/v3/topics(/)
    accepted: { json: response.mainPid }
    refused: { json: response.scheduled }
    thread: { json: response.tid }
    post: { json: response.mainPid }
    board: { json: response.cid }
    title: { form: title }
    text: { form: content }
    shown:
      like: api
      each: { json: response.mainPost }
      first: { value: true }

  reply:
    does: reply
    request: POST api/v3/topics/{thread}(/)
    accepted: { json: response.pid }
    refused: [{ json: response.topic.scheduled }, { json: response.queued }]
    post: { json: response.pid }
    board: { json: response.topic.cid }
    parent: { json: response.toPid }
    text: { form: content }
    shown:
      like: api
      each: { json: response }
      first: { json: topic.isMainPost }

  edit:
    like: reply
    does: edit
    request: PUT api/v3/posts/{post}(/)
    thread: { json: response.tid }
    title: { form: title }

  # With /state the deletion is soft; without, it is for good.
  delete-post:
    does: delete-post
    request: DELETE api/v3/posts/{post}(/state)(/)
    accepted: { json: status.code, is: ok }

  delete-thread:
    like: delete-post
    does: delete-thread
    request: DELETE api/v3/topics/{thread}(/state)(/)

  restore-post:
    like: delete-post
    does: restore-post
    request: PUT api/v3/posts/{post}/state(/)

  restore-thread:
    like: delete-post
    does: restore-thread
    request: PUT api/v3/topics/{thread}/state(/)

  # With /account, only the account goes and its posts stay.
  purge:
    like: delete-post
    does: purge-member
    request: [DELETE api/v3/users/*(/content), DELETE api/v3/users]
    author:
      - { any: &path { request: url, match: '^[^?]+' }, match: '/users/(\d+)' }
      - { all: [{ any: *path, match: '/users$' }, { form: 'uids[*]' }] }

examples:
  - name: a page of a thread as JSON, in a sub-folder
    request: /forum/api/topic/5/chess-clocks?page=1
    response:
      tid: 5
      cid: 2
      mainPid: 30
      title: Clocks &amp; boards
      posts:
        - {
            pid: 30,
            timestamp: 1767225600000,
            user: { username: o&#x27;hara },
            content: '<p>Wind it <img class="emoji" alt="⏰"></p>',
          }
        - pid: 31
          toPid: '30'
          parent: { content: <p>Wind it</p> }
          content: |
            <p dir="auto">@o-hara a dit dans <a href="/forum/post/30">Clocks</a> :</p>
            <blockquote><p>Wind it</p></blockquote><p>Daily?</p>
        - { pid: 32, deleted: 1, content: '[[topic:post-is-deleted]]', user: { username: '[[global:guest]]' } }
    expect:
      - does: view
        thread: 5
        board: 2
        title: Clocks & boards
        posts:
          - { post: 30, first: true, author: o'hara, posted: '2026-01-01T00:00:00.000Z', text: Wind it ⏰ }
          - { post: 31, first: false, parent: 30, text: "Wind it\nDaily?" }
          - { post: 32, deleted: true, text: null, author: null }

  - name: quotes in other languages
    request: /api/topic/5
    response:
      tid: 5
      posts:
        - pid: 35
          content: <p dir="auto">Участник @bo пишет в <a href="/post/31">Clocks</a>:</p><blockquote>Daily?</blockquote>Да
        - pid: 36
          content: <p dir="auto"><a href="/post/31">Clocks</a>より@boさん:</p><blockquote>Daily?</blockquote>はい
    expect: [{ does: view, posts: [{ post: 35, parent: 31, text: "Daily?\nДа" }, { post: 36, text: "Daily?\nはい" }] }]

  - name: a quote in English
    request: /api/topic/5
    response:
      tid: 5
      posts:
        - pid: 37
          content: <p dir="auto">@bo said in <a href="/post/31">Clocks</a>:</p><blockquote>Daily?</blockquote>Yes
    expect: [{ does: view, posts: [{ text: "Daily?\nYes", quotes: [{ post: 31, author: bo }] }] }]

  - name: a whole page
    request: /topic/5/chess-clocks/2
    response: |
      <script id="ajaxify-data" type="application/json">{"tid":5,"deleted":0,"posts":[{"pid":33,"content":"<p>Weekly<\/p>"}]}</script>
    expect: [{ does: view, thread: 5, deleted: false, posts: [{ post: 33, text: Weekly }] }]

  - name: a new thread
    request: POST /api/v3/topics
    json: { cid: 2, title: Pawns, content: Lost **two** }
    response: { response: { tid: 6, cid: 2, mainPid: 34, mainPost: { pid: 34, content: <p>Lost <b>two</b></p> } } }
    expect: [{ does: new-thread, thread: 6, post: 34, title: Pawns, text: Lost two, shown: { first: true } }]

  - name: a reply that waits for approval
    request: POST /api/v3/topics/6
    json: { content: Buy }
    response: { status: { code: ok }, response: { queued: true } }
    expect: []

  - name: an edit
    request: PUT /api/v3/posts/33
    json: { content: Monthly }
    response: { response: { pid: 33, tid: 5, content: <p>Monthly</p>, oldContent: Weekly } }
    expect: [{ does: edit, thread: 5, post: 33, shown: { text: Monthly } }]

  - name: a thread is purged
    request: DELETE /api/v3/topics/6
    response: { status: { code: ok } }
    expect: [{ does: delete-thread, thread: 6 }]

  - name: a post is restored
    request: PUT /api/v3/posts/32/state
    response: { status: { code: ok } }
    expect: [{ does: restore-post, post: 32 }]

  - name: a chat message
    request: POST /api/v3/chats/1
    json: { message: Psst }
    response: { status: { code: ok }, response: { content: Psst } }
    expect: []

  - name: a page from 4.14.9 on, for a member, with a post from another server
    request: /topic/0b9e6c1a-52f4-4c0e-9d55-3f1c2a7e8b10/openings
    response: |
      <script id="ajaxify-data">window._ajaxifyData={"tid":"0b9e6c1a-52f4-4c0e-9d55-3f1c2a7e8b10","cid":2,"loggedIn":true,
      "breadcrumbs":[{"text":"Home","url":"/"},{"text":"Games","cid":1},{"text":"Chess","url":"/category/2/chess"},{"text":"Openings"}],
      "posts":[{"pid":"https://other.example/notes/7","uid":"https://other.example/users/cy","content":"<p>e4<\/p>"},
      {"pid":37,"uid":2,"toPid":"https://other.example/notes/7","editor":{"username":"mod"},"content":"<p>c5<\/p>"}]}</script>
    expect:
      - does: view
        thread: 0b9e6c1a-52f4-4c0e-9d55-3f1c2a7e8b10
        audience: member
        boards: [{ id: 1, name: Games }, { id: 2, name: Chess }]
        posts:
          - { post: 'https://other.example/notes/7', authorId: 'https://other.example/users/cy', text: e4 }
          - { post: 37, authorId: 2, editor: mod, parent: 'https://other.example/notes/7' }

  - name: a page without its data, and a link shown as a card
    request: /topic/5/chess-clocks
    response: |
      <li component="post" data-pid="38" data-username="ada"><div component="post/content"><div
        class="card link-preview"><a href="https://clocks.example/">Clocks</a><p>All about them</p></div></div></li>
    expect: [{ does: view, thread: 5, posts: [{ post: 38, author: ada, text: 'https://clocks.example/' }] }]

  - name: a reply whose body names another thread
    request: POST /api/v3/topics/6
    json: { tid: 5, content: Mine }
    response: { response: { pid: 39, tid: 6, content: <p>Mine</p> } }
    expect: [{ does: reply, thread: 6, post: 39 }]

  - name: a post from another server is deleted
    request: DELETE /api/v3/posts/https%3A%2F%2Fother.example%2Fnotes%2F7/state
    response: { status: { code: ok } }
    expect: [{ does: delete-post, post: 'https://other.example/notes/7' }]

  - name: a member's content is purged
    request: DELETE /api/v3/users/9/content
    response: { status: { code: ok } }
    expect: [{ does: purge-member, author: 9 }]

  - name: an account is deleted, and its posts stay
    request: DELETE /api/v3/users/9/account
    response: { status: { code: ok } }
    expect: []
