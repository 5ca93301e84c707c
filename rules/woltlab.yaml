# yaml-language-server: $schema=rules.schema.json
# WoltLab Suite Forum 5 and 6, and Burning Board 3 and 4. New posts are read from pages: see docs/engines/woltlab.md.
format: 1
name: WoltLab Suite Forum

signs:
  [
    'body[id^="tpl_wbb_"]',
    'body[id^="tpl_wcf_"]',
    .wbbPost,
    { after: 'var WCF_PATH' },
    { after: 'var RELATIVE_WCF_DIR' },
  ]

boardSlugs: true

urls:
  thread:
    - index.php?=thread/{thread}/
    - (thread|Thread)/{thread}(-*)(/)
    - (index.php)?=(thread|Thread)/{thread}(-*)(/)
    - (index.php)?page=Thread&threadID={thread}
  post: ['index.php?=thread/&postID={post}', '**?postID={post}', '**#post{post}']
  board:
    - (board|Board)/{board}(-*)(/)
    - (index.php)?=(board|Board)/{board}(-*)(/)
    - (index.php)?page=Board&boardID={board}

secrets:
  params: [at]
  # The session in `s` and the form token in `t` are long hashes. Other sites use these names for harmless things.
  patterns: '[?&](?:amp;)?[st]=[\da-f]{40}[\w%+/=-]*'

content:
  drop:
    - .quoteBoxTitle
    - .quoteBoxIcon
    - .quoteBox > header
    - .quoteBox > .container > header
    - .quoteAuthorAvatar
    - .quoteHeader
    - .codeBoxHeader
    - .codeBox h3
    - .lineNumber
    - .codeLineNumbers
    - .spoilerBoxHeader
    - .spoilerBox > header
    - .toggleButton
    - .messageUserConsent
    - .wcfAdLocation
    - .attachmentThumbnailList
    - .attachmentFileList
  code: [pre, .codeBox ol]
  quotePost: [{ attr: cite, link: post }, { css: '.quoteBoxTitle a, header a, .quoteHeader a', attr: href, link: post }]
  quoteAuthor:
    - { attr: data-author }
    - { css: '.quoteBoxTitle, header h3', match: '^(?:Quote from|Zitat von) (.+)$' }
  card: .unfurlUrlCardContainer

source:
  markup: html

views:
  page:
    request:
      - (thread|Thread)/{thread}(-*)(/)
      - (index.php)?=(thread|Thread)/{thread}(-*)(/)
      - (index.php)?page=Thread&threadID={thread}
      - (index.php)?page=Thread&postID
    # Conversations, a member's posts and search results are other templates.
    anyAddress: ['body#tpl_wbb_thread', 'body#tplThread', 'header.wbbThread[data-thread-id]']
    thread:
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { css: 'header[data-thread-id], [data-thread-id]', attr: data-thread-id }
      - { css: 'input[name=threadID]', attr: value }
      - { after: 'var threadID = ', match: '^\d+' }
    title: ['h1.contentTitle', '.boxHeadline h1', '.mainHeadline h2', h1]
    boards:
      each: { part: above, css: '.breadcrumbs a, .breadCrumbs a' }
      id:
        - { attr: href, link: board }
        # Where an extension rewrites the addresses, boards have only their slugs. One with a number is the thread's.
        - all:
            - not: { part: above, css: '.breadcrumbs a, .breadCrumbs a', attr: href, link: board }
            - not: { attr: href, match: '-\d+/$|/\d+-[^/]*/$' }
            - { attr: href, match: '(?:^|[^/:])/(?!forums?/)([^/?#.]+)/$' }
    member: ['#userMenu', { part: above, css: 'a[href*=logout]' }]
    guest: ['#userLogin', '.loginLink']
    firstPage: { not: { request: url, match: '[?&](?:pageNo|postID|action)=' } }
    error: ['body#tpl_wcf_error', 'body#tpl_wcf_userException']
    posts:
      each: ['.wbbPost', '.wbbPostList article.message', '[id^=postRow]']
      id:
        - { attr: data-post-id }
        - { attr: data-object-id }
        - { attr: itemid, link: post }
        - { attr: id, match: '^postRow(\d+)$' }
        - { css: '.permalink, .messageQuickOptions a', attr: href, link: post }
      text: [.messageText, '[id^=postText]']
      author: [.messageAuthor .username, .username, .userName]
      authorId:
        - { attr: data-user-id }
        - { css: '.username a, a.username, .userName a', attr: href, match: '(?:[uU]ser/|userID=)(\d+)' }
      date:
        - { css: 'meta[itemprop=datePublished], meta[itemprop=dateCreated]', attr: content }
        - { css: woltlab-core-date-time, attr: date }
        - { css: time, attr: datetime }
      editor: .wbbPostEditNote a
      deleter: .wbbPostDeleteNote a
      first: { css: .messageQuickOptions a, is: ['#1', '1'] }
      reply: { css: .messageQuickOptions a, match: '^#?(?!1$)\d' }
      deleted: [':scope.messageDeleted', ':scope[data-is-deleted="1"]']
      unless: [':scope.messageDisabled', ':scope[data-is-disabled="1"]']
      attachments:
        each: ['.attachmentFileList a[href*=attachment]', '.attachmentThumbnailList a[href*=attachment]']
        name: [.messageAttachmentFilename, .attachmentFilename, { attr: title }, ':scope']

  # A quick reply is answered with all posts that are new to its author. One that waits for approval gets none.
  quick-reply:
    request: &proxy ['POST (index.php)?=ajax-proxy/', 'POST (index.php/)(AJAXProxy|ajax-proxy)(/)']
    when: &ofPost { form: className, is: 'wbb\data\post\PostAction' }
    counts: false
    in: { json: '[actionName=quickReply].returnValues.template' }
    thread: { form: 'parameters[objectID]' }
    posts: { like: page }

