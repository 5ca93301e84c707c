# yaml-language-server: $schema=rules.schema.json
# MyBB 1.6 and 1.8, with plain, friendly or rewritten URLs.
format: 1
name: MyBB

signs: ['script[src*="jscripts/general.js"]', { css: script, match: 'var my_post_key ?=' }]

urls:
  thread:
    - showthread.php?tid={thread}
    - thread-{thread}(-*).html
    - (printthread|polls|newreply|sendthread).php?tid={thread}
  post:
    - showthread.php?pid={post}#pid{post}
    - showthread.php?pid={post}
    - (thread-{thread}-)post-{post}.html
    - '**#pid{post}'
  board:
    - forumdisplay.php?fid={board}
    - forum-{board}(-*).html

secrets:
  params: [my_post_key, logoutkey, posthash]

dates:
  order: mdy

content:
  drop:
    - blockquote > cite # has a relative date
    - .codeblock > .title
    - img[src*="/attachtypes/"], img.attachment
    # The label and button of the usual spoiler plugins.
    - .spoiler_header, .spoiler_title, .spoiler_button
  remove:
    # An attachment placed in the text is followed by its download counter.
    - '<a href="attachment\.php\?aid=\d+"[^<>]*>[^<>]*</a> \([^()<>]*\)'
    # A reader who has turned images or videos off gets "[Image: address]" where others get the thing itself. Authors
    # type the like too, so it is known by its address or by its label.
    - '\[(?:Image|Video): <a [^<>]*>[^<>]*</a>\]'
    - '\[[^\s:<>\[\]]{1,20}: <a [^<>]*>[^<>]*</a>(?<=\.(?:png|gif|jpg|jpeg|webp|PNG|GIF|JPG)</a>)\]'
  code: .codeblock
  quotePost: { css: a.quick_jump, attr: href, link: post }
  # The name stands before a verb of one word, or of two in a few languages.
  quoteAuthor: { css: cite, without: span, match: '^.{1,60}?(?= a écrit ?:$|(?: ha| đã)? [^\s:]+:$)' }

source:
  markup: bbcode
  remove: '\[attachment=\d+\]'
  quotePost: { match: ' pid=["'']?(\d+)' }
  quoteAuthor: { match: '^\[quote=(?:"([^"]+)"|''([^'']+)''|([^\]"''=]+)\])' }

