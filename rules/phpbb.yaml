# yaml-language-server: $schema=rules.schema.json
# phpBB 3.0 to 3.3, with styles made from prosilver or from subsilver's tables, and plain or rewritten URLs.
format: 1
name: phpBB

signs:
  - body#phpbb
  - a[href^="./ucp.php?"], a[href^="./../ucp.php?"], form[action*="ucp.php?mode=login"]
  - meta[name=copyright][content*="phpBB Group"], script[src*="/template/forum_fn.js"]

urls:
  # The shapes that end in .html are those of the usual extensions for search engines.
  thread:
    - viewtopic.php?t={thread}
    - (*-t|topic){thread}(-*).html
  post:
    - viewtopic.php?p={post}#p{post}
    - viewtopic.php?p={post}
    - '**#p{post}'
    - post{post}.html
  board:
    - viewforum.php?f={board}
    - (*-f|forum){board}(/|.html|/index.html)

secrets:
  params: [sess, hash, confirm_key, form_token]

content:
  drop:
    - blockquote cite # "NAME wrote:" and a date
    - .codebox > p, .codebox > dt, .codetitle # the label and its "Select all"
    - .inline-attachment, .attachtitle, .attachcontent # has a download counter
    - .spoiltitle, .spoiler-header, .hidebox_title_visible, .hc-header # the labels of the usual extensions
  # Guests get these in place of a hidden passage.
  notice: .hidebox_hidden, .hc-box:not(.hc-box--member)
  # Smileys and emoji. A reader who turns them off gets the same characters as text.
  alt: [img.smilies, img.emoji, 'img[src*="images/smilies/"]']
  code: [pre, .codebox code, .codecontent]
  quote: [blockquote, .quotecontent]
  quoteHeader: .quotetitle
  quotePost:
    - { attr: cite, link: post }
    - { css: 'cite a[data-post-id]', attr: data-post-id }
  quoteAuthor:
    - cite a[href*=viewprofile]
    # The name stands before a verb of one word, or of two in a few languages.
    - css: cite, .quotetitle
      without: .responsive-hide, a[data-post-id], a[href*="#p"]
      match: '^.{1,60}?(?= a écrit ?:|(?: hat| ha| đã)? [^\s:]+:)'

source:
  markup: bbcode
  quotePost: { match: ' post_id=(\d+)' }
  quoteAuthor: { match: '^\[quote=(?:"([^"]+)"|([^\s\]"]+))' }

