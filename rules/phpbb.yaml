# yaml-language-server: $schema=rules.schema.json
# phpBB 3.1 to 3.3 with prosilver and the styles made from it.
format: 1
name: phpBB

signs: body#phpbb

urls:
  thread: viewtopic.php?t={thread}
  post:
    - viewtopic.php?p={post}#p{post}
    - viewtopic.php?p={post}
  board: viewforum.php?f={board}

secrets:
  params: [sess, hash, confirm_key, form_token]

content:
  drop:
    - blockquote cite # "NAME wrote:" and a date
    - .codebox > p # the label and its "Select all"
    - .inline-attachment # has a download counter
  # Smileys and emoji. A reader who turns them off gets the same characters as text.
  alt: [img.smilies, img.emoji]
  quotePost:
    - { attr: cite, link: post }
    - { css: 'cite a[data-post-id]', attr: data-post-id }
  quoteAuthor: cite a[href*=viewprofile]

source:
  markup: bbcode
  quotePost: { match: ' post_id=(\d+)' }
  quoteAuthor: { match: '^\[quote=(?:"([^"]+)"|([^\s\]"]+))' }

views:
  page:
    # A permalink, ?p=..., answers with the whole page and has no thread id in it.
    # The form that sorts the posts is a POST.
    request: GET|POST viewtopic.php?!view=print
    thread: { css: h2.topic-title a, attr: href, link: thread }
    title: h2.topic-title a
    board: { part: above, css: '[data-forum-id]', attr: data-forum-id, last: true }
    # The top post is another one if the page is cut to the last days, or sorted by anything but time.
    firstPage:
      all:
        - not: [{ param: st, match: '^[1-9]' }, { param: sk, is: [a, s] }]
        - link[rel=canonical]:not([href*="start="])
    deleted: { part: below, css: 'a[href*="action=restore_topic"]' }
    # A vote in a poll is answered with a message, or with JSON.
    error: ['div#message', 'form#login', 'form#login_forum', { json: '$' }]
    posts:
      each: div.post.has-profile
      id: { attr: id, match: '^p(\d+)$' }
      text: div.content
      # The notices of edits and deletions name other users with the same classes.
      author: p.author [class^=username]
      date: { css: p.author time, attr: datetime }
      deleted: :scope.deleted
      unless: p.post-notice.unapproved
      attachments:
        each: [dl.attachbox dt, .inline-attachment dt]
        name: [a.postlink, { css: img.postimage, attr: alt }]
        href: [{ css: a, attr: href }, { css: img.postimage, attr: src }]

  # It shows no post ids, so it is only counted.
  print:
    request: viewtopic.php?view=print
    when: div.post div.content
    thread: { css: '#page-header a', attr: href, link: thread }

actions:
  # Only a post that went live is answered with a Location header. A preview, a draft, a refusal and a post that waits
  # for approval all get a page.
  new-thread:
    does: new-thread
    request: POST posting.php?mode=post
    when: { form: message }
    accepted: { all: [{ form: post }, { header: location, link: thread }] }
    thread: { redirect: thread }
    board: { param: f }
    title: { form: subject }
    text: { form: message }

  reply:
    does: reply
    request:
      - POST posting.php?mode=quote&p={parent}
      - POST posting.php?mode=reply
    when: { form: message }
    accepted: { all: [{ form: post }, { header: location, link: post }] }
    thread: { query: t }
    post: { redirect: post }
    text: { form: message }

  edit:
    like: reply
    does: edit
    request: POST posting.php?mode=edit&p={post}
    thread: null
    title: { form: subject }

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
    accepted: &confirmed
      - { json: REFRESH_DATA.url }
      - { all: [{ status: 200 }, { redirect: url }] }
    post: { param: p }

  moderator-deletes-posts:
    does: delete-post
    request: POST mcp.php
    when: [{ param: action, is: [delete_post, delete] }, { form: confirm }, { form: 'post_id_list[*]' }]
    accepted: *confirmed
    post: { form: 'post_id_list[*]' }

  moderator-deletes-threads:
    does: delete-thread
    request: POST mcp.php
    when: [{ param: action, is: [delete_topic, delete_topics, delete] }, { form: confirm }]
    accepted: *confirmed
    thread: { form: 'topic_id_list[*]' }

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
