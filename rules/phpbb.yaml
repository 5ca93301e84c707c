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
    request: viewtopic.php?!view=print
    thread: { css: h2.topic-title a, attr: href, link: thread }
    title: h2.topic-title a
    board: { part: above, css: '[data-forum-id]', attr: data-forum-id, last: true }
    firstPage: { css: 'link[rel=canonical]:not([href*="start="])' }
    error: ['div#message', 'form#login', 'form#login_forum']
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
