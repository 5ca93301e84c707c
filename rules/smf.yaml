# yaml-language-server: $schema=rules.schema.json
# Simple Machines Forum 2.1, with plain or search-engine-friendly URLs.
format: 1
name: Simple Machines Forum

signs: { after: 'var smf_scripturl' }

urls:
  thread:
    - (index.php)?topic={thread}(.*)&!action
    - topic(,|%2C){thread}(.*)(/**)
  post:
    - (index.php)?msg={post}&!action
    - (index.php)?topic={thread}.msg{post}&!action
    - topic(,|%2C){thread}.msg{post}(.html)(/**)
  board:
    - (index.php)?board={board}(.*)&!action
    - board(,|%2C){board}(.*)(/**)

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
    - a[href*="action=dlattach"] # shown only to those who may download
  alt: img.smiley
  code: [code, pre]
  quotePost: { css: cite a, attr: href, link: post }

source:
  markup: bbcode
  quotePost: { match: '[=.]msg=?(\d+)' }
  quoteAuthor: { match: '^\[quote author=([^\]=]{1,60}) link=' }

views:
  page:
    request:
      - (index.php)?topic={thread}(.*)&!action
      - index.php/topic(,|%2C){thread}(.*)(/**)?!action
    title: span#top_subject
    board: { css: 'link[rel=index]', attr: href, link: board }
    clock: time
    error: ['#fatal_error', 'div.login', 'div.approvebg']
    posts:
      # A post that waits for approval has another class.
      each: div.windowbg[id^=msg]
      id: { attr: id, match: '^msg(\d+)$' }
      text: div.inner[data-msgid]
      author: [{ css: '.poster h4 a[href*="action=profile"]' }, .poster h4]
      date: .postinfo a.smalltext
      reply: span.page_number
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
    request:
      - GET|POST (index.php)?action=(removetopic2|deletemsg|quickmod2)&topic={thread}(.*)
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
