# yaml-language-server: $schema=rules.schema.json
# XenForo 1 and 2. New posts are read from pages: see docs/engines/xenforo.md.
format: 1
name: XenForo

signs:
  [
    'html#XF',
    'html#XenForo',
    '[data-xf-init]',
    { json: visitor.conversations_unread },
    { json: _visitor_conversationsUnread },
  ]

urls:
  # Every XenForo answers at index.php, with friendly URLs or without.
  thread: ['index.php?=threads/{thread}/', 'threads/(*.){thread}(/**)', '(index.php)?=threads/(*.){thread}(/*)']
  post:
    - index.php?=posts/{post}/
    - posts/{post}(/**)
    - goto/post?id={post}
    - (index.php)?=goto/post&id={post}
    - threads/*/post-{post}
    - '**#post-{post}'
  board:
    - (forums|categories)/(*.){board}(/)
    - (index.php)?=(forums|categories)/(*.){board}(/)
    # A category that has no page of its own is an anchor on the index.
    - '**#*.{board}'

secrets:
  params: [_xfToken, _xfSessionId]
  # A link that acts carries the form token in `t`: a time and a hash, and in XenForo 1 the member's id in front.
  patterns: '[?&](?:amp;)?t=(?:\d{1,10}(?:,|%2C))?\d{10}(?:,|%2C)[\da-f]{32,40}'

content:
  drop:
    - .bbCodeBlock-title
    - .bbCodeBlock-expandLink
    - .bbCodeBlock-shrinkLink
    - .bbCodeBlock .type
    - .quoteExpand
    - .messageTextEndMarker
    - .js-selectToQuoteEnd
    - .bbMediaWrapper-fallback
    - .adsbygoogle
    - .samBannerUnit
    - .samCodeUnit
    - .samItem
  quote: [.bbCodeBlock--quote, .bbCodeQuote]
  quotePost:
    - { attr: data-source, match: '^post: ?(\d+)' }
    - { css: 'a.bbCodeBlock-sourceJump, a.AttributionLink', attr: href, link: post }
  quoteAuthor:
    - { attr: data-quote }
    - { attr: data-author }
    # XenForo 2.0 gives the name only inside a phrase.
    - { css: .bbCodeBlock-title, match: '^(.{1,50}) (?:said|schrieb|a dit|dijo|ha detto|zei|\S{6,7}\(а\)):$' }
    - { css: .bbCodeBlock-title, match: '^Zitat von (.{1,50}):$' }
  card: .bbCodeBlock--unfurl
  embed: [.bbImageWrapper, .lbContainer--inline]
  embedLink: [{ css: img, attr: data-url }, { attr: data-src }]
  notice: [.bbCodeBlock--hide, .bbCodeBlock--hidden, .messageHide]

source:
  markup: html

views:
  page:
    request:
      - threads/(*.){thread}(/page-*)(/)
      - (index.php)?=threads/(*.){thread}(/page-*)(/)
    # A route filter can give threads any other prefix.
    anyAddress: ['[data-template^=thread_view]', 'html[class*=template-thread_view]', '#content.thread_view']
    unless: [.blockStatus-message--moderated, .threadAlerts .moderatedAlert]
    thread:
      - { css: html, attr: data-content-key, match: '^thread-(\d+)$' }
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { css: '[data-lb-id^="thread-"]', attr: data-lb-id, match: '\d+' }
      - { css: 'link[rel=canonical]', attr: href, match: '[./](\d+)/(?:page-\d+)?$' }
    title:
      - { css: h1.p-title-value, without: '.label, .label-append' }
      - { css: 'meta[property="og:title"]', attr: content }
      - { css: .titleBar h1, without: '.prefix, .PageNav' }
      - h1
    board:
      - { css: html, attr: data-container-key, match: '^node-(\d+)$' }
      - { css: body, attr: class, match: '\bnode(\d+)' }
    boards:
      each: { part: above, css: ':is(.p-breadcrumbs, .crumbs) a:not([href*="threads/"])' }
      id: [{ attr: href, link: board }, { attr: href, match: '\.(\d+)/$' }]
    member: ['html[data-logged-in=true]', html.LoggedIn, { part: above, css: .p-navgroup--member }]
    guest: ['html[data-logged-in=false]', html.LoggedOut, { part: above, css: '.p-navgroup--guest, a[href$="login/"]' }]
    deleted: [.blockStatus-message--deleted, .threadAlerts .deletedAlert]
    firstPage: { not: { request: url, match: '/page-\d|[?&](?:page|order)=' } }
    error: ['html[data-template=error]', 'html[data-template=login]', .errorOverlay]
    posts:
      each:
        - '.js-post[id^="js-post-"]'
        - 'article[id^="js-post-"]'
        - '[data-content^="post-"]'
        - 'li[id^="post-"]'
        - '.message[id^="post-"]'
      id: [{ attr: id, match: '^(?:js-)?post-(\d+)$' }, { attr: data-content, match: '^post-(\d+)$' }]
      text: [.message-body .bbWrapper, .message-body, .messageText, .message-userContent .bbWrapper, .bbWrapper]
      author:
        - { attr: data-author }
        - .message-name .username
        - .message-name
        - .userText .username
        - { css: '[itemtype$=Person] meta[itemprop=name]', attr: content }
        - .username
      authorId:
        - { css: '.message-name [data-user-id], .avatar[data-user-id]', attr: data-user-id }
        - { css: '.message-name a, .userText a.username, a.avatar', attr: href, match: '[./](\d+)/$' }
        - { css: '.avatar [class*="avatar-u"]', attr: class, match: 'avatar-u(\d+)' }
      date:
        - { css: '[itemprop=datePublished]', attr: content }
        - { css: '.message-attribution time, a[href*="post-"] time, time', attr: datetime }
        - { css: .datePermalink abbr, attr: data-time }
        - { css: .datePermalink .DateTime, attr: title }
      editor: .editDate .username
      deleter: [.messageNotice--deleted .username, .deletionNote .username]
      # A question or an article stands on top of each of its thread's pages.
      first: { css: '.message-attribution-opposite a, a.postNumber', is: '#1' }
      reply: { css: '.message-attribution-opposite a, a.postNumber', match: '^#(?!1$)\d' }
      deleted:
        [':scope:is(.message--deleted, .is-deleted, .deleted)', .messageNotice--deleted, .messageNotices .deletedNotice]
      unless: [':scope.is-moderated', .messageNotice--moderated, .messageNotices .moderatedNotice]
      attachments:
        each: [.message-attachments li, .attachedFiles li.attachment]
        name: [.file-name, .attachment-name, .filename]
        href: { css: 'a[href*=attachments]', attr: href }

  # The quick reply and the inline editor are answered with the post as it now stands.
  inline:
    request:
      - POST threads/(*.){thread}/add-reply
      - POST (index.php)?=threads/(*.){thread}/add-reply
      - POST posts/{post}/(edit|save-inline)
      - POST (index.php)?=posts/{post}/(edit|save-inline)
    counts: false
    in: [{ json: html.content }, { json: templateHtml }, { json: 'messagesTemplateHtml.*' }]
    thread: { css: '.message-attribution a, a.datePermalink', attr: href, link: thread }
    posts: { like: page }

actions:
  # XenForo 2's inline editor. A refusal is a list of errors, and a post that now waits for approval is left to `inline`.
  edit:
    does: edit
    request: ['POST posts/{post}/edit', 'POST (index.php)?=posts/{post}/edit']
    when: [{ form: _xfInlineEdit }, { form: message_html }]
    unless:
      - &rerouted { any: [{ param: _xfRoute }, { query: _ }] }
      - { json: html.content, css: '.is-moderated, .messageNotice--moderated' }
    accepted: &edited { json: html.content, css: '[id^="js-post-"]', attr: id, match: '^js-post-(\d+)$' }
    thread: { json: html.content, css: .message-attribution a, attr: href, link: thread }
    post: *edited
    text: { form: message_html }
    shown:
      like: page
      each: { json: html.content, css: '[id^="js-post-"]' }

  # A refusal is an error, and success leads back to the thread or its board. But the answer does not say what went.
  delete-post:
    does: delete-post
    request: ['POST posts/{post}/delete', 'POST (index.php)?=posts/{post}/delete']
    unless: *rerouted
    accepted:
      - { json: '[status=ok].redirect', link: thread }
      - { json: '[status=ok].redirect', link: board }
      - { all: [{ status: 303 }, { any: [{ redirect: thread }, { redirect: board }] }] }
    unproven: true

  delete-thread:
    like: delete-post
    does: delete-thread
    request: ['POST threads/(*.){thread}/delete', 'POST (index.php)?=threads/(*.){thread}/delete']

examples:
  - name: XenForo 2, in a sub-folder
    request: /community/threads/sharpening-a-scythe.41/
    response: |
      <html id="XF" data-template="thread_view" data-container-key="node-7" data-content-key="thread-41" data-logged-in="false">
      <ul class="p-breadcrumbs"><li><a href="/community/">Forums</a></li><li><a href="/community/#garden.2">Garden</a></li>
        <li><a href="/community/forums/tools.7/">Tools</a></li></ul>
      <h1 class="p-title-value"><span class="label">Solved</span>Sharpening a scythe</h1>
      <article class="message js-post" data-author="Ida" data-content="post-300" id="js-post-300">
        <h4 class="message-name"><a href="/community/members/ida.5/" class="username" data-user-id="5">Ida</a></h4>
        <header class="message-attribution"><time datetime="2025-12-30T10:00:00+0100">Tuesday</time></header>
        <article class="message-body"><div class="bbWrapper">Stone or hammer?
          <div class="bbImageWrapper" data-src="/proxy.php?image=x"><img src="/proxy.php?image=x" data-url="https://pics.example/blade.jpg"></div>
        </div></article>
        <section class="message-attachments"><ul><li><a href="/community/attachments/edge-pdf.9/"></a><span class="file-name">edge.pdf</span></li></ul></section>
        <aside class="message-signature"><div class="bbWrapper">Mow on</div></aside>
      </article>
      <article class="message js-post" data-author="Olle" data-content="post-301" id="js-post-301">
        <article class="message-body"><div class="bbWrapper">
          <blockquote class="bbCodeBlock bbCodeBlock--quote" data-quote="Ida" data-source="post: 300">
            <div class="bbCodeBlock-title">Ida said:</div>Stone or hammer?<div class="bbCodeBlock-expandLink">Click to expand...</div></blockquote>
          <div class="bbCodeSpoiler"><button>Spoiler</button><div class="bbCodeSpoiler-content">Both.</div></div>
          <div class="bbCodeBlock bbCodeBlock--unfurl" data-url="https://peening.example/">Peening for all</div>
        </div></article>
      </article>
    expect:
      - does: view
        thread: 41
        title: Sharpening a scythe
        board: 7
        boards: [{ id: 2, name: Garden }, { id: 7, name: Tools }]
        audience: guest
        posts:
          - post: 300
            first: true
            author: Ida
            authorId: 5
            posted: '2025-12-30T09:00:00.000Z'
            text: Stone or hammer?
            media: [{ href: 'https://pics.example/blade.jpg' }]
            attachments: [{ name: edge.pdf, href: /community/attachments/edge-pdf.9/ }]
          - { post: 301, first: false, parent: 300, text: "Stone or hammer?\nBoth.\nhttps://peening.example/" }

  - name: a moderator's second page, behind a route filter
    request: /topics/sharpening-a-scythe.41/page-2
    response: |
      <html id="XF" data-template="thread_view" data-content-key="thread-41" data-logged-in="true">
      <article class="message js-post" data-author="Bot" id="js-post-320"><div class="messageNotice--moderated">Waiting</div>
        <div class="message-body">Buy</div></article>
      <div class="message message--deleted js-post" data-author="Rude" id="js-post-321">
        <div class="messageNotice--deleted">Deleted by <a class="username">Olle</a></div></div>
    expect:
      - does: view
        thread: 41
        audience: member
        held: [320]
        posts: [{ post: 321, deleted: true, deleter: Olle, text: null, first: false }]

  - name: XenForo 1, without friendly URLs
    request: /index.php?threads/whetstones.12/page-2
    response: |
      <html id="XenForo" class="Public LoggedOut"><div id="content" class="thread_view">
      <span class="crumbs"><a href="index.php?forums/tools.7/">Tools</a></span><div class="titleBar"><h1>Whetstones</h1></div>
      <li id="post-90" class="message" data-author="Olle"><h3 class="userText"><a href="index.php?members/olle.8/" class="username">Olle</a></h3>
        <blockquote class="messageText"><div class="bbCodeBlock bbCodeQuote" data-author="Ida">
          <div class="attribution type">Ida said: <a href="index.php?goto/post&amp;id=88#post-88" class="AttributionLink">↑</a></div>
          <blockquote>Wet?<div class="quoteExpand">Click to expand...</div></blockquote></div>Always.</blockquote>
        <a class="datePermalink"><abbr data-time="1767225600">Today</abbr></a>
      </li></div>
    expect:
      - does: view
        thread: 12
        title: Whetstones
        boards: [{ id: 7, name: Tools }]
        posts:
          [
            {
              post: 90,
              author: Olle,
              authorId: 8,
              parent: 88,
              posted: '2026-01-01T00:00:00.000Z',
              text: "Wet?\nAlways.",
            },
          ]

  - name: a thread that waits for approval
    request: /threads/cheap-blades.42/
    response: |
      <html id="XF" data-template="thread_view"><dd class="blockStatus-message--moderated">Waiting</dd>
      <article class="js-post" id="js-post-330"><div class="message-body">Buy</div></article>
    expect: []

  - name: the answer to an inline edit
    request: POST /posts/301/edit
    form: { message_html: <p>Hammer first.</p>, _xfInlineEdit: 1 }
    response:
      html:
        content: |
          <article class="js-post" id="js-post-301"><header class="message-attribution"><a href="/threads/sharpening-a-scythe.41/post-301">Today</a></header>
          <div class="message-body">Hammer first.</div></article>
    expect: [{ does: edit, thread: 41, post: 301, source: <p>Hammer first.</p>, shown: { text: Hammer first. } }]

  - name: an inline edit that is refused
    request: POST /posts/300/edit
    form: { message_html: <p>Planted</p>, _xfInlineEdit: 1 }
    response: { status: error, errors: [You do not have permission.] }
    expect: []

  - name: an inline edit that sends its post to the queue
    request: POST /posts/301/edit
    form: { message_html: <p>Buy</p>, _xfInlineEdit: 1 }
    response:
      html:
        content: |
          <article class="js-post" id="js-post-301"><header class="message-attribution"><a href="/threads/41/post-301">Today</a></header>
          <div class="messageNotice--moderated">Waiting</div><div class="message-body">Buy</div></article>
    expect: [{ does: fragment, thread: 41, held: [301], posts: [] }]

  - name: the answer to a quick reply
    request: POST /threads/sharpening-a-scythe.41/add-reply
    response:
      {
        html:
          { content: '<article class="js-post" id="js-post-302"><div class="message-body">Thanks.</div></article>' },
      }
    expect: [{ does: fragment, thread: 41, posts: [{ post: 302, text: Thanks. }] }]

  - name: a post is deleted
    request: POST /posts/301/delete
    form: { hard_delete: 1 }
    response: { status: ok, redirect: 'https://forum.example/threads/sharpening-a-scythe.41/' }
    expect: [{ does: delete-post, post: 301, unproven: true }]

  - name: a deletion by a member who is sent to accept the terms
    request: POST /posts/301/delete
    response: { status: ok, redirect: 'https://forum.example/misc/accept-terms?_xfRedirect=%2Fthreads%2F41%2F' }
    expect: []

  - name: a thread is deleted without script
    request: POST /index.php?threads/whetstones.12/delete
    status: 303
    headers: { location: '/index.php?forums/tools.7/' }
    expect: [{ does: delete-thread, thread: 12, unproven: true }]

  - name: an edit in a conversation
    request: POST /conversations/messages/301/edit
    form: { message_html: <p>Psst</p>, _xfInlineEdit: 1 }
    response: { html: { content: '<article id="convMessage-301"><div class="message-body">Psst</div></article>' } }
    expect: []

  - name: a preview
    request: POST /threads/sharpening-a-scythe.41/reply-preview
    response: { html: { content: <div class="bbCodePreview-content"><div class="bbWrapper">Not yet</div></div> } }
    expect: []

  - name: a conversation
    request: /conversations/about-the-price.41/
    response: |
      <html id="XF" data-template="conversation_view"><link rel="canonical" href="/conversations/about-the-price.41/">
      <article class="message" data-author="Ida" id="convMessage-300"><div class="message-body">Psst</div></article>
    expect: []

  - name: a list of articles that shows their opening posts
    request: /forums/news.3/
    response: |
      <html id="XF" data-template="forum_view_type_article"><link rel="canonical" href="/forums/news.3/">
      <article class="message js-post" id="js-post-300"><div class="message-body">Stone or…</div></article>
    expect: []
