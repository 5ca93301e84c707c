# yaml-language-server: $schema=rules.schema.json
# Simple Machines Forum 1.1, 2.0 and 2.1, with plain, friendly or rewritten URLs.
format: 1
name: Simple Machines Forum

signs: [{ css: script, match: 'var smf_scripturl ?=' }, 'script[src*="/Themes/default/script"]']

semicolons: true

# A friendly URL holds the whole query in its path. Forms get one too: index.php/board,3/action,post2.html.
rewrites:
  - match: 'index\.php/((?:board|topic)[^?#]*)\??'
    to: index.php?$1;
    swap: { .html: '', ',': '=', '%2C': '=', /: ; }

urls:
  thread:
    - index.php?topic={thread}(.*)&!action
    - '?topic={thread}(.*)&!action'
  post:
    - index.php?msg={post}&!action
    - '?msg={post}&!action'
    - (index.php)?topic={thread}.msg{post}&!action
    - '**#msg{post}'
  board: (index.php)?board={board}(.*)&!action

secrets:
  params: sesc
  # The session token has a random name.
  patterns: '[;&?][a-f][\da-f]{6,11}=[\da-f]{32}'

dates:
  lastModified: true

content:
  drop:
    - blockquote > cite # has a relative date
    - .codeheader
    # An attachment placed in the text.
    - a[href*="action=dlattach"], img[src*="action=dlattach"]
    - .spoiler_head, .spoilerheader, .sp-head # the labels of the usual spoiler mods
  # Those who may not download an attachment get this instead.
  notice: span.errorbox
  alt: [img.smiley, 'img[src*="/Smileys/"]']
  code: [code, pre, div.code]
  quote: [blockquote, div.quote]
  # Before 2.1, a quote's header stands outside it.
  quoteHeader: .quoteheader
  quotePost: { css: 'cite a, .quoteheader a', attr: href, link: post }
  # "Quote from: NAME on DATE". The word before the date differs by language.
  quoteAuthor:
    css: cite, .quoteheader
    match: '^[^:]{1,30}: (.{1,80}?)(?: (?:on|am|en|le|il|op|em|w|от) (?=.{1,60}\d:\d\d)|$)'

source:
  markup: bbcode
  quotePost: { match: '[=.]msg=?(\d+)' }
  quoteAuthor: { match: '^\[quote(?: author)?="?([^\]="]{1,80}?)"?(?: link=| date=|\])' }

