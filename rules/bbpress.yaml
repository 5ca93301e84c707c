# yaml-language-server: $schema=rules.schema.json
# bbPress 2, with any WordPress theme. A thread's id is its opening post's, and its usual address has no id.
format: 1
name: bbPress

signs: ['#bbpress-forums', body.bbpress, 'link[href*="/plugins/bbpress/"]', 'link#bbp-default-css']

boardSlugs: true

urls:
  # WordPress leads from these to the post, whatever its permalinks are.
  thread: ['?p={thread}']
  post: ['?p={post}#post-{post}', '**#post-{post}']

secrets:
  params: [_wpnonce, _ajax_nonce, nonce]

content:
  drop:
    - .bbp-reply-revision-log
    - .bbp-topic-revision-log
    # What common plugins append to the text.
    - .bbp-signature
    - .bbp-attachments
    - .d4p-bbt-quote-title
    - .sharedaddy
    - .wpulike
    - .bbp-admin-links
    - .adsbygoogle
    - iframe.wp-embedded-content
  card: blockquote.wp-embedded-content
  quotePost: { css: .d4p-bbt-quote-title a, attr: href, link: post }

source:
  markup: html

views:
  page:
    request: ['topic/*(/page/*)(/)', '(index.php)?topic&!edit', '(index.php)?post_type=topic&p']
    # The operator chooses the words in the address. Profiles and searches show whole posts too, under other classes.
    anyAddress: 'body.single-topic:not(.topic-edit)'
    # Other plugins have pages under topic/ as well.
    when: { any: [body.single-topic, 'ul[id^="topic-"][id$="-replies"]'] }
    unless: [body.topic-edit, body.topic-merge, body.topic-split, body.bbp-user-page, .type-topic.status-pending]
    thread:
      - { css: body.single-topic, attr: class, match: '\bpostid-(\d+)' }
      - { css: '[id^="topic-"][id$="-replies"]', attr: id, match: '\d+' }
      - { css: '[id^="bbp-topic-"][id$="-lead"]', attr: id, match: '\d+' }
    title: [.bbp-breadcrumb-current, h1.entry-title, { css: 'meta[property="og:title"]', attr: content }, h1]
    # Only a thread's own board has a number on the page, so the boards above it go by their slugs.
    # From 2.6, which adds loop-item, an opening post among its replies is one level off: its "topic" is the board.
    boards:
      each:
        - { part: above, css: '.bbp-breadcrumb a.bbp-breadcrumb-forum:has(~ a.bbp-breadcrumb-forum)' }
        - { css: '.bbp-lead-topic [class*="bbp-parent-forum-"], .bbp-replies [class*="bbp-parent-forum-"]', last: true }
      id:
        - { attr: href, match: '[/=]([^/=]+)/?$' }
        - { css: ':scope.type-topic[class*=loop-item-]', attr: class, match: 'bbp-parent-topic-(\d+)' }
        - { attr: class, match: 'bbp-parent-forum-(\d+)' }
      name: [':scope[href]', { part: above, css: .bbp-breadcrumb a.bbp-breadcrumb-forum, last: true }]
    member: body.logged-in
    guest: body:not(.logged-in)
    deleted: ['.type-topic.status-trash', '.type-topic.status-spam']
    posts:
      each:
        any:
          # Some themes put the author beside the element that bbPress gives its classes to.
          - '.bbp-replies [id^="post-"]:has(.type-reply)'
          - '[class*="bbp-parent-forum-"]'
          - .type-reply
          # The theme's own element for the page has this class too.
          - ':is(.type-topic, [id^="bbp-topic-"][id$="-lead"]):not(:has(.type-reply, .bbp-replies, #bbpress-forums))'
      # Lists of related threads have these classes too, but no text.
      id:
        all:
          - &text '.bbp-reply-content, .bbp-topic-content, [class*=topic-content]'
          - any: [{ attr: class, match: '(?:^|\s)post-(\d+)' }, { attr: id, match: '^(?:post|bbp-topic)-(\d+)' }]
      text: *text
      author:
        - .bbp-author-name:not([class*=revision-log] *)
        - ':is(.bbp-reply-author, .bbp-topic-author) a'
        - { css: '.bbp-reply-author, .bbp-topic-author', without: '.bbp-author-role, .bbp-reply-ip, .bbp-topic-ip' }
        - 'a:has(img.avatar)'
      authorId: { css: ':scope, .type-reply', attr: class, match: '\buser-id-(\d+)' }
      editor: { css: '.bbp-reply-revision-log .bbp-author-name, .bbp-topic-revision-log .bbp-author-name', last: true }
      first: [':scope.type-topic', ':scope[id$="-lead"]']
      deleted: [':scope:is(.status-trash, .status-spam)', '.type-reply:is(.status-trash, .status-spam)']
      unless: [':scope:is(.status-pending, .status-draft)', '.type-reply:is(.status-pending, .status-draft)']
      attachments:
        each: .bbp-attachments a[href]:not([href*="d4pbbaction"])
        name: [':scope', { attr: title }]