views:
  page:
    # A permalink, ?p=..., answers with the whole page and has no thread id in it.
    # The form that sorts the posts is a POST.
    request: GET|POST viewtopic.php?!view=print
    # Messages, previews and search results look like posts, but their pages have none of these.
    anyAddress: body.section-viewtopic, .topic-title a, form#topic-search, form[name=viewtopic], form#viewtopic
    thread:
      - { css: .topic-title a, attr: href, link: thread }
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { part: above, css: 'input[name=t]', attr: value }
      - { part: above, css: 'a[href*="mode=reply"], a[href*="view=print"]', attr: href, match: '[?&]t=(\d+)' }
      - { part: above, css: 'h2 a, h1 a', attr: href, link: thread }
      - { all: [{ not: [{ query: p }, { query: view }] }, { request: url, link: thread }] }
    title:
      - .topic-title a
      - { part: above, css: 'a.titles, #page-body h2 a' }
      - { part: above, css: ':is(h1, h2, h3) a[href*="viewtopic.php"], .topic-title' }
      # The opening post's subject is the thread's title.
      - { all: [{ not: [{ query: start }, { query: p }] }, 'h3 > a[href*="#p"]'], match: '^(?!Re: ).+' }
    # Some themes put a menu of all boards into the trail, so the links that name this board alone come first.
    board:
      - { part: above, css: 'a[href*="mode=reply"]', attr: href, match: '[?&]f=(\d+)' }
      - { part: above, css: 'input[name="fid[0]"]', attr: value }
      - { part: above, css: '.crumb[data-forum-id]', attr: data-forum-id, last: true }
      - { part: below, css: '.jumpbox-return a, a.left-box', attr: href, link: board }
      - { part: above, css: 'a[href*="view=print"]', attr: href, match: '[?&]f=(\d+)' }
    boards:
      each:
        - { part: above, css: '[data-forum-id]:not(body, :has([data-forum-id], input))' }
        - { part: above, css: '.navlinks li.icon-home a, [class*=breadcrumb] a, [id*=breadcrumb] a' }
      id: [{ attr: data-forum-id }, { attr: href, link: board }]
    member: { part: above, css: 'a[href*="mode=logout"]' }
    guest: { part: above, css: 'a[href*="mode=login"], form[action*="mode=login"]' }
    # The top post is another one if the page is cut to the last days, or sorted by anything but time.
    firstPage:
      any:
        - all:
            - not: &rearranged [{ param: st, match: '^[1-9]' }, { param: sk, is: [a, s] }]
            - link[rel=canonical]
            - not: { css: 'link[rel=canonical]', attr: href, match: &offset 'start=|\d-s?\d+\.html|/page\d' }
        # Version 3.0 has no canonical link.
        - not:
            - link[rel=canonical]
            - { any: *rearranged }
            - { query: view }
            - { request: url, link: post }
            - { request: url, match: *offset }
    deleted: { part: below, css: 'a[href*="action=restore_topic"]' }
    clock: { part: below, css: 'li.rightside, p.datetime', match: '(?:UTC|GMT).*' }
    # A vote in a poll is answered with a message, or with JSON.
    error: ['div#message', 'form#login', 'form#login_forum', { json: '$' }]
    posts:
      # A permalink needs the id, so themes keep it.
      each:
        - .post[id^=p]
        - >-
          :is([id^=p1], [id^=p2], [id^=p3], [id^=p4], [id^=p5], [id^=p6], [id^=p7], [id^=p8], [id^=p9]):has(
          [class*=content], [id^=post_content], [itemprop=text])
        - .post:has([id^=post_content], [id^=profile])
      id:
        - { attr: id, match: '^p(\d+)$' }
        - { css: '[id^=post_content], [id^=profile]', attr: id, match: '^[a-z_]+(\d+)$' }
      text: [.content, '[itemprop=text]', .post-content, '[id^=post_content]:not(:has(.author, .signature, h3 > a))']
      # The notices of edits and deletions name other users with the same classes.
      author:
        - .author [class^=username]
        - .postprofile [class^=username]
        - .author strong, .postauthor
        - .postprofile dt :is(a, strong)
        - &profile-link a[href*=viewprofile]:not(.content *, .notice *, .signature *, .ignore *)
        - '[class^=username]:not(.content *, .notice *, .ignore *)'
      authorId:
        any:
          - { css: ':is(.author, .postprofile) a[href*=viewprofile]', attr: href }
          - { css: '.postprofile a[href*="author_id="], .postprofile dt a', attr: href }
          - { css: *profile-link, attr: href }
        match: &user-id '[?&](?:u|author_id)=(\d+)|(?:/memb[a-z]{2}|-u)(\d+)(?:\.html|/)'
      editor: .notice:not(.post_deleted_msg) [class^=username]
      deleter: .post_deleted_msg [class^=username]
      date: [{ css: 'time:not(.content *, .notice *)', attr: datetime }, { css: p.author, without: 'a, strong' }]
      deleted: :scope.deleted
      unless: .unapproved, a[href^="./mcp.php"][href*="i=queue"]:not(.content *, .signature *)
      attachments:
        each: [dl.attachbox dt, .inline-attachment dt]
        name: [a.postlink, { css: img.postimage, attr: alt }]
        href: [{ css: a, attr: href }, { css: img.postimage, attr: src }]

  # A post has no element of its own here. It runs from the anchor that its permalink needs to the next.
  tables:
    like: page
    posts:
      each: ['a[name^=p]', 'a[id^=p]']
      open: true
      id: { any: [{ attr: name }, { attr: id }], match: '^p(\d+)$' }
      # The signature has the same class, and comes second.
      text: [.postbody .content, .postbody]
      author: [.postauthor, '[class^=username]:not(.postbody *)']
      authorId: { css: 'td.profile + td > div.gensmall > a[href*=viewprofile]', attr: href, match: *user-id }
      date: td.gensmall > div + div
      editor: null
      deleter: null
      unless: span.postapprove, p.post-notice.unapproved
      attachments:
        each: td:is(.row1, .row2) > .genmed > a[href*="file.php?id="]
        name: :scope
        href: { attr: href }

  # It shows no post ids, so it is only counted.
  print:
    request: viewtopic.php?view=print
    when: div.post div.content
    thread: { css: '#page-header a', attr: href, link: thread }