views:
  page:
    request: (index.php)?topic={thread}(.*)&!action
    # Private messages and the editor list posts too, but outside this form.
    anyAddress: form#quickModForm[action*=quickmod2], form[name=quickModForm][action*=quickmod2]
    # "Next topic" keeps the id of the one before in its URL.
    thread:
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { css: 'form[action*=quickmod2]', attr: action, match: 'topic[=,](\d+)' }
    # Before 2.1 the heading holds a label and a view counter too.
    title: ['.display_title #top_subject', { css: title, match: '^.+?(?= - [^\s-]{1,12} \d+$|$)' }, '#top_subject']
    board: { css: 'link[rel=index]', attr: href, match: 'board[=,](\d+)' }
    boards:
      each: { part: above, css: '.navigate_section a, .linktree a, a.nav, [class*=breadcrumb] a' }
    member: { part: above, css: 'a[href*="action=logout"], a[href$="/logout/"], #profile_menu_top' }
    guest: { part: above, css: 'a[href*="action=login"], form[action*=login2]' }
    # Without its opening post's approval, the whole thread is hidden.
    deleted: div.approvebg[id^=msg]:not(:has(.page_number))
    clock: 'time, #time, li.time, #top_section li:last-child, td.titlebg2 span.smalltext'
    error: ['#fatal_error', 'div.login', 'form#frmLogin']
    posts:
      # The engine's scripts need the ids of a post's subject and text, so themes keep them.
      each:
        - div[id^=msg]:not([id*=_])
        - all:
            - :is(.windowbg, .windowbg2) [id^=subject_]
            - >-
              :is(.windowbg, .windowbg2, .approvebg, .approvebg2):has([id^=subject_]):not(
              :has(:is(.windowbg, .windowbg2):has([id^=subject_])))
        - '#quickModForm > :has(div[id^=msg_]):not(:has(.post_wrapper ~ .post_wrapper, .post_separator, a[id^=msg] ~ a[id^=msg]))'
        - .post_wrapper
        - '#quickModForm > * > :has(div[id^=msg_])'
      id:
        - { attr: id, match: '^msg(\d+)$' }
        - { css: '[id^=subject_], [id^=msg_]', attr: id, match: '^[a-z]+_(\d+)$' }
      text:
        [
          '[data-msgid]',
          '.inner[id^=msg_]',
          'div[id^=msg_]:not([id*=mod], [id*=ignore], [id*=footer], [id*=extra])',
          div.post,
        ]
      author:
        - &profile-link '.poster h4 a[href*=profile]'
        - .poster h4
        - &first-cell td[rowspan] > :is(b, strong)
        - &any-profile-link a[href*="action=profile"]:not(.post *, [id^=msg_] *, .signature *)
        - '[class*=poster] h4'
      authorId:
        any:
          - { css: *profile-link, attr: href }
          - { css: *first-cell, inside: { css: a, attr: href } }
          - { css: '[class*=poster] a[href*=profile], [class*=poster] a[href*="sa=send"]', attr: href }
          - { css: *any-profile-link, attr: href }
        match: '[;?&]u=(\d+)'
      editor:
        css: '[id^=modified_]'
        match: ' (?:by|von|por|par|da|door|przez|от) (.+)'
        inside: { match: '^.+?(?= Reason: | »|$)' }
      date: [.postinfo a.smalltext, '[id^=subject_] + .smalltext', '.keyinfo .smalltext:not(.modified)']
      # Replies count from #1. For a reader who has the newest first, the opening post is #1.
      first:
        - { all: ['[data-msgid]', { not: span.page_number }] }
        - { css: &counter '[id^=subject_] + .smalltext :is(strong, b)', match: '^[^#]*:$' }
      reply: { any: [span.page_number, *counter], match: '#(?!1\b)\d' }
      # A forum with a recycle bin moves deleted posts there, under this icon.
      deleted: img[src*="/post/recycled."]:not(.post *, .signature *, .poster *)
      unless:
        - :scope:is(.approvebg, .approvebg2)
        - .approvebg, .approvebg2, .approve_post, .post > .noticebox:has(+ .inner)
        # In 2.1 the same link also takes approval away.
        - all:
            - not: '[data-msgid]'
            - a[href*="area=postmod;sa=approve"]:not(.post *, .inner *, .signature *, [class*=poster] *)
      attachments:
        each: .attachments_bot a[href*=dlattach], [id$=_footer] a[href*=dlattach]:not([id])

  # It shows no post ids, so it is only counted.
  print:
    request: (index.php)?action=printpage&topic={thread}(.*)
    when: .postheader

