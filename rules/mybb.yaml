# yaml-language-server: $schema=rules.schema.json
# MyBB 1.8, with plain or search-engine-friendly URLs and either post layout.
format: 1
name: MyBB

signs: { after: 'var my_post_key = "' }

urls:
  thread:
    - showthread.php?tid={thread}
    - thread-{thread}(-*).html
    - (printthread|polls).php?tid={thread}
  post:
    - showthread.php?pid={post}#pid{post}
    - showthread.php?pid={post}
    - (thread-{thread}-)post-{post}.html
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
  remove:
    # An attachment placed in the text is followed by its download counter.
    - '<a href="attachment\.php\?aid=\d+"[^<>]*>[^<>]*</a> \([^()<>]*\)'
    # A reader who has turned images off gets "[Image: address]" where others get the image.
    - '\[[^\s:<>\[\]]{1,20}: <a [^<>]*>[^<>]*</a>(?<=\.(?:png|gif|jpg|jpeg|webp|PNG|GIF|JPG)</a>)\]'
  code: .codeblock
  quotePost: { css: a.quick_jump, attr: href, link: post }

source:
  markup: bbcode
  remove: '\[attachment=\d+\]'
  quotePost: { match: ' pid=["'']?(\d+)' }
  quoteAuthor: { match: '^\[quote=(?:"([^"]+)"|''([^'']+)'')' }

views:
  page:
    request:
      - showthread.php?tid={thread}
      - showthread.php
      - thread-{thread}(-*).html
      - post-{post}.html
    thread:
      - { part: above, css: 'a[href*="mode=threaded"], a[href*="mode=linear"]', attr: href, link: thread }
      - { part: below, css: 'a[href*="printthread.php"]', attr: href, link: thread }
    title: title
    board: { part: above, css: div.navigation a, attr: href, link: board, last: true }
    deleted: { part: below, after: 'thread_deleted = "', match: '^1' }
    clock: span#current_time
    # A missing thread is answered with 200 too, but only a real one loads this script.
    error: { not: 'script[src*="/thread.js"]' }
    posts:
      each: div.post[id^=post_]
      id: { attr: id, match: '^post_(\d+)$' }
      text: div.post_body
      author: span.largetext
      date: [{ css: span.post_date, without: .post_edit, inside: [{ css: 'span[title]', attr: title }, ':scope'] }]
      first: { css: .post_head strong a, is: '#1' }
      reply: { css: .post_head strong a, match: '^#\d' }
      # Members get a notice in place of the text. Moderators still get the text.
      deleted: :scope:is(.deleted_post, .deleted_post_hidden)
      unless: :scope.unapproved_post:not(.deleted_post)
      attachments:
        each: a[href^="attachment.php"]

  # These show no post ids, so they are only counted.
  print:
    request: printthread.php?tid={thread}
    when: { css: span.largetext a, attr: href, link: thread }
  archive:
    request:
      - archive/(index.php/)thread-{thread}(-*).html
      - archive/(index.php)?=thread-{thread}(-*).html
    when: div.post div.message

actions:
  # Success is a redirect or a page that refreshes, by each user's choice. Where it leads tells the outcome: a draft to
  # the control panel, and a post that waits for approval to the board or thread with no post id.
  new-thread:
    does: new-thread
    request: POST newthread.php
    when: { param: action, is: do_newthread }
    unless: { form: newattachment }
    accepted: { redirect: thread }
    thread: { redirect: thread }
    board: { param: fid }
    title: { form: subject }
    text: { form: message }

  quick-reply:
    like: reply
    request: POST newreply.php?ajax=1
    # The new post's markup or, if it lands on another page, a script that goes there.
    accepted: { json: data }
    # That script first shows a notice if the post waits for approval.
    refused: { json: data, match: '^<script[^<>]*>\s*alert\(' }
    post: null
    shown:
      like: page
      each: { json: data, css: 'div.post[id^=post_]' }

  reply:
    does: reply
    request: POST newreply.php
    when: { param: action, is: do_newreply }
    unless: { form: newattachment }
    accepted: { redirect: post }
    thread: { param: tid }
    post: { redirect: post }
    parent: { form: replyto }
    text: { form: message }

  edit:
    does: edit
    request: POST editpost.php
    when: { param: action, is: do_editpost }
    unless: { form: newattachment }
    accepted: [{ redirect: post }, { redirect: url, match: 'polls\.php' }]
    thread: { redirect: thread }
    post: { param: pid }
    title: { form: subject }
    text: { form: message }

  quick-edit:
    does: edit
    request: POST xmlhttp.php?action=edit_post&do=update_post&pid={post}
    accepted: { json: message }
    refused: [{ json: moderation_post }, { json: moderation_thread }]
    text: { form: value }
    shown:
      text: { json: message }

  # Deleting the opening post deletes its thread.
  delete-opening-post:
    like: delete-post
    does: delete-thread
    when: [inherit, &opening { any: [{ json: first, is: 1 }, { json: data, is: 3 }, { redirect: board }] }]

  delete-post:
    does: delete-post
    request: POST editpost.php
    when: [{ param: action, is: deletepost }, { param: delete, is: 1 }]
    accepted: [{ json: data, is: [1, 2, 3] }, { redirect: thread }, { redirect: post }, { redirect: board }]
    post: { param: pid }

  restore-opening-post:
    like: restore-post
    does: restore-thread
    when: [inherit, *opening]

  restore-post:
    like: delete-post
    does: restore-post
    when: [{ param: action, is: restorepost }, { param: restore, is: 1 }]

  # "deletethread" and "multideleteposts" only ask. Soft deletion acts at once, and keeps the selection in a cookie.
  moderator-deletes-thread:
    does: delete-thread
    request: POST moderation.php
    when: { param: action, is: [do_deletethread, softdeletethread] }
    accepted: { redirect: url }
    thread: { param: tid }

  moderator-restores-thread:
    like: moderator-deletes-thread
    does: restore-thread
    when: { param: action, is: restorethread }

  moderator-deletes-threads:
    like: moderator-deletes-thread
    when: { param: action, is: [do_multideletethreads, multisoftdeletethreads] }
    thread:
      - { form: threads, split: '|' }
      - { all: [{ not: { form: threads } }, { cookie: 'inlinemod_search{searchid}' }] }
      - { all: [{ not: [{ form: threads }, { form: searchid }] }, { cookie: 'inlinemod_forum{fid}' }] }

  moderator-restores-threads:
    like: moderator-deletes-threads
    does: restore-thread
    when: { param: action, is: multirestorethreads }

  moderator-deletes-posts:
    does: delete-post
    request: POST moderation.php
    when: { param: action, is: [do_multideleteposts, multisoftdeleteposts] }
    accepted: { redirect: url }
    post:
      - { form: posts, split: '|' }
      - { all: [{ not: { form: posts } }, { cookie: 'inlinemod_search{searchid}' }] }
      - { all: [{ not: [{ form: posts }, { form: searchid }] }, { cookie: 'inlinemod_thread{tid}' }] }

  moderator-restores-posts:
    like: moderator-deletes-posts
    does: restore-post
    when: { param: action, is: multirestoreposts }