# A form's field outranks the URL's parameter of the same name, so every rule reads `param`.
actions:
  # A post that went live is answered with a Location header or, in 3.0, with a page that refreshes in three seconds.
  # One that waits for approval gets ten.
  new-thread:
    does: new-thread
    request: POST posting.php
    when: [{ param: mode, is: post }, { form: message }]
    accepted:
      all:
        - { form: post }
        - &went-live { any: [{ header: location }, 'meta[http-equiv=refresh][content^="3;"]'] }
        - { redirect: thread }
    # "Cancel" leads to the post before anything is checked, and the login form leads wherever its sender asks.
    refused: [&cancel { form: 'cancel*' }, &login { param: 'login*' }, { form: 'save*' }]
    thread: { redirect: thread }
    board: { param: f }
    title: { param: subject }
    text: { param: message }

  reply:
    like: new-thread
    does: reply
    when: [{ param: mode, is: [reply, quote] }, { form: message }]
    accepted: { all: [{ form: post }, *went-live, { redirect: post }] }
    # A quote goes to the quoted post's thread, whatever the request names.
    thread: [{ redirect: thread }, { all: [{ param: mode, is: reply }, { param: t }] }]
    post: { redirect: post }
    parent: { all: [{ param: mode, is: quote }, { param: p }] }
    board: null
    title: null

  edit:
    like: reply
    does: edit
    when: [{ param: mode, is: edit }, { form: message }]
    thread: null
    parent: null
    title: { param: subject }

  # Deleting a thread's only post leads back to the board.
  delete-only-post:
    like: delete-post
    does: delete-thread
    when: [inherit, { redirect: board }]

  # The question is a GET, and "No" is a redirect. "Yes" gets a message that refreshes.
  delete-post:
    does: delete-post
    request: POST posting.php
    when: [{ param: mode, is: [delete, soft_delete] }, { form: confirm }]
    accepted:
      - { json: REFRESH_DATA.url }
      - { all: [{ status: 200 }, { redirect: url }] }
    refused: [*cancel, *login]
    post: { param: p }

  moderator-deletes-posts:
    like: delete-post
    request: POST mcp.php
    when: [{ param: action, is: [delete_post, delete] }, { form: confirm }, { form: 'post_id_list[*]' }]
    # These two replace the action, and a thread's author may lock it through this script.
    refused: [inherit, { param: 'action[*]' }, { all: [{ form: sort }, { param: forum_action }] }]
    # Of a list, the engine silently skips what the moderator has no right to.
    unproven: { param: '*_id_list[1]' }
    # The quick tools take the id from the URL, and not from the list.
    post: [{ all: [&quick { param: quickmod }, { param: p }] }, { all: [{ not: *quick }, { form: 'post_id_list[*]' }] }]

  moderator-deletes-threads:
    like: moderator-deletes-posts
    does: delete-thread
    when:
      [{ param: action, is: [delete_topic, delete_topics, delete] }, { form: confirm }, { form: 'topic_id_list[*]' }]
    post: null
    thread: [{ all: [*quick, { param: t }] }, { all: [{ not: *quick }, { form: 'topic_id_list[*]' }] }]

  moderator-restores-posts:
    like: moderator-deletes-posts
    does: restore-post
    when: [{ param: action, is: restore }, { form: confirm }, { form: 'post_id_list[*]' }]
    accepted: [inherit, { json: visible }]

  moderator-restores-threads:
    like: moderator-deletes-threads
    does: restore-thread
    when: [{ param: action, is: [restore_topic, restore] }, { form: confirm }]
    accepted: [inherit, { json: visible }]

  # Deleting a member with their posts, or only the posts, in the administrators' panel.
  purge:
    does: purge-posts
    request: POST adm/index.php
    when:
      - { param: mode, is: overview }
      - { form: confirm }
      - any:
          - all: [{ not: { param: delete } }, { param: action, is: delposts }]
          - all: [{ param: delete, is: 1 }, { param: delete_type, is: remove }]
    accepted: .successbox
    refused: *cancel
    author: { param: u }