# A form's field outranks the URL's parameter of the same name, so every rule reads `param`.
actions:
  # A preview, a draft and a refusal all get the editor again. Success is a redirect, which never names a new post.
  edit:
    does: edit
    request: POST (index.php)?action=post2
    # Without a thread, the engine ignores the post's id and opens a new thread.
    when:
      [&posting { param: action, is: post2 }, { param: msg }, &thread { param: topic, match: '^([1-9]\d*)(?:[./]|$)' }]
    accepted:
      - { header: location, link: thread }
      - { header: location, link: board }
      - { header: location, match: 'action=(?:announce|movetopic)' }
    # The answer is the same for a post that waits for approval. Only the form tells.
    refused: [{ form: not_approved, is: 1 }, { form: approve, is: 0 }]
    thread: [{ redirect: thread }, *thread]
    post: { param: msg }
    title: { form: subject }
    text: [{ form: quickReply }, { form: message }]

  reply:
    like: edit
    does: reply
    when: [*posting, *thread]
    post: null
    title: null

  new-thread:
    like: edit
    does: new-thread
    when: *posting
    # The engine reads these as a thread's id too.
    unless: [{ param: topic, match: '[1-9]' }, { param: threadid }]
    thread: [{ redirect: thread }, { redirect: url, match: 'topic=(\d+)' }]
    post: null
    board: { param: board, match: '^\d+' }

  quick-edit:
    does: edit
    request: POST (index.php)?action=jsmodify
    when: { form: message }
    accepted: message :is(body, modified)
    thread: *thread
    post: &modified { css: message, attr: id, match: '^msg_(\d+)$' }
    title: { form: subject }
    text: { form: message }
    shown:
      text: message body

  # A double click in the list of threads. It sets the subject of any one post, so the rule names no thread.
  rename:
    does: rename-thread
    request: POST (index.php)?action=jsmodify
    when: { form: subject }
    accepted: message subject
    post: *modified
    title: { form: subject }

  delete-thread:
    does: delete-thread
    request: GET|POST (index.php)?action=removetopic2
    when: { param: action, is: removetopic2 }
    accepted: &to-board { header: location, link: board }
    thread: *thread

  # Removing a thread's only post leads back to the board.
  delete-only-post:
    like: delete-thread
    request: GET|POST (index.php)?action=deletemsg
    when: [{ param: action, is: deletemsg }, *to-board]

  delete-post:
    does: delete-post
    request: GET|POST (index.php)?action=deletemsg
    when: { param: action, is: deletemsg }
    accepted:
      - { header: location, link: thread }
      - { header: location, match: 'action=(?:recent|profile|moderate)' }
    thread: *thread
    post: { param: msg }

  # The tools for ticked posts and threads silently skip what their sender has no right to, and redirect all the same.
  moderator-deletes-all-posts:
    like: moderator-deletes-posts
    does: delete-thread
    when: [inherit, *to-board]
    accepted: *to-board
    post: null

  moderator-deletes-posts:
    does: delete-post
    request: POST (index.php)?action=quickmod2
    when: [{ param: action, is: quickmod2 }, { form: 'msgs[*]' }]
    accepted: { header: location, link: thread }
    unproven: true
    thread: *thread
    post: { form: 'msgs[*]' }

  moderator-deletes-threads:
    does: delete-thread
    request: POST (index.php)?action=quickmod
    when: [&quickmod { param: action, is: quickmod }, { param: qaction, is: remove }]
    accepted: { header: location }
    unproven: true
    thread: { param: 'topics[*]' }

  # The button beside a thread in the list, which names it as actions[ID]=remove.
  moderator-deletes-thread:
    like: moderator-deletes-threads
    request: (index.php)?action=quickmod
    when: [*quickmod, { query: 'actions[*]', is: remove }]
    thread: { request: url, match: 'actions(?:\[|%5B)(\d+)(?:\]|%5D)=remove' }

  restore-posts:
    does: restore-post
    request: (index.php)?action=restoretopic&msgs
    accepted: { header: location }
    unproven: true
    post: { query: msgs, split: ',' }

  restore-threads:
    like: restore-posts
    does: restore-thread
    request: (index.php)?action=restoretopic&topics
    post: null
    thread: { query: topics, split: ',' }

  # A member who deletes their own account gets the same answer, though their posts stay.
  purge:
    does: purge-member
    request: POST (index.php)?action=profile&area=deleteaccount
    when: [{ param: action, is: profile }, { form: deletePosts }, { form: remove_type, is: topics }]
    accepted: { header: location }
    unproven: true
    author: { param: u }