views:
  page:
    request:
      - showthread.php?tid={thread}
      - showthread.php
      - thread-{thread}(-*).html
      - post-{post}.html
    # Announcements and private messages have the markup of a post too, but none of these.
    anyAddress: &thread-page ['script[src*="/thread.js"]', form#quick_reply_form, 'td#posts_container']
    thread:
      - { part: above, css: 'a[href*="mode=threaded"], a[href*="mode=linear"]', attr: href, link: thread }
      - { part: below, css: 'a[href*="printthread.php"]', attr: href, link: thread }
      - { part: below, css: 'input[name=tid]', attr: value }
      - { part: above, css: 'a[href*="newreply.php"]', attr: href, link: thread }
    # Many forums add their own name to the page's title.
    title: [{ part: above, css: '.navigation span.active' }, title]
    boards:
      each: { part: above, css: '.navigation a, [class*=breadcrumb] a' }
    # Rewritten links to boards have no ids.
    board:
      - { part: above, css: '.navigation a, [class*=breadcrumb] a', attr: href, link: board, last: true }
      - { part: below, css: 'select[name=fid] option[selected]', attr: value }
    member: { part: above, css: 'a[href*="action=logout"]' }
    guest: { part: above, css: 'a[href*="action=login"], input[value=do_login]' }
    # In an unapproved thread, only the opening post is marked.
    deleted:
      - { part: below, after: 'thread_deleted = "', match: '^1' }
      - { part: below, css: 'option[value=approvethread]' }
      - { css: '.unapproved_post .post_head strong a', is: '#1' }
    clock: span#current_time
    # A missing thread is answered with 200 too.
    error: { not: *thread-page }
    posts:
      # The engine's scripts need the ids, so themes keep them.
      each:
        - .post[id^=post_]
        - '[id^=post_]:has([id^=pid_]):not(:has([id^=post_]:has([id^=pid_])))'
      id: { attr: id, match: '^post_(\d+)$' }
      text: ['[id^=pid_]', .post_body]
      author:
        - .largetext:not([id^=pid_] *, .signature *)
        - &profile-link >-
          a:is([href*="action=profile"], [href*="user-" i]):not([id^=pid_] *, [id^=edited_by_] *, .signature *)
        - .author_information strong, .post_author strong
      authorId:
        any:
          - { css: .largetext a, attr: href }
          - { css: 'a[href*="action=finduser"]:not([id^=pid_] *, .signature *)', attr: href }
          - { css: *profile-link, attr: href }
        match: '[&;?]uid=(\d+)|user-(\d+)\.html'
      editor: '[id^=edited_by_] a'
      # A relative date has the day, and sometimes the time, in a tooltip.
      date:
        css: .post_date, td.tcat > .float_left
        without: .post_edit, [id^=edited_by_]
        inside: { join: [{ css: 'span[title]', attr: title }, ':scope'] }
      first: { css: &number '.post_head strong a, strong > a[href*="#pid"]:not([id^=pid_] *, .signature *)', is: '#1' }
      reply: { css: *number, match: '^#\d' }
      # Members get a notice in place of the text. Moderators still get the text.
      deleted: :scope:is(.deleted_post, .deleted_post_hidden)
      unless: [':scope.unapproved_post:not(.deleted_post)', td.trow_shaded]
      attachments:
        each: ['a[href^="attachment.php"]', 'img.attachment[src*="aid="]']
        # A picture has its name in the first line of its tooltip, after a label.
        name: [':scope', { any: [{ attr: title }, { css: img, attr: title }], match: '[:：] ([^\r\n]+)' }]
        href: [{ attr: href }, { attr: src }]

  # These show no post ids, so they are only counted.
  print:
    request: printthread.php?tid={thread}
    when: { css: span.largetext a, attr: href, link: thread }
  archive:
    request:
      - archive/(index.php/)thread-{thread}(-*).html
      - archive/(index.php)?=thread-{thread}(-*).html
    when: div.post div.message

# A form's field outranks the URL's parameter of the same name, so every rule reads `param`.
actions:
  # Success is a redirect or a page that refreshes, by each user's choice. Where it leads tells the outcome: a draft to
  # the control panel, and a post that waits for approval to the board or thread with no post id.
  new-thread:
    does: new-thread
    request: POST newthread.php
    when: { param: action, is: do_newthread }
    unless: { form: newattachment }
    accepted: { redirect: thread }
    # With a poll, a post leads to the poll's form even if it waits for approval.
    unproven: &poll { redirect: url, match: 'polls\.php' }
    thread: { redirect: thread }
    board: { param: fid }
    title: { param: subject }
    text: { param: message }

  quick-reply:
    like: reply
    when: [inherit, { param: ajax, match: '^[1-9]' }]
    # The new post's markup or, if it lands on another page, a script that goes there.
    accepted: { json: data }
    # That script first shows a notice if the post is a draft or waits for approval.
    refused: { json: data, match: '^<script[^<>]*>\s*alert\(' }
    post: null
    shown:
      like: page
      each: { json: data, css: '[id^=post_]' }

  reply:
    does: reply
    request: POST newreply.php
    when: { param: action, is: do_newreply }
    unless: { form: newattachment }
    accepted: { redirect: post }
    # With the id of one of the author's posts, the reply goes to that post's thread.
    thread:
      - { redirect: thread }
      - { json: data, match: 'window\.location = "([^"]+)"', link: thread }
      - { all: [{ not: &other-post { param: pid, match: '[1-9]' } }, { param: tid }] }
    post: { redirect: post }
    parent: { param: replyto }
    text: { param: message }

  edit:
    does: edit
    request: POST editpost.php
    when: { param: action, is: do_editpost }
    unless: { form: newattachment }
    accepted: [{ redirect: post }, *poll]
    unproven: *poll
    thread: { redirect: thread }
    post: [{ redirect: post }, { param: pid }]
    title: { param: subject }
    text: { param: message }

  quick-edit:
    does: edit
    request: POST xmlhttp.php
    when: [{ param: action, is: edit_post }, { param: do, is: update_post }]
    accepted: { json: message }
    refused: [{ json: moderation_post }, { json: moderation_thread }]
    actor: { json: editedmsg, css: a }
    post: { param: pid }
    text: { param: value }
    shown:
      text: { json: message }

  rename:
    does: rename-thread
    request: POST xmlhttp.php
    when: { param: action, is: edit_subject }
    accepted: { json: subject }
    thread: [{ json: subject, css: a, attr: href, link: thread }, { param: tid }]
    title: { param: value }

  # Deleting the opening post deletes its thread.
  delete-opening-post:
    like: delete-post
    does: delete-thread
    when: [inherit, &opening { any: [{ json: first, is: 1 }, { json: data, is: 3 }, { redirect: board }] }]

  delete-post:
    does: delete-post
    request: POST editpost.php
    when: [{ param: action, is: deletepost }, { param: delete, is: 1 }]
    accepted: [{ json: data, is: [1, 2, 3] }, &onward { redirect: url, match: '^(?!.*(?:editpost|moderation)\.php)' }]
    post: { param: pid }

  restore-opening-post:
    like: restore-post
    does: restore-thread
    when: [inherit, *opening]

  restore-post:
    like: delete-post
    does: restore-post
    when: [{ param: action, is: restorepost }, { param: restore, is: 1 }]

  # "deletethread" and "multideleteposts" only ask. Soft deletion acts at once.
  moderator-deletes-thread:
    does: delete-thread
    request: POST moderation.php
    when: { param: action, is: [do_deletethread, softdeletethread] }
    accepted: *onward
    refused: *other-post
    thread: { param: tid }

  moderator-unapproves-thread:
    like: moderator-deletes-thread
    does: unapprove-thread
    when: { param: action, is: unapprovethread }

  moderator-restores-thread:
    like: moderator-deletes-thread
    does: restore-thread
    when: { param: action, is: [restorethread, approvethread] }

  moderator-deletes-threads:
    like: moderator-deletes-thread
    when: { param: action, is: do_multideletethreads }
    thread: { param: threads, split: '|' }

  # The selection is in one of several cookies. Any member is told of success if the one that the engine reads lists
  # only ids that do not exist.
  moderator-soft-deletes-threads:
    like: moderator-deletes-thread
    when: { param: action, is: multisoftdeletethreads }
    unproven: true
    thread:
      - { all: [&searched { param: searchid, match: '^(?!0?$)' }, &found { cookie: 'inlinemod_search{searchid}' }] }
      - { all: [{ not: *searched }, { cookie: 'inlinemod_forum{fid}' }] }

  moderator-unapproves-threads:
    like: moderator-soft-deletes-threads
    does: unapprove-thread
    when: { param: action, is: multiunapprovethreads }

  moderator-restores-threads:
    like: moderator-soft-deletes-threads
    does: restore-thread
    when: { param: action, is: [multirestorethreads, multiapprovethreads] }

  moderator-deletes-posts:
    does: delete-post
    request: POST moderation.php
    when: { param: action, is: do_multideleteposts }
    accepted: *onward
    post: { param: posts, split: '|' }

  moderator-soft-deletes-posts:
    like: moderator-deletes-posts
    when: { param: action, is: multisoftdeleteposts }
    refused: *other-post
    unproven: true
    post:
      - { all: [&in-search { param: inlinetype, is: search }, *found] }
      - { all: [{ not: *in-search }, { cookie: 'inlinemod_thread{tid}' }] }

  moderator-unapproves-posts:
    like: moderator-soft-deletes-posts
    does: unapprove-post
    when: { param: action, is: multiunapproveposts }

  moderator-restores-posts:
    like: moderator-soft-deletes-posts
    does: restore-post
    when: { param: action, is: [multirestoreposts, multiapproveposts] }

  moderator-merges-posts:
    like: moderator-deletes-posts
    does: merge-posts
    when: { param: action, is: do_multimergeposts }
    post: { request: fields, split: "\n", match: '^mergepost\[(\d+)\]$' }
    into: { redirect: post }

  purge:
    does: purge-member
    request: POST moderation.php
    when: { param: action, is: do_purgespammer }
    accepted: *onward
    author: { param: uid }

examples:
  - name: a friendly permalink in the classic layout
    request: /community/post-71.html
    response: |
      <title>Tuning a mandolin</title><script src="/jscripts/thread.js"></script>
      <div class="navigation"><a href="forum-1.html">Music</a><a href="forum-6.html">Strings</a></div>
      <a href="showthread.php?mode=threaded&amp;tid=8&amp;pid=70"></a>
      <div class="post classic" id="post_70">
        <span class="largetext"><a href="user-2.html">ada</a></span>
        <div class="post_head"><strong><a href="thread-8-post-70.html">#1</a></strong>
          <span class="post_date">12-30-2025, 09:15 PM <span class="post_edit"><span title="12-31-2025, 08:00 AM"></span></span></span></div>
        <div class="post_body">It drifts <a href="attachment.php?aid=4">g.txt</a> (Taille : 9 / 12) [Image: <a href="http://a.example/g.png">http://a.example/g.png</a>]</div>
      </div>
      <div class="post classic" id="post_71">
        <div class="post_head"><strong><a href="thread-8-post-71.html">#2</a></strong></div>
        <div class="post_body"><blockquote><cite>ada a écrit : <a href="post-70.html#pid70" class="quick_jump"></a></cite>It drifts</blockquote>New pegs</div>
      </div>
      <div class="post deleted_post_hidden" id="post_72"><span class="largetext">bo</span></div>
      <div class="post unapproved_post" id="post_73"><div class="post_body">Buy</div></div>
      <span id="current_time">Date : 01-01-2026, 01:00 PM</span>
    expect:
      - does: view
        thread: 8
        board: 6
        title: Tuning a mandolin
        posts:
          - {
              post: 70,
              author: ada,
              first: true,
              text: It drifts,
              posted: '2025-12-30T20:15:00.000Z',
              attachments: [{ name: g.txt }],
            }
          - { post: 71, first: false, parent: 70, text: "It drifts\nNew pegs" }
          - { post: 72, author: bo, deleted: true, text: null }

  - name: dates with the day first, for a reader who has turned videos off
    request: /showthread.php?tid=8
    headers: { date: 'Tue, 20 Jan 2026 12:00:00 GMT' }
    response: |
      <div class="post" id="post_76"><span class="post_date">03-01-2026, 09:15</span>
        <div class="post_body">Listen [Video: <a href="https://v.example/?v=1">https://v.example/?v=1</a>]</div></div>
      <div class="post" id="post_77"><span class="post_date"><span title="19-01-2026">Gestern</span>, 10:30</span>
        <div class="post_body">[see: <a href="https://a.example/">https://a.example/</a>]</div></div>
      <span id="current_time">20-01-2026, 13:00</span>
    expect:
      - does: view
        posts:
          - { post: 76, text: Listen, posted: '2026-01-03T08:15:00.000Z' }
          - { post: 77, text: '[see: https://a.example/]', posted: '2026-01-19T09:30:00.000Z' }

  - name: attached pictures, small and whole
    request: /showthread.php?tid=8
    response: |
      <div class="post" id="post_78"><div class="post_body">Look</div>
        <a href="attachment.php?aid=6"><img src="attachment.php?thumbnail=6" class="attachment" title="Nom : a.png&#13;9 o"></a>
        <img src="attachment.php?aid=7" class="attachment" title="Nom : b.png&#13;9 o"></div>
    expect:
      - does: view
        posts:
          [
            {
              attachments:
                [{ name: a.png, href: 'attachment.php?aid=6' }, { name: b.png, href: 'attachment.php?aid=7' }],
            },
          ]

  - name: a missing thread
    request: /showthread.php?tid=99
    response: <table><tr><td class="trow1">No such thread</td></tr></table>
    expect: []

  - name: the archive
    request: /archive/index.php?thread-8-2.html
    response: <div class="post"><div class="message">It drifts</div></div>
    expect: [{ does: view, thread: 8, posts: [] }]

  - name: a new thread
    request: POST /newthread.php?fid=6&processed=1
    form: { action: do_newthread, subject: Picks, message: 'Thin or thick?[attachment=5]' }
    response: <meta http-equiv="refresh" content="2;URL=thread-9.html">
    expect: [{ does: new-thread, thread: 9, board: 6, title: Picks, text: Thin or thick? }]

  - name: a draft
    request: POST /newreply.php?tid=8
    form: { action: do_newreply, message: Later, savedraft: Save }
    headers: { location: 'usercp.php?action=drafts' }
    expect: []

  - name: a reply whose quote was removed
    request: POST /newreply.php?tid=8
    form: { action: do_newreply, message: Agreed, replyto: 71 }
    headers: { location: 'thread-8-post-74.html#pid74' }
    expect: [{ does: reply, thread: 8, post: 74, parent: 71 }]

  - name: a quick reply
    request: POST /newreply.php?ajax=1
    form: { action: do_newreply, tid: 8, message: 'Thanks :)' }
    response:
      {
        data: '<div class="post" id="post_75"><span class="largetext">ada</span><div class="post_body">Thanks</div></div>',
      }
    expect: [{ does: reply, thread: 8, post: 75, shown: { author: ada, text: Thanks } }]

  - name: a quick reply that waits for approval
    request: POST /newreply.php?ajax=1
    form: { action: do_newreply, tid: 8, message: Buy }
    response: { data: '<script> alert("Soon"); window.location = "thread-8-lastpost.html";</script>' }
    expect: []

  - name: an edit in place
    request: POST /xmlhttp.php?action=edit_post&do=update_post&pid=75
    form: { value: '[i]Many[/i] thanks' }
    response: { message: '<span>Many</span> thanks' }
    expect: [{ does: edit, post: 75, shown: { text: Many thanks } }]

  - name: the opening post is deleted
    request: POST /editpost.php?ajax=1&action=deletepost&delete=1&pid=70
    response: { data: '1', first: '1' }
    expect: [{ does: delete-thread, post: 70 }]

  - name: a moderator soft-deletes the posts that are ticked
    request: POST /moderation.php
    requestHeaders: { cookie: 'inlinemod_thread3=%7C5%7C; inlinemod_thread8=%7C71%7C74%7C' }
    form: { action: multisoftdeleteposts, tid: 8 }
    headers: { location: thread-8.html }
    expect: [{ does: delete-post, post: 71 }, { does: delete-post, post: 74 }]

  - name: a moderator deletes threads for good
    request: POST /moderation.php
    form: { action: do_multideletethreads, fid: 6, threads: '8|9' }
    headers: { location: forum-6.html }
    expect: [{ does: delete-thread, thread: 8 }, { does: delete-thread, thread: 9 }]

  - name: a post is restored
    request: POST /editpost.php?ajax=1&action=restorepost&restore=1&pid=71
    response: { data: '1', first: '0' }
    expect: [{ does: restore-post, post: 71 }]

  - name: version 1.6 at a rewritten address, for a member
    request: /Thread-Tuning-a-mandolin
    response: |
      <script src="/jscripts/thread.js"></script><a href="member.php?action=logout">Leave</a>
      <div class="navigation"><a href="forum-1.html">Music</a> <a href="forum-6.html">Strings</a>
        <span class="active">Tuning a mandolin</span></div>
      <table id="post_70"><tr><td><span class="largetext"><a href="member.php?action=profile&amp;uid=2">ada</a></span>
        <span id="edited_by_70">Changed by <a href="member.php?action=profile&amp;uid=1">mod</a></span>
        <div id="pid_70"><blockquote><cite><span>(Today)</span>Bo Lind Wrote:</cite>Flat?</blockquote>It drifts</div>
      </td></tr></table>
      <table id="post_73"><tr><td class="trow_shaded"><div id="pid_73">Buy</div></td></tr></table>
      <a href="printthread.php?tid=8">Print</a>
    expect:
      - does: view
        thread: 8
        title: Tuning a mandolin
        audience: member
        boards: [{ id: 1, name: Music }, { id: 6, name: Strings }]
        held: [73]
        posts: [{ post: 70, author: ada, authorId: 2, editor: mod, quotes: [{ author: Bo Lind }] }]

  - name: a theme that keeps only the ids
    request: /showthread.php?tid=8
    response: |
      <section id="post_list"><article id="post_70"><a href="user-2.html"><img src="a.png"></a><a href="user-2.html">ada</a>
        <div id="pid_70">Ask <a href="user-3.html">bo</a></div></article>
        <article id="post_71"><div id="pid_71">Ask <a href="user-3.html">bo</a></div></article></section>
    expect: [{ does: view, posts: [{ post: 70, author: ada, authorId: 2 }, { post: 71, author: null }] }]

  - name: a moderator opens an unapproved thread
    request: /showthread.php?tid=8&page=2
    response: |
      <div class="post" id="post_81"><div class="post_body">Thanks</div></div>
      <select name="action"><option value="approvethread">Approve</option></select>
    expect: [{ does: view, thread: 8, deleted: true }]

  - name: an announcement at a rewritten address
    request: /Announcement-House-rules
    response: <div id="posts"><div class="post" id="post_3"><div class="post_body" id="pid_3">Be kind</div></div></div>
    expect: []

  - name: a thread with a poll, which may wait for approval
    request: POST /newthread.php?fid=6
    form: { action: do_newthread, subject: Cheap, message: Buy, postpoll: 1 }
    headers: { location: 'polls.php?action=newpoll&tid=10' }
    expect: [{ does: new-thread, thread: 10, unproven: true }]

  - name: an edit that names one post in its URL and another in its form
    request: POST /xmlhttp.php?action=edit_post&do=update_post&pid=70
    form: { pid: 75, value: Mine }
    response: { message: Mine, editedmsg: 'Changed by <a href="user-3.html">bo</a>' }
    expect: [{ does: edit, post: 75, actor: bo }]

  - name: an edit that waits for approval
    request: POST /xmlhttp.php?action=edit_post&do=update_post&pid=75
    form: { value: Buy }
    response: { moderation_post: Soon, message: Thanks }
    expect: []

  - name: a reply that names one thread, and a draft in another
    request: POST /newreply.php?tid=8
    form: { action: do_newreply, pid: 90, message: Done }
    headers: { location: 'showthread.php?tid=12&pid=90#pid90' }
    expect: [{ does: reply, thread: 12, post: 90 }]

  - name: a deletion in which a post's id replaces the thread's
    request: POST /moderation.php
    form: { action: softdeletethread, tid: 8, pid: 90 }
    headers: { location: 'showthread.php?tid=12' }
    expect: []

  - name: a member ticks a post in a cookie and a field that the engine does not read
    request: POST /moderation.php
    requestHeaders: { cookie: 'inlinemod_searchx=%7C70%7C; inlinemod_thread8=%7C9999%7C' }
    form: { action: multisoftdeleteposts, tid: 8, searchid: x, posts: 70 }
    headers: { location: 'showthread.php?tid=8' }
    expect: [{ does: delete-post, post: 9999, unproven: true }]

  - name: a thread is renamed in the list
    request: POST /xmlhttp.php?action=edit_subject
    form: { tid: 8, value: Tuning solved }
    response: { subject: '<a href="showthread.php?tid=8">Tuning solved</a>' }
    expect: [{ does: rename-thread, thread: 8, title: Tuning solved }]

  - name: a moderator unapproves a thread
    request: POST /moderation.php
    form: { action: unapprovethread, tid: 8 }
    headers: { location: 'showthread.php?tid=8' }
    expect: [{ does: unapprove-thread, thread: 8 }]

  - name: a moderator merges posts
    request: POST /moderation.php
    form: { action: do_multimergeposts, tid: 8, 'mergepost[71]': 1, 'mergepost[74]': 1 }
    headers: { location: 'showthread.php?pid=71#pid71' }
    expect: [{ does: merge-posts, post: 74, into: 71 }]

  - name: a moderator purges a member
    request: POST /moderation.php
    form: { action: do_purgespammer, uid: 9 }
    headers: { location: 'member.php?action=profile&uid=9' }
    expect: [{ does: purge-member, author: 9 }]
