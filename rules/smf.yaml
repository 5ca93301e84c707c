# yaml-language-server: $schema=rules.schema.json
# Simple Machines Forum 2.1, with plain or search-engine-friendly URLs.
format: 1
name: Simple Machines Forum

signs: { after: 'var smf_scripturl' }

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
    # An attachment placed in the text, and the notice that those who may not download it get instead.
    - a[href*="action=dlattach"], span.errorbox
  alt: img.smiley
  code: [code, pre]
  quotePost: { css: cite a, attr: href, link: post }

source:
  markup: bbcode
  quotePost: { match: '[=.]msg=?(\d+)' }
  quoteAuthor: { match: '^\[quote author=([^\]=]{1,60}) link=' }

views:
  page:
    request: (index.php)?topic={thread}(.*)&!action
    # "Next topic" keeps the id of the one before in its URL.
    thread: { css: 'link[rel=canonical]', attr: href, link: thread }
    title: span#top_subject
    board: { after: '<link rel="index" href="', match: 'board[=,](\d+)' }
    clock: time
    error: ['#fatal_error', 'div.login', 'div.approvebg']
    posts:
      # A post that waits for approval has another class.
      each: div.windowbg[id^=msg]
      id: { attr: id, match: '^msg(\d+)$' }
      text: div.inner[data-msgid]
      author: [{ css: '.poster h4 a[href*="action=profile"]' }, .poster h4]
      date: .postinfo a.smalltext
      # Replies count from #1. For a reader who has the newest first, the opening post is #1.
      first: { not: span.page_number }
      reply: { css: span.page_number, match: '^#(?!1$)' }
      # A forum with a recycle bin moves deleted posts there, under this icon.
      deleted: .messageicon img[src*="/recycled."]
      attachments:
        each: .attachments_bot a[href*=dlattach]

  # It shows no post ids, so it is only counted.
  print:
    request: (index.php)?action=printpage&topic={thread}(.*)
    when: div.postheader

actions:
  # A preview, a draft and a refusal all get the editor again. Success is a redirect, which never names a new post.
  edit:
    does: edit
    request: POST (index.php)?action=post2&msg={post}
    accepted:
      - { header: location, link: thread }
      - { header: location, link: board }
      - { header: location, match: 'action=(?:announce|movetopic)' }
    refused: { form: not_approved, is: 1 }
    thread: [{ param: topic, match: '^\d+' }, { redirect: thread }]
    title: { form: subject }
    text: [{ form: quickReply }, { form: message }]

  reply:
    like: edit
    does: reply
    request: POST (index.php)?action=post2
    when: { param: topic, match: '^[1-9]' }
    title: null

  new-thread:
    like: edit
    does: new-thread
    request: POST (index.php)?action=post2
    thread: [{ redirect: thread }, { redirect: url, match: 'topic=(\d+)' }]
    board: { param: board, match: '^\d+' }

  quick-edit:
    does: edit
    request: POST (index.php)?action=jsmodify
    when: { form: message }
    accepted: message body
    thread: { param: topic }
    post: { param: msg }
    title: { form: subject }
    text: { form: message }
    shown:
      text: message body

  # Removing a thread's only post leads back to the board.
  delete-thread:
    does: delete-thread
    request: GET|POST (index.php)?action=(removetopic2|deletemsg|quickmod2)&topic={thread}(.*)
    when: { any: [{ query: action, is: removetopic2 }, { header: location, link: board }] }
    accepted: { header: location, link: board }

  delete-post:
    does: delete-post
    request:
      - GET|POST (index.php)?action=deletemsg&topic={thread}(.*)&msg={post}
      - GET|POST (index.php)?action=deletemsg&msg={post}
    accepted:
      - { header: location, link: thread }
      - { header: location, match: 'action=(?:recent|profile|moderate)' }

  moderator-deletes-posts:
    does: delete-post
    request: POST (index.php)?action=quickmod2&topic={thread}(.*)
    when: { form: 'msgs[*]' }
    accepted: { header: location, link: thread }
    post: { form: 'msgs[*]' }

  moderator-deletes-threads:
    does: delete-thread
    request: POST (index.php)?action=quickmod
    when: { form: qaction, is: remove }
    accepted: { header: location }
    thread: { form: 'topics[*]' }

  # The button beside a thread in the list, which names it as actions[ID]=remove.
  moderator-deletes-thread:
    does: delete-thread
    request: (index.php)?action=quickmod
    when: { query: 'actions[*]', is: remove }
    accepted: { header: location }
    thread: { request: url, match: 'actions(?:\[|%5B)(\d+)(?:\]|%5D)=remove' }

  restore-posts:
    does: restore-post
    request: (index.php)?action=restoretopic&msgs
    accepted: { header: location }
    post: { query: msgs, split: ',' }

  restore-threads:
    does: restore-thread
    request: (index.php)?action=restoretopic&topics
    accepted: { header: location }
    thread: { query: topics, split: ',' }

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
      <div class="approvebg" id="msg62"><div class="inner" data-msgid="62">Buy</div></div>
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