examples:
  - name: a friendly URL in a sub-folder
    request: /smf/index.php/topic,14.msg61.html
    response: |
      <link rel="index" href="https://forum.example/smf/index.php/board,3.0.html">
      <time>Jan 01, 2026, 07:00 AM</time><span id="top_subject">Kiln too cold</span>
      <div class="windowbg" id="msg60">
        <div class="poster"><h4><a href="?action=pm"></a><a href="?action=profile;u=2">ada</a></h4></div>
        <div class="postinfo"><a class="smalltext">Dec 30, 2025, 11:05 PM</a></div>
        <div class="inner" data-msgid="60">See <a href="/smf/index.php?topic=2.0;c0ffee12=0123456789abcdef0123456789abcdef">this</a>
          <div class="codeheader">Código</div><code class="bbc_code">cone 6<br>cone 7</code></div>
      </div>
      <div class="windowbg" id="msg61">
        <div class="poster"><h4>a guest</h4></div><span class="page_number">#1</span>
        <div class="inner" data-msgid="61"><blockquote><cite><a href="/smf/index.php?msg=60">Cita de: ada</a></cite>See</blockquote>
          Seen <img class="smiley" alt="&#58;&#41;"></div>
      </div>
      <div class="approvebg" id="msg62"><span class="page_number">#2</span><div class="inner" data-msgid="62">Buy</div></div>
    expect:
      - does: view
        thread: 14
        board: 3
        title: Kiln too cold
        posts:
          - post: 60
            author: ada
            first: true
            posted: '2025-12-31T04:05:00.000Z'
            text: "See this\ncone 6\ncone 7"
            links: [{ href: '/smf/index.php?topic=2.0' }]
          - { post: 61, author: a guest, parent: 60, text: "See\nSeen :)" }

  - name: the newest post first, for a reader who may not download
    request: /index.php?topic=14.0
    response: |
      <div class="windowbg" id="msg61"><span class="page_number">#2</span>
        <div class="inner" data-msgid="61">My log <span class="errorbox">Nicht erlaubt</span></div></div>
      <div class="windowbg" id="msg60"><span class="page_number">#1</span><div class="inner" data-msgid="60">See</div></div>
    expect: [{ does: view, posts: [{ post: 61, first: false, text: My log }, { post: 60, first: null }] }]

  - name: the reply form, which lists posts too
    request: /index.php?action=post;topic=14.0
    response: <div class="windowbg" id="msg60"><div class="inner" data-msgid="60">See</div></div>
    expect: []

  - name: a new thread
    request: POST /index.php?PHPSESSID=k3j4&action=post2;start=0;board=3
    form: { topic: 0, subject: Glaze, message: It crawls }
    headers: { location: 'https://forum.example/index.php/topic,15.new.html?PHPSESSID=k3j4#new' }
    expect: [{ does: new-thread, thread: 15, board: 3, title: Glaze, text: It crawls }]

  - name: a quick reply that leads back to the board
    request: POST /index.php/board,3/action,post2.html
    form: { topic: 14, quickReply: '[quote author=bo link=msg=61 date=1]Seen[/quote]Good', not_approved: '' }
    headers: { location: 'https://forum.example/index.php?board=3.0' }
    expect: [{ does: reply, thread: 14, post: null, parent: 61 }]

  - name: a reply that waits for approval
    request: POST /index.php?board=3;action=post2
    form: { topic: 14, quickReply: Buy, not_approved: 1 }
    headers: { location: 'https://forum.example/index.php?topic=14.new#new' }
    expect: []

  - name: an edit
    request: POST /index.php?action=post2;msg=60;board=3
    form: { topic: 14, subject: Kiln fixed, message: New element }
    headers: { location: 'https://forum.example/index.php?topic=14.msg60#msg60' }
    expect: [{ does: edit, thread: 14, post: 60, title: Kiln fixed }]

  - name: a quick edit that is refused
    request: POST /index.php?action=jsmodify;topic=14;xml
    form: { msg: 60, message: New }
    response: <smf><message id="msg_60"><error><![CDATA[No subject]]></error></message></smf>
    expect: []

  - name: a deletion
    request: /index.php?action=deletemsg;topic=14.0;msg=61
    headers: { location: 'https://forum.example/index.php?topic=14.0' }
    expect: [{ does: delete-post, thread: 14, post: 61 }]

  - name: a moderator deletes two posts
    request: POST /index.php?action=quickmod2;topic=14.0
    form: { 'msgs[]': [61, 63] }
    headers: { location: 'https://forum.example/index.php?topic=14.0' }
    expect: [{ does: delete-post, post: 61 }, { does: delete-post, post: 63 }]

  - name: a moderator removes a thread from the list
    request: /index.php?action=quickmod;board=3.0;actions%5B15%5D=remove
    headers: { location: 'https://forum.example/index.php?board=3.0' }
    expect: [{ does: delete-thread, thread: 15 }]

  - name: threads come back from the recycle bin
    request: /index.php?action=restoretopic;topics=14,15
    headers: { location: 'https://forum.example/index.php' }
    expect: [{ does: restore-thread, thread: 14 }, { does: restore-thread, thread: 15 }]

  - name: version 2.0 at a rewritten address, for a member
    request: /kilns/kiln-too-cold/
    response: |
      <title>Kiln too cold - page 2</title><a href="/index.php?action=logout">Leave</a>
      <div class="navigate_section"><a href="/index.php?board=1.0">Studio</a><a href="/index.php?board=3.0">Kilns</a></div>
      <form id="quickModForm" action="/index.php?action=quickmod2;topic=14.15">
      <div class="windowbg"><div class="poster"><h4><a href="/index.php?action=profile;u=2">ada</a></h4></div>
        <h5 id="subject_63"></h5><div class="smalltext">« <strong>Reply #15 on:</strong> »</div><div id="msg_63_quick_mod"></div>
        <div class="post"><div class="inner" id="msg_63"><div class="quoteheader"><a
          href="/index.php?topic=14.msg61#msg61">Quote from: Bo Lind on May 01, 2025, 10:00:00 AM</a></div><blockquote>Seen</blockquote>Good</div></div>
        <div id="modified_63">« Last Edit: May 02, 2025, 10:00:00 AM by mod »</div></div>
      <div class="approvebg"><h5 id="subject_64"></h5><div class="inner" id="msg_64">Buy</div></div></form>
    expect:
      - does: view
        thread: 14
        title: Kiln too cold
        audience: member
        boards: [{ id: 1, name: Studio }, { id: 3, name: Kilns }]
        held: [64]
        posts:
          - { post: 63, author: ada, authorId: 2, editor: mod, first: false, parent: 61, quotes: [{ author: Bo Lind }] }

  - name: a moderator opens a thread whose opening post is unapproved
    request: /index.php?topic=14.0
    response: |
      <div class="approvebg" id="msg60"><div class="inner" data-msgid="60">See</div></div>
      <div class="windowbg" id="msg61"><span class="page_number">#1</span><div class="inner" data-msgid="61">Seen</div></div>
    expect: [{ does: view, deleted: true, held: [60], posts: [{ post: 61 }] }]

  - name: version 1.1
    request: /index.php?topic=14.0
    response: |
      <table><tr><td class="windowbg2"><table><tr><td rowspan="2"><b>a guest</b></td>
        <td><div id="subject_60"></div><div class="smalltext">« <b> on:</b> »</div>
          <div class="post"><div class="codeheader">Code:</div><div class="code">cone 6</div><img src="/Smileys/a/b.gif" alt="Wink"></div>
      </td></tr></table></td></tr></table>
    expect: [{ does: view, posts: [{ post: 60, author: a guest, first: true, text: "cone 6\nWink" }] }]

  - name: a theme with its own wrappers
    request: /index.php?topic=14.0
    response: |
      <form id="quickModForm"><article><a href="?action=profile;u=2">ada</a><div class="inner" id="msg_60">See</div></article>
        <article><a href="?action=profile;u=3">bo</a><div class="inner" id="msg_61">Seen</div></article></form>
    expect: [{ does: view, posts: [{ post: 60, author: ada, authorId: 2 }, { post: 61, author: bo, text: Seen }] }]

  - name: private messages at a rewritten address
    request: /pm/
    response: |
      <form action="/index.php?action=pm;sa=pmactions"><div class="windowbg" id="msg4"><div class="inner" id="msg_4">Psst</div></div></form>
    expect: []

  - name: an edit that names no thread, which the engine takes for a new thread
    request: POST /index.php?action=post2;msg=60;board=3
    form: { topic: 0, subject: Mine, message: Planted }
    headers: { location: 'https://forum.example/index.php?topic=16.new#new' }
    expect: [{ does: new-thread, thread: 16, post: null }]

  - name: a reply under the thread's older field, which is no new thread
    request: POST /index.php?action=post2;board=3
    form: { threadid: 14, subject: Planted, message: Mine }
    headers: { location: 'https://forum.example/index.php?topic=14.new#new' }
    expect: []

  - name: a form that replaces the URL's action
    request: POST /index.php?action=post2;msg=60;topic=14
    form: { action: markasread, subject: Planted, message: Planted }
    headers: { location: 'https://forum.example/index.php?board=3.0' }
    expect: []

  - name: a quick edit, whose answer names the post
    request: POST /index.php?action=jsmodify;topic=14;msg=60;xml
    form: { msg: 61, subject: Re, message: Mine }
    response: <smf><message id="msg_61"><body><![CDATA[Mine]]></body></message></smf>
    expect: [{ does: edit, post: 61, shown: { text: Mine } }]

  - name: a subject is changed in the list
    request: POST /index.php?action=jsmodify;topic=14;xml
    form: { msg: 60, subject: Kiln fixed }
    response: <smf><message id="msg_60"><subject><![CDATA[Kiln fixed]]></subject></message></smf>
    expect: [{ does: rename-thread, thread: null, post: 60, title: Kiln fixed }]

  - name: quick moderation, which answers a guest as it does a moderator
    request: POST /index.php?action=quickmod;board=3.0
    form: { qaction: remove, 'topics[]': 14 }
    headers: { location: 'https://forum.example/index.php?board=3.0' }
    expect: [{ does: delete-thread, thread: 14, unproven: true }]

  - name: an account's threads and posts are deleted
    request: POST /index.php?action=profile;area=deleteaccount;save
    form: { u: 9, deletePosts: 1, remove_type: topics }
    headers: { location: 'https://forum.example/index.php' }
    expect: [{ does: purge-member, author: 9, unproven: true }]