# A request for an edit form that one may not use is redirected to the post, exactly as an accepted write is, and any form
# can be sent to that address. So a redirect from there proves nothing: the page that the browser loads next does.
actions:
  new-thread:
    does: new-thread
    request: &anywhere ['POST (forum|topic|reply)/**', 'POST **']
    when: { form: action, is: bbp-new-topic }
    accepted: { status: 302 }
    # A thread that is not published has no slug yet.
    refused: { header: location, match: '[?&]post_type=\w+&p=\d' }
    unproven: true
    board: { form: bbp_forum_id }
    title: { form: bbp_topic_title }
    text: { form: bbp_topic_content }

  reply:
    does: reply
    request: *anywhere
    when: { form: action, is: bbp-new-reply }
    accepted: { all: [{ status: 302 }, { redirect: post }] }
    unproven:
      # An edit form's address under any slug or spelling, and scripts that redirect wherever they are told to.
      - { request: url, match: '/edit\b|/\d+/[^/?]+/*(?:\?|$)|%[2-7]|[?&;]\+*(?:edit|redirect)|/wp-|(?<!/index)\.php' }
      - { request: fields, match: '(?:^|\n) *edit' }
      - { form: '*redirect*', match: '#' }
      # A reply that waits for approval is redirected the same way. These are the likely ones.
      - { form: bbp_anonymous_name }
      - { header: location, match: '[?&]post_type=\w+&p=\d' }
      - { form: bbp_reply_content, match: '://[^:]*(?::(?!//)[^:]*){0,3}://' }
    thread: { form: bbp_topic_id }
    post: { redirect: post }
    parent: { param: bbp_reply_to }
    text: { form: bbp_reply_content }

  edit-reply:
    like: reply
    does: edit
    when: { form: action, is: bbp-edit-reply }
    unproven: true
    thread: null
    parent: null

  edit-thread:
    like: new-thread
    does: edit
    when: { form: action, is: bbp-edit-topic }
    board: null
    thread: { form: bbp_topic_id }
    post: { form: bbp_topic_id }

  # Moderation is a GET. Only a moderator is ever sent on to view=all, unless the request itself says where to go.
  trash-reply:
    does: delete-post
    request: '(topic/)**?action=bbp_toggle_reply_trash&sub_action=trash&reply_id={post}'
    accepted: { all: [{ status: 302 }, { header: location, match: '[?&]view=all' }] }
    refused:
      - {
          request: url,
          match: '[?&;](?!(?:action|sub_action|reply_id|topic_id|_wpnonce|view|topic|paged|post_type|p|bbp_reply_to|lang)=)',
        }
      - { request: url, match: ';|/wp-(?:login|admin)|/edit/?\?' }
      - { header: location, match: 'action=bbp_' }
    post: { redirect: post }

  trash-thread:
    like: trash-reply
    does: delete-thread
    request: '(topic/)**?action=bbp_toggle_topic_trash&sub_action=trash&topic_id={thread}'
    post: null

  # These links toggle. From a page with view=all both directions are answered alike, and the next page tells.
  spam-reply:
    like: trash-reply
    request: '(topic/)**?action=bbp_toggle_reply_spam&reply_id={post}&!view'

  unapprove-reply:
    like: trash-reply
    does: unapprove-post
    request: '(topic/)**?action=bbp_toggle_reply_approve&reply_id={post}&!view'

  spam-thread:
    like: trash-thread
    request: '(topic/)**?action=bbp_toggle_topic_spam&topic_id={thread}'

  unapprove-thread:
    like: trash-thread
    does: unapprove-thread
    request: '(topic/)**?action=bbp_toggle_topic_approve&topic_id={thread}'

  # Nothing in these answers is for moderators only.
  restore-reply:
    like: trash-reply
    does: restore-post
    request: '(topic/)**?action=bbp_toggle_reply_trash&sub_action=untrash&reply_id={post}'
    accepted: { all: [{ status: 302 }, { redirect: post }] }
    unproven: { not: { header: location, match: '[?&]view=all' } }

  restore-thread:
    like: trash-thread
    does: restore-thread
    request: '(topic/)**?action=bbp_toggle_topic_trash&sub_action=untrash&topic_id={thread}'
    accepted: { status: 302 }
    unproven: true

  # The link is offered in the list that view=all gives, or in place of the trash where WordPress has none.
  delete-reply:
    like: trash-reply
    request: '(topic/)**?action=bbp_toggle_reply_trash&sub_action=delete&reply_id={post}'

  # The dashboard's lists. WordPress names what it has moved to the trash, and keeps the list's kind in the address.
  dashboard-trash-replies:
    does: delete-post
    request: 'wp-admin/(edit|post).php?!trashed&!ids'
    when: [{ header: location, match: '[?&]post_type=reply(?:&|$)' }, { header: location, match: '[?&]trashed=[1-9]' }]
    accepted: { any: [{ query: action }, { query: action2 }], is: trash }
    refused: { header: location, match: '[?&]action' }
    post: { header: location, match: '[?&]ids=([^&]+)', inside: { split: '%2C' } }

  dashboard-trash-threads:
    like: dashboard-trash-replies
    does: delete-thread
    when: [{ header: location, match: '[?&]post_type=topic(?:&|$)' }, { header: location, match: '[?&]trashed=[1-9]' }]
    post: null
    thread: { header: location, match: '[?&]ids=([^&]+)', inside: { split: '%2C' } }

