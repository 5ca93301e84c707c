# yaml-language-server: $schema=rules.schema.json
# NodeBB 2 to 4, with any theme: every page holds its own data as JSON.
format: 1
name: NodeBB

signs: [script#ajaxify-data, { json: template.name }]

urls:
  thread: topic/{thread}(/**)
  post: post/{post}
  board: category/{board}(/**)

content:
  alt: img.emoji
  # The quote button's "@name said in TITLE:".
  remove: '<p dir="auto">(?:<a class="plugin-mentions[^<>]*>@(?:<bdi>)?[^<>]*(?:</bdi>)?</a>|@)[^<>]{1,80}<a href="[^"<>]*"(?<=/post/\d{1,20}")[^<>]*>[^<>]*</a>[^<>]{1,20}</p>\s*(?=<blockquote)'

source:
  markup: markdown

views:
  # Moving about in the application.
  api:
    request: api/topic/{thread}(/**)
    unless: { json: scheduled }
    thread: { json: tid }
    title: { json: title, decode: true }
    board: { json: cid }
    deleted: { json: deleted }
    # A redirect is answered with 200, and the address as a string.
    error: { not: { json: tid } }
    posts:
      each: { json: 'posts[*]' }
      id: { json: pid }
      text: { json: content }
      author: { json: user.username, decode: true }
      date: { json: timestamp }
      parent: { json: toPid }
      first: { json: '[pid=@$.mainPid]' }
      deleted: { json: deleted }
      # Most readers get a notice, not HTML, in place of a deleted post's text.
      withheld: { all: [{ json: deleted }, { json: content, match: '^[^<]' }] }
      attachments:
        each: { json: content, css: 'a[href*="/assets/uploads/"]' }

  # The first page that a browser loads.
  page:
    like: api
    request: topic/{thread}(/**)
    when: { header: content-type, match: html }
    in: { css: script#ajaxify-data, inside: { json: '$' } }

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
    request: POST api/v3/topics/{thread}
    accepted: { json: response.pid }
    refused: { json: response.topic.scheduled }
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
    request: PUT api/v3/posts/{post}
    thread: { json: response.tid }
    title: { form: title }

  # With /state the deletion is soft; without, it is for good.
  delete-post:
    does: delete-post
    request: DELETE api/v3/posts/{post}(/state)
    accepted: { json: status.code, is: ok }

  delete-thread:
    like: delete-post
    does: delete-thread
    request: DELETE api/v3/topics/{thread}(/state)

  restore-post:
    like: delete-post
    does: restore-post
    request: PUT api/v3/posts/{post}/state

  restore-thread:
    like: delete-post
    does: restore-thread
    request: PUT api/v3/topics/{thread}/state