# All actions share one address, conversations' too. The answer names the action only once it has been checked and done.
actions:
  edit:
    does: edit
    request: *proxy
    when: [*ofPost, { json: actionName, is: save }]
    accepted: { json: returnValues.message }
    post: { form: 'parameters[objectID]' }
    text: { form: 'parameters[data][message]' }

  delete-post:
    does: delete-post
    request: *proxy
    when: [*ofPost, { json: actionName, is: [trash, delete] }]
    accepted: { json: 'objectIDs[*]' }
    post: { json: 'objectIDs[*]' }

  restore-post:
    like: delete-post
    does: restore-post
    when: [*ofPost, { json: actionName, is: restore }]

  unapprove-post:
    like: delete-post
    does: unapprove-post
    when: [*ofPost, { json: actionName, is: disable }]

  delete-thread:
    like: delete-post
    does: delete-thread
    when: [&ofThread { form: className, is: 'wbb\data\thread\ThreadAction' }, { json: actionName, is: [trash, delete] }]
    post: null
    thread: { json: 'objectIDs[*]' }

  restore-thread:
    like: delete-thread
    does: restore-thread
    when: [*ofThread, { json: actionName, is: restore }]

  unapprove-thread:
    like: delete-thread
    does: unapprove-thread
    when: [*ofThread, { json: actionName, is: disable }]