examples:
  - name: a permalink in a sub-folder, with a highlighted word
    request: /board/viewtopic.php?p=52&hilit=chain
    response: |
      <link rel="canonical" href="https://forum.example/board/viewtopic.php?t=9">
      <span data-forum-id="1"></span><span data-forum-id="4"></span>
      <h2 class="topic-title"><a href="./viewtopic.php?t=9&amp;sid=0a1b">Kette &amp; Ritzel</a></h2>
      <div id="p51" class="post has-profile bg1">
        <p class="author"><a class="username-coloured">ada</a> <time datetime="2025-03-01T10:00:00+01:00"></time></p>
        <div class="content">My <span class="posthilit">chain</span> skips <img class="smilies" alt=":("><br>
          <div class="codebox"><p>Code: <a href="#">Alles auswählen</a></p><pre><code>11-34</code></pre></div></div>
        <dl class="attachbox"><dt><a class="postlink" href="./download/file.php?id=3&amp;sid=0a1b">cog.pdf</a></dt></dl>
        <div class="signature">Ride on</div>
      </div>
      <div id="p52" class="post has-profile bg2 deleted">
        <p class="author"><span class="username">bo</span></p>
        <div class="content"><blockquote cite="./viewtopic.php?p=51#p51"><div><cite>ada schrieb:</cite>skips</div></blockquote>
          Oil it</div>
      </div>
      <div id="p53" class="post has-profile"><p class="post-notice unapproved"></p><div class="content">Buy</div></div>
    expect:
      - does: view
        thread: 9
        board: 4
        title: Kette & Ritzel
        posts:
          - post: 51
            author: ada
            first: true
            posted: '2025-03-01T09:00:00.000Z'
            text: "My chain skips :(\n11-34"
            attachments: [{ name: cog.pdf, href: './download/file.php?id=3' }]
          - { post: 52, author: bo, parent: 51, deleted: true, text: "skips\nOil it" }

  - name: a moderator sorts a deleted thread by author
    request: POST /viewtopic.php?t=9
    form: { st: 0, sk: a, sd: a }
    response: |
      <link rel="canonical" href="https://forum.example/viewtopic.php?t=9">
      <h2 class="topic-title"><a href="./viewtopic.php?t=9">Kette</a></h2>
      <div id="p52" class="post has-profile deleted"><div class="content">Oil it</div></div>
      <div id="p54" class="post has-profile deleted"><div class="content">Mine too</div></div>
      <a href="./mcp.php?t=9&amp;quickmod=1&amp;action=restore_topic">Restore</a>
    expect: [{ does: view, thread: 9, deleted: true, posts: [{ post: 52, first: false }, { post: 54, first: false }] }]

  - name: the print view
    request: /viewtopic.php?t=9&view=print
    response: <div id="page-header"><a href="/viewtopic.php?t=9"></a></div><div class="post"><div class="content">Hi</div></div>
    expect: [{ does: view, thread: 9, posts: [] }]

  - name: a new thread
    request: POST /posting.php?mode=post&f=4
    form: { subject: Brakes, message: '[b]They[/b] squeal', post: Submit }
    headers: { location: 'https://forum.example/viewtopic.php?t=10' }
    expect: [{ does: new-thread, thread: 10, board: 4, title: Brakes, text: They squeal }]

  - name: a reply with a quote
    request: POST /posting.php?mode=quote&p=51
    form: { message: '[quote=ada post_id=51 time=1]skips[/quote]Mine too', post: Absenden }
    headers: { location: './viewtopic.php?p=54#p54' }
    expect: [{ does: reply, post: 54, parent: 51, text: "skips\nMine too" }]

  - name: a reply that waits for approval
    request: POST /posting.php?mode=reply&t=9
    form: { message: Buy, post: Submit }
    response: <meta http-equiv="refresh" content="10; url=./viewtopic.php?p=53#p53">
    expect: []

  - name: an edit
    request: POST /posting.php?mode=edit&p=54
    form: { message: Mine too, post: Submit }
    headers: { location: './viewtopic.php?p=54#p54' }
    expect: [{ does: edit, post: 54 }]

  - name: a deletion that is cancelled
    request: POST /posting.php?mode=delete&p=54
    form: { cancel: 'No' }
    headers: { location: './viewtopic.php?p=54#p54' }
    expect: []

  - name: a deletion
    request: POST /posting.php?mode=soft_delete&p=54
    form: { confirm: 'Ja' }
    response: <meta http-equiv="refresh" content="3; url=./viewtopic.php?p=52#p52">
    expect: [{ does: delete-post, post: 54 }]

  - name: a moderator deletes two threads
    request: POST /mcp.php?i=main&mode=forum_view
    form: { action: delete_topic, confirm: 'Yes', 'topic_id_list[0]': 9, 'topic_id_list[1]': 10 }
    response: <meta http-equiv="refresh" content="3; url=./mcp.php">
    expect: [{ does: delete-thread, thread: 9 }, { does: delete-thread, thread: 10 }]

  - name: a moderator restores a post
    request: POST /mcp.php?i=queue&p=52
    form: { action: restore, confirm: 'Yes', 'post_id_list[0]': 52 }
    response: { REFRESH_DATA: null, visible: true }
    expect: [{ does: restore-post, post: 52 }]

  - name: the trail of boards, and notices that name others
    request: /viewtopic.php?t=9
    response: |
      <body id="phpbb"><a href="./ucp.php?mode=logout">Leave</a>
      <span class="crumb" data-forum-id="1"><a>Workshop</a></span><span class="crumb" data-forum-id="4"><a>Gears</a></span>
      <div id="p51" class="post deleted"><p class="author"><a class="username" href="./memberlist.php?mode=viewprofile&amp;u=2">ada</a></p>
        <div class="content"><blockquote><cite>Bo Lind hat geschrieben:</cite>Why?</blockquote>It skips</div>
        <div class="notice post_deleted_msg">Deleted by <a class="username-coloured">mod</a></div></div>
      <div id="p52" class="post"><div class="content">The code is <div class="hc-box">for members</div></div>
        <div class="notice">Edited by <a class="username-coloured">mod</a></div></div>
    expect:
      - does: view
        audience: member
        board: 4
        boards: [{ id: 1, name: Workshop }, { id: 4, name: Gears }]
        posts:
          - { post: 51, author: ada, authorId: 2, deleter: mod, quotes: [{ author: Bo Lind }] }
          - { post: 52, author: null, editor: mod, text: The code is, partial: true }

  - name: version 3.0 at a rewritten address
    request: /gears/chain-skips-t9.html
    response: |
      <body class="section-viewtopic"><li class="icon-home"></li><h2><a href="/gears/chain-skips-t9.html">Chain</a></h2>
      <div id="p51" class="post bg1"><p class="author">by <strong><a href="/member2.html">ada</a></strong> » Sat 1 Mar 2025 10:00</p>
        <div class="content"><dl class="codebox"><dt>Code:</dt><dd><code>11-34</code></dd></dl></div>
        <dl class="postprofile"><dt><a href="/member2.html">ada</a></dt></dl></div>
      <div id="p53" class="post bg2"><p class="rules"><a href="./mcp.php?i=queue&amp;p=53">Waiting</a></p><div class="content">Buy</div></div>
      <li class="rightside">All times are UTC + 1 hour</li>
    expect:
      - does: view
        thread: 9
        held: [53]
        posts: [{ post: 51, author: ada, authorId: 2, first: true, text: 11-34, posted: '2025-03-01T09:00:00.000Z' }]

  - name: a layout of tables
    request: /viewtopic.php?f=4&t=9&start=15
    response: |
      <p class="breadcrumbs"><a href="./viewforum.php?f=4">Gears</a></p><h2><a class="titles" href="./viewtopic.php?f=4&amp;t=9">Chain</a></h2>
      <table><tr><td><a name="p55"></a><b class="postauthor">ada</b></td></tr>
        <tr><td><div class="postbody"><div class="quotetitle">bo wrote:</div><div class="quotecontent">Oil it</div>I did</div>
          <div class="postbody">Ride on</div></td></tr>
        <tr><td class="profile"></td><td><div class="gensmall"><a href="./memberlist.php?mode=viewprofile&amp;u=2"></a></div></td></tr></table>
      <table><tr><td><a name="p56"></a><b class="postauthor">bo</b></td><td><div class="postbody">Good</div></td></tr></table>
    expect:
      - does: view
        board: 4
        title: Chain
        posts:
          - { post: 55, author: ada, authorId: 2, first: false, text: "Oil it\nI did", quotes: [{ author: bo }] }
          - { post: 56, author: bo, text: Good }

  - name: a theme with its own wrappers, and a menu of boards in its trail
    request: /viewtopic.php?t=9
    response: |
      <ul class="breadcrumb"><a href="./viewforum.php?f=4">Gears</a><a href="./viewforum.php?f=7">Staff</a></ul>
      <a href="./posting.php?mode=reply&amp;f=4&amp;t=9">Reply</a>
      <main id="page"><article id="p51"><a href="./memberlist.php?mode=viewprofile&amp;u=2">ada</a>
        <div id="post_content51">It skips</div></article></main>
    expect: [{ does: view, board: 4, boards: [], posts: [{ post: 51, author: ada, text: It skips }] }]

  - name: search results at a rewritten address
    request: /active-topics.html
    response: |
      <body class="section-search"><h2><a href="./viewtopic.php?t=9">Chain</a></h2>
      <div id="p51" class="search post"><div class="content">It ski...</div></div>
    expect: []

  - name: a reply in version 3.0
    request: POST /posting.php?mode=reply&f=4&t=9
    form: { message: Mine too, post: Submit }
    response: <meta http-equiv="refresh" content="3;url=./viewtopic.php?f=4&amp;t=9&amp;p=57#p57">
    expect: [{ does: reply, thread: 9, post: 57 }]

  - name: a guest cancels an edit
    request: POST /posting.php?mode=edit&p=51
    form: { message: Planted, post: Submit, 'cancel[]': 1 }
    headers: { location: './viewtopic.php?p=51#p51' }
    expect: []

  - name: a login through the edit form, which leads where its sender asks
    request: POST /posting.php?mode=edit&p=51
    form: { message: Planted, post: Submit, login: Login, redirect: 'viewtopic.php?p=51#p51' }
    headers: { location: './viewtopic.php?p=51#p51' }
    expect: []

  - name: an edit that names one post in its URL and another in its form
    request: POST /posting.php?mode=edit&p=51
    form: { p: 54, message: Mine, post: Submit }
    headers: { location: './viewtopic.php?p=54#p54' }
    expect: [{ does: edit, post: 54 }]

  - name: a quote that names another thread
    request: POST /posting.php?mode=quote&p=51&t=77
    form: { message: Mine, post: Submit }
    headers: { location: './viewtopic.php?p=58#p58' }
    expect: [{ does: reply, thread: null, post: 58, parent: 51 }]

  - name: an author locks their thread under the name of a deletion
    request: POST /mcp.php?action=delete_topic
    form: { 'action[lock]': 1, confirm: 'Yes', 'topic_id_list[0]': 9 }
    response: <meta http-equiv="refresh" content="2; url=./viewtopic.php?t=10">
    expect: []

  - name: the quick tools, which ignore the list
    request: POST /mcp.php?t=10&quickmod=1
    form: { action: delete_topic, confirm: 'Yes', 'topic_id_list[0]': 9 }
    response: { REFRESH_DATA: { url: './viewtopic.php?t=10' } }
    expect: [{ does: delete-thread, thread: 10 }]

  - name: an administrator deletes a member's posts
    request: POST /adm/index.php?i=acp_users&mode=overview&u=12
    form: { action: delposts, confirm: 'Yes' }
    response: <div class="successbox">Done</div>
    expect: [{ does: purge-posts, author: 12 }]