examples:
  - name: a thread for a moderator
    request: /forums/topic/night-trains/?view=all
    response: |
      <body class="topic bbpress single-topic postid-40 logged-in"><article id="post-40" class="post-40 type-topic"><div id="bbpress-forums">
      <p class="bbp-breadcrumb"><a href="/forums/forum/travel/" class="bbp-breadcrumb-forum">Travel</a>
        <a href="/forums/forum/travel/rail/" class="bbp-breadcrumb-forum">Rail</a><span class="bbp-breadcrumb-current">Night trains</span></p>
      <ul id="topic-40-replies" class="bbp-replies"><li class="bbp-header"><div class="bbp-reply-content">Posts</div></li><li>
      <div class="loop-item-0 user-id-3 bbp-parent-forum-5 bbp-parent-topic-8 post-40 type-topic status-publish">
        <div class="bbp-reply-author"><span class="bbp-author-name">Tove</span></div>
        <div class="bbp-reply-content"><p>Any left?</p>
          <ul class="bbp-topic-revision-log"><li>Modified by <span class="bbp-author-name">Max</span></li></ul></div></div>
      <div class="user-id-4 bbp-parent-forum-8 bbp-parent-topic-40 post-41 type-reply status-trash"><div class="bbp-reply-content">Rude</div></div>
      <div class="user-id-0 bbp-parent-forum-8 bbp-parent-topic-40 post-42 type-reply status-pending"><div class="bbp-reply-content">Buy</div></div>
      </li></ul></div></article>
      <ul class="bbp-parent-forum-9 post-77 type-topic status-publish"><li>A related thread</li></ul>
    expect:
      - does: view
        thread: 40
        title: Night trains
        boards: [{ id: travel, name: Travel }, { id: 8, name: Rail }]
        audience: member
        held: [42]
        posts:
          - { post: 40, first: true, author: Tove, authorId: 3, editor: Max, text: Any left? }
          - { post: 41, first: false, deleted: true }

  - name: a thread with no replies, under other words
    request: /foren/thema/nachtzug/
    response: |
      <body class="bbpress single-topic postid-50"><ul id="topic-50-replies" class="bbp-replies"><li>
      <div class="loop-item-0 bbp-parent-forum-5 bbp-parent-topic-8 post-50 type-topic"><div class="bbp-reply-content">Gibt es sie noch?</div></div></li></ul>
    expect: [{ does: view, thread: 50, board: 8, posts: [{ post: 50 }] }]

  - name: an opening post that stands apart
    request: /?topic=night-trains
    response: |
      <body class="bbpress single-topic postid-40"><ul id="bbp-topic-40-lead" class="bbp-lead-topic"><li>
      <div id="post-40" class="bbp-parent-forum-8 post-40 type-topic"><div class="bbp-topic-author">A guest <div class="bbp-topic-ip">192.0.2.9</div></div>
        <div class="bbp-topic-content">Any left?</div></div></li></ul>
    expect: [{ does: view, thread: 40, board: 8, posts: [{ post: 40, first: true, author: A guest }] }]

  - name: a member's replies
    request: /forums/users/tove/replies/
    response: |
      <body class="bbpress bbp-user-page"><ul id="topic-0-replies" class="bbp-replies"><li>
      <div class="bbp-parent-forum-8 bbp-parent-topic-40 post-41 type-reply"><div class="bbp-reply-content">Some</div></div></li></ul>
    expect: []

  - name: a new thread
    request: POST /forums/forum/rail/
    form: { action: bbp-new-topic, bbp_forum_id: 8, bbp_topic_title: Sleepers, bbp_topic_content: Top <em>bunk</em>? }
    headers: { location: 'http://forum.example/forums/topic/sleepers/' }
    expect: [{ does: new-thread, thread: null, board: 8, title: Sleepers, text: Top bunk?, unproven: true }]

  - name: a new thread that waits for approval
    request: POST /forums/forum/rail/
    form: { action: bbp-new-topic, bbp_topic_title: Buy, bbp_topic_content: Buy }
    headers: { location: 'http://forum.example/?post_type=topic&p=61' }
    expect: []

  - name: a reply
    request: POST /forums/topic/night-trains/
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_to: 41, bbp_reply_content: A few }
    headers: { location: 'http://forum.example/forums/topic/night-trains/#post-43' }
    expect: [{ does: reply, thread: 40, post: 43, parent: 41, unproven: false }]

  - name: a guest's reply, sent to the edit form of a post
    request: POST /foren/antwort/41/bearbeiten/
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_content: Planted }
    headers: { location: 'http://forum.example/foren/thema/night-trains/#post-41' }
    expect: [{ does: reply, unproven: true }]

  - name: the same, where the form's own fields ask for the edit form
    request: POST /
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_content: Planted, reply: 41, edit: 1 }
    headers: { location: 'http://forum.example/forums/topic/night-trains/#post-41' }
    expect: [{ does: reply, unproven: true }]

  - name: a reply with two links, which WordPress holds by default
    request: POST /forums/topic/night-trains/page/2/
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_content: 'Buy: https://a.example or: https://b.example' }
    headers: { location: 'http://forum.example/forums/topic/night-trains/page/2/#post-44' }
    expect: [{ does: reply, unproven: true }]

  - name: a refused reply, which is answered with the page
    request: POST /forums/topic/night-trains/
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_content: A few }
    response: <div class="bbp-template-notice error">Duplicate</div>
    expect: []

  - name: an edit, or a guest's attempt at one
    request: POST /forums/reply/43/edit/
    form: { action: bbp-edit-reply, bbp_reply_id: 43, bbp_reply_content: Many }
    headers: { location: 'http://forum.example/forums/topic/night-trains/#post-43' }
    expect: [{ does: edit, post: 43, unproven: true }]

  - name: a reply goes to the trash
    request: /forums/topic/night-trains/?action=bbp_toggle_reply_trash&sub_action=trash&reply_id=43&_wpnonce=0a1b2c3d4e
    headers: { location: 'http://forum.example/forums/topic/night-trains/?view=all#post-43' }
    expect: [{ does: delete-post, post: 43, unproven: false }]

  - name: a guest asks for the same at the address of the edit form
    request: /forums/reply/43/%65dit/?action=bbp_toggle_reply_trash&sub_action=trash&reply_id=43
    headers: { location: 'http://forum.example/forums/topic/night-trains/#post-43' }
    expect: []

  - name: a member has the login page send them on to view=all
    request: /wp-%6Cogin.php?action=bbp_toggle_reply_trash&sub_action=trash&reply_id=43&redirect_to=/?view=all%23post-43
    headers: { location: '/?view=all#post-43' }
    expect: []

  - name: a second id under a name that PHP reads as the first
    request: /forums/topic/night-trains/?action=bbp_toggle_topic_trash&sub_action=trash&topic_id=40&topic.id=60
    headers: { location: 'http://forum.example/?post_type=topic&p=60&view=all' }
    expect: []

  - name: WordPress corrects the address and keeps its query
    request: /forums/topic/night-trains?action=bbp_toggle_topic_trash&sub_action=trash&topic_id=40&view=all
    status: 301
    headers:
      {
        location: 'http://forum.example/forums/topic/night-trains/?action=bbp_toggle_topic_trash&sub_action=trash&topic_id=40&view=all',
      }
    expect: []

  - name: a reply is unapproved
    request: /forums/topic/night-trains/?action=bbp_toggle_reply_approve&reply_id=43&_wpnonce=0a1b2c3d4e
    headers: { location: 'http://forum.example/forums/topic/night-trains/?view=all#post-43' }
    expect: [{ does: unapprove-post, post: 43 }]

  - name: the same link from a moderator's list, where it may as well approve
    request: /forums/topic/night-trains/?view=all&action=bbp_toggle_reply_approve&reply_id=43&_wpnonce=0a1b2c3d4e
    headers: { location: 'http://forum.example/forums/topic/night-trains/?view=all#post-43' }
    expect: []

  - name: two replies go to the trash from the dashboard
    request: /wp-admin/edit.php?post_type=reply&action=trash&post%5B%5D=41&post%5B%5D=43
    headers: { location: '/wp-admin/edit.php?post_type=reply&paged=1&trashed=2&ids=41%2C43&locked=0' }
    expect: [{ does: delete-post, post: 41 }, { does: delete-post, post: 43 }]

  - name: a reply to a thread that waits for approval, and so waits too
    request: POST /?post_type=topic&p=40
    form: { action: bbp-new-reply, bbp_topic_id: 40, bbp_reply_content: Buy }
    status: 302
    headers: { location: '/?post_type=topic&p=40#post-41' }
    expect: [{ does: reply, post: 41, unproven: true }]