examples:
  - name: WoltLab Suite
    request: /forum/thread/14-a-slipping-chain/
    response: |
      <body id="tpl_wbb_thread"><a class="loginLink">Login</a>
      <nav class="breadcrumbs"><a href="/forum/">Forum</a><a href="/forum/board/2-bikes/">Bikes</a><a href="/forum/board/5-gears/">Gears</a></nav>
      <h1 class="contentTitle">A slipping chain</h1>
      <article class="wbbPost message" data-post-id="120"><meta itemprop="datePublished" content="2025-12-30T10:00:00+01:00">
        <div class="messageAuthor"><a href="/user/7-jutta/" class="username">Jutta</a></div>
        <ul class="messageQuickOptions"><li><a href="?postID=120#post120">#1</a></li></ul>
        <div class="messageText"><p>It slips.</p></div><div class="messageSignature">Ride on</div>
        <p class="wbbPostEditNote">Edited once, last by <a href="/user/3/">Sven</a></p></article>
      <article class="wbbPost message" data-post-id="121"><div class="messageText">
        <blockquote class="quoteBox" cite="/forum/thread/14-a-slipping-chain/?postID=120#post120"><div class="quoteBoxTitle">Quote from Jutta</div>It slips.</blockquote>
        <div class="spoilerBox"><div class="spoilerBoxHeader">Show spoiler</div><div class="spoilerBoxContent" style="display: none">It is worn.</div></div>
      </div></article>
    expect:
      - does: view
        thread: 14
        title: A slipping chain
        boards: [{ id: 2, name: Bikes }, { id: 5, name: Gears }]
        posts:
          - {
              post: 120,
              first: true,
              author: Jutta,
              authorId: 7,
              editor: Sven,
              posted: '2025-12-30T09:00:00.000Z',
              text: It slips.,
            }
          - { post: 121, parent: 120, quotes: [{ author: Jutta }], text: "It slips.\nIt is worn." }

  - name: a moderator's page, without friendly URLs
    request: /index.php?thread/14-a-slipping-chain/&pageNo=2
    response: |
      <body id="tpl_wbb_thread"><li id="userMenu"></li>
      <article class="wbbPost messageDeleted" data-post-id="140"><div class="messageText">Rude</div></article>
      <article class="wbbPost messageDisabled" data-post-id="141"><div class="messageText">Buy</div></article>
    expect: [{ does: view, thread: 14, audience: member, held: [141], posts: [{ post: 140, deleted: true }] }]

  - name: rewritten addresses
    request: /forum/gears/a-slipping-chain-14/
    response: |
      <body id="tpl_wbb_thread"><header data-thread-id="14"></header>
      <nav class="breadcrumbs"><a href="/forum/">Forum</a><a href="/forum/bikes/">Bikes</a><a href="/forum/gears/">Gears</a>
        <a href="/forum/gears/a-slipping-chain-14/">A slipping chain</a></nav>
      <article class="wbbPost" data-post-id="120"><div class="messageText">It slips.</div></article>
    expect: [{ does: view, thread: 14, boards: [{ id: bikes, name: Bikes }, { id: gears, name: Gears }] }]

  - name: Burning Board 3
    request: /index.php?page=Thread&threadID=14
    response: |
      <div id="postRow120" class="message"><p class="userName"><a href="index.php?page=User&amp;userID=7">Jutta</a></p>
      <div id="postText120">It slips.</div></div>
    expect: [{ does: view, thread: 14, posts: [{ post: 120, author: Jutta, authorId: 7, text: It slips. }] }]

  - name: a conversation
    request: /conversation/14-about-the-frame/
    response: <body id="tpl_wcf_conversation"><article class="message" data-object-id="120"><div class="messageText">Psst</div></article>
    expect: []

  - name: a member's posts
    request: /forum/user-post-list/7-jutta/
    response: |
      <body id="tpl_wbb_userPostList"><article class="wbbPost" data-thread-id="14" data-post-id="120"><div class="messageText">It sl…</div></article>
    expect: []

  - name: a quick reply
    request: POST /index.php?ajax-proxy/&t=1
    form: { className: 'wbb\data\post\PostAction', actionName: quickReply, 'parameters[objectID]': 14 }
    response:
      actionName: quickReply
      returnValues:
        { template: '<article class="wbbPost" data-post-id="150"><div class="messageText">Oil it.</div></article>' }
    expect: [{ does: fragment, thread: 14, posts: [{ post: 150, text: Oil it. }] }]

  - name: a quick reply that waits for approval
    request: POST /index.php?ajax-proxy/&t=1
    form: { className: 'wbb\data\post\PostAction', actionName: quickReply, 'parameters[objectID]': 14 }
    response: { actionName: quickReply, returnValues: { isVisible: false } }
    expect: []

  - name: a quick reply in a conversation
    request: POST /index.php?ajax-proxy/&t=1
    form: { className: 'wcf\data\conversation\message\ConversationMessageAction', 'parameters[objectID]': 14 }
    response:
      actionName: quickReply
      returnValues:
        { template: '<article class="wbbPost" data-object-id="150"><div class="messageText">Psst</div></article>' }
    expect: []

  - name: an inline edit
    request: POST /index.php?ajax-proxy/&t=1
    form:
      {
        className: 'wbb\data\post\PostAction',
        'parameters[objectID]': 120,
        'parameters[data][message]': <p>It jumps.</p>,
      }
    response: { actionName: save, objectIDs: [], returnValues: { message: <p>It jumps.</p> } }
    expect: [{ does: edit, post: 120, text: It jumps., source: <p>It jumps.</p> }]

  - name: an edit in a conversation
    request: POST /index.php?ajax-proxy/&t=1
    form:
      className: wcf\data\conversation\message\ConversationMessageAction
      parameters[objectID]: 120
      parameters[data][message]: Psst
    response: { actionName: save, objectIDs: [], returnValues: { message: Psst } }
    expect: []

  - name: a post goes to the recycle bin
    request: POST /index.php/AJAXProxy/?t=1
    form: { className: 'wbb\data\post\PostAction', actionName: trash, 'objectIDs[]': 121 }
    response: { actionName: trash, objectIDs: [121] }
    expect: [{ does: delete-post, post: 121 }]

  - name: a deletion that is not allowed
    request: POST /index.php?ajax-proxy/&t=1
    form: { className: 'wbb\data\post\PostAction', actionName: trash, 'objectIDs[]': 121 }
    status: 403
    response: { code: 403 }
    expect: []

  - name: a thread is restored
    request: POST /index.php?ajax-proxy/&t=1
    form: { className: 'wbb\data\thread\ThreadAction', actionName: restore, 'objectIDs[]': 14 }
    response: { actionName: restore, objectIDs: [14] }
    expect: [{ does: restore-thread, thread: 14 }]
