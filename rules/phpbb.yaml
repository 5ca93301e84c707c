# yaml-language-server: $schema=rules.schema.json
format: 1
name: phpBB 3

signs: [body#phpbb]

urls:
  thread:
    - viewtopic.php?t={thread}
  post:
    - viewtopic.php?p={post}#p{post}
    - viewtopic.php?p={post}
  board:
    - viewforum.php?f={board}

secrets:
  params: [sess, hash, confirm_key, form_token]

content:
  drop: [blockquote cite, .codebox > p, .inline-attachment]
  alt: [img.smilies, img.emoji]
  quotePost: [{ attr: cite, link: post }, { css: 'cite a[data-post-id]', attr: data-post-id }]
  quoteAuthor: cite a[href*=viewprofile]

source:
  markup: bbcode
  quotePost: { match: ' post_id=(\d+)' }
  quoteAuthor: { match: '^\[quote=(?:"([^"]+)"|([^\s\]"]+))' }

views:
  page:
    request: viewtopic.php?!view=print
    thread: { css: h2.topic-title a, attr: href, link: thread }
    title: h2.topic-title a
    board: { part: above, css: '[data-forum-id]', attr: data-forum-id, last: true }
    firstPage: { css: 'link[rel=canonical]:not([href*="start="])' }
    error: ['div#message', form#login]
    posts:
      each: div.post.has-profile
      id: { attr: id, match: '^p(\d+)$' }
      text: div.content
      author: p.author [class^=username]
      date: { css: p.author time, attr: datetime }
      deleted: :scope.deleted
      attachments: { each: dl.attachbox a.postlink }

actions:
  new-thread:
    does: new-thread
    request: POST posting.php?mode=post
    when: { form: post }
    accepted: { redirect: thread }
    thread: { redirect: thread }
    board: { param: f }
    title: { form: subject }
    text: { form: message }
  reply:
    does: reply
    request: POST posting.php?mode=(reply|quote)
    when: { form: post }
    accepted: { redirect: post }
    thread: { query: t }
    post: { redirect: post }
    text: { form: message }
  edit:
    does: edit
    request: POST posting.php?mode=edit&p={post}
    when: { form: post }
    accepted: { redirect: post }
    title: { form: subject }
    text: { form: message }
  delete-post:
    does: delete-post
    request: POST posting.php?mode=(soft_)delete&p={post}
    when: { form: confirm }
    accepted: { all: [{ status: 200 }, { redirect: url }] }
  delete-thread:
    does: delete-thread
    request: POST mcp.php
    when: [{ param: action, is: delete_topic }, { form: confirm }]
    accepted: [{ json: REFRESH_DATA }, { all: [{ status: 200 }, { redirect: url }] }]
    thread: { form: 'topic_id_list[*]' }
