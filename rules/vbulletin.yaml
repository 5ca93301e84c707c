# yaml-language-server: $schema=rules.schema.json
# vBulletin 3 to 6. Only pages are read: see docs/engines/vbulletin.md.
format: 1
name: vBulletin

signs:
  - meta[name=generator][content^=vBulletin]
  - html#vbulletin_html
  - body#vb-page-body
  - script[src*="clientscript/vbulletin"]
  - link[href*="clientscript/vbulletin"]

boardSlugs: true

urls:
  thread:
    - showthread.php?t={thread}
    - (show|print)thread.php?threadid={thread}
    - printthread.php?t={thread}
    - showthread.php?={thread}(-*)(/*)
    - (showthread.php|threads)/{thread}(-*)(/*)
  post: ['showthread.php?p={post}#post{post}', '**?p={post}', '**#post{post}']
  board:
    - forumdisplay.php?f={board}
    - forumdisplay.php?={board}(-*)(/*)
    - (forumdisplay.php|forums)/{board}-*(/)
    # The forms that search engine extensions are most often set to.
    - (f|forum|forum-){board}(/|.html)
    - '*-(f){board}(/|.html)'

secrets:
  params: [securitytoken, logouthash]
  # `s` is also the search term of many other sites, so only a session hash is taken out.
  patterns: ['\bs=[\da-f]{32}&(?:amp;)?', '[?&](?:amp;)?s=[\da-f]{32}']

content:
  # An author's bold is <b>, so <strong> marks a quote's header. vBulletin 3 gives its boxes only a margin.
  drop:
    - .bbcode_postedby
    - .bbcode_description
    - 'div[style*="margin:20px"] > div.smallfont:first-child'
    - 'div[style*="margin: 20px"] > div.smallfont:first-child'
    - ':is(td, .alt2, .panel, .quote) > div:first-child:has(> strong):not(:has(div))'
    - .adsbygoogle
  quote:
    - .bbcode_quote
    - 'div:is([style*="margin:20px"], [style*="margin: 20px"]):has(> table, > .panel)'
  code: [pre, code.bbcode_code]
  quotePost: { css: '.bbcode_postedby a, a[href*="#post"]', attr: href, link: post }
  quoteAuthor: strong
  smiley: img.inlineimg

views:
  # vBulletin 3 and 4. The engine's scripts find a post's text by the id post_message_N, so every theme keeps it.
  page:
    request: ['showthread.php', 'showthread.php/**', 'threads/{thread}(-*)(/*)']
    # Messages and announcements are built like posts, but have no number in the thread.
    anyAddress:
      all:
        - { css: '[id^="post_message_"]', attr: id, match: '_\d+$' }
        - any: ['a[id^=postcount]', 'input[name=searchthreadid]', 'a[href*="printthread.php"]', h1 .threadtitle]
        - not: { request: url, match: '-post\d+\.html$' }
    thread:
      - { css: 'input[name=searchthreadid], input#qr_threadid', attr: value }
      - { part: above, after: 'RELPATH = "showthread.php?', match: '^(?:t=)?(\d+)' }
      - { part: above, css: 'a[href*="printthread.php"]', attr: href, link: thread }
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { request: url, link: thread }
      - { part: below, css: 'a[href*="printthread.php"], a[href*="goto=next"]', attr: href, link: thread }
      - { css: 'input[name=t]', attr: value }
      - {
          css: 'a[href*="do=addsubscription"], a[href*="do=sendtofriend"], form[action*="do=postreply"]',
          attr: href,
          match: '[?&]t=(\d+)',
        }
      - { request: url, match: '/(\d+)-[^/]*\.html$' }
      - { request: url, match: '-t?(\d+)/$' }
    title:
      - .threadtitle
      - { part: above, css: 'td.navbar strong, h1' }
      - { css: 'meta[property="og:title"]', attr: content }
      - title
    boards:
      each:
        {
          part: above,
          css: '.navbit a, span.navbar a, [itemtype$=BreadcrumbList] a, .navbithome ~ li a[href*=forumdisplay]',
        }
      # A rewritten address may have only a slug.
      id: [{ attr: href, link: board }, { attr: href, match: '(?:^|[^/:])/(?!forums?/)([^/?#.]+)/(?:\?.*)?$' }]
    member: [{ part: above, after: 'SECURITYTOKEN = "', match: '^\d' }, { part: above, css: 'a[href*="do=logout"]' }]
    guest:
      - { after: 'SECURITYTOKEN = "', match: '^guest' }
      - 'input[name=securitytoken][value=guest], input[name=vb_login_username]'
    clock:
      - { part: below, css: '#footer_time, .smallfont:has(> .time)', last: true }
      - { part: below, css: 'div:has(> .time)', last: true, match: '\bGMT\b.{0,80}' }
    error: ['.standard_error', 'td.panelsurround']
    posts:
      each:
        - 'li[id^="post_"]'
        - 'div[id^=edit]'
        - 'table[id^=post]'
        - '.postcontainer'
      id:
        - { css: '[id^="post_message_"]', attr: id, match: '^post_message_(\d+)$' }
        - { all: [':scope.postbitdeleted', { attr: id, match: '^post_(\d+)$' }] }
      text: '[id^="post_message_"]'
      author:
        - a.bigusername
        - .username
        - { css: '[id^="postmenu_"]', without: script }
        - 'a[href*="member.php"], a[href*="/members/"]'
      authorId:
        - { css: 'a[href*="do=finduser"]', attr: href, match: '[?&]u(?:serid)?=(\d+)' }
        - { css: 'a.bigusername, a.username', attr: href, match: '(?:[?&]u=|member\.php[?/]|members/)(\d+)' }
        - { css: a.bigusername, attr: href, match: '/(\d+)-[^/]*\.html$' }
      date: [.postdate .date, td.thead, .thead]
      # The notice is one phrase. Where it is a link, that leads to the post's history.
      editor: { css: '.lastedited, .smallfont > em', match: '^(?:Last edited by|Geändert von) (.{1,60}?) ?(?:[;(]|: )' }
      first: { css: 'a[id^=postcount]', attr: name, is: 1 }
      deleted: [':scope.postbitdeleted', 'img[src*="trashcan"]', span.deleted]
      unless: ['img[src*="misc/moderated"]', .moderated]
      attachments:
        each: ['.attachments a[href*=attachment]', 'fieldset a[href*=attachment]']
        name: [':scope', { css: img, attr: alt, match: 'Name:\s+(\S+)' }]

  # For a theme that gives a post no wrapper, or one that is not closed.
  unwrapped:
    like: page
    posts:
      each: ['a[name^=post]:not([name^=postc])', '[id^="postmenu_"]:not([id$=_menu])', '[id^="post_message_"]']
      open: true

  # vBulletin 5 and 6. A thread's id is its opening post's, and its address is made of its boards' names.
  nodes:
    request: node/{thread}
    anyAddress: '.conversation-list.thread-view'
    # Activity streams, profiles and messages list posts in the same markup.
    when: '.conversation-list.thread-view'
    unless: { request: url, match: '/privatemessage/' }
    thread:
      - { css: .js-conversation-starter, attr: data-node-id }
      - { css: 'link[rel=canonical]', attr: href, match: '/(\d+)-[^/]*(?:/page\d+)?$' }
      - { css: 'input[name=nodeid]', attr: value }
    title: [{ css: 'meta[property="og:title"]', attr: content }, { css: h1.main-title, last: true }]
    # A page names its boards only by their slugs.
    boards:
      each: '#breadcrumbs a'
      id: { attr: href, match: '[^/:]/([^/?#]+)/?$' }
    member: body.logged-in
    guest: body.logged-out
    posts:
      each: ['li.js-post', 'li.b-post']
      id: [{ attr: data-node-id }, { css: 'a[id^=post]', attr: id, match: '^post(\d+)$' }]
      text: [.js-post__content-text, '.post-content[itemprop=text]', .OLD__post-content]
      author: [.author strong, .author]
      authorId: { css: .author a, attr: href, match: 'member/(\d+)' }
      date:
        - { attr: data-node-publishdate }
        - { css: 'time[itemprop=dateCreated]', attr: datetime }
      editor: '.b-post__edit a[href*="member/"]'
      first: [':scope.js-conversation-starter', ':scope.b-post--first']
      deleted: ':scope.b-post--deleted'
      unless: ':scope.b-post--unapproved'
      attachments:
        each: '.b-post-attachments a[href*=filedata]'
        name: [':scope', { css: img, attr: alt }]

examples:
  - name: vBulletin 3, with session hashes in its links
    request: /forum/showthread.php?p=71
    response: |
      <meta name="generator" content="vBulletin 3.8.11"><script>var SECURITYTOKEN = "guest";</script>
      <span class="navbar"><a href="forumdisplay.php?f=2">Radio</a></span><span class="navbar"><a href="forumdisplay.php?f=6">Valves</a></span>
      <td class="navbar"><strong>Hum in the speaker</strong></td><a href="printthread.php?t=9">Print</a>
      <div id="edit70"><table id="post70"><tr><td><a id="postcount70" name="1">1</a>
        <div id="postmenu_70"><a class="bigusername" href="member.php?u=4">Wim</a></div>
        <div id="post_message_70">It hums. See <a href="showthread.php?s=0123456789abcdef0123456789abcdef&amp;t=3">this</a></div>
        <div>__________________<br>73 de Wim</div></td></tr></table></div>
      <div id="edit71"><table id="post71"><tr><td><a id="postcount71" name="2">2</a><div id="postmenu_71">Passer-by</div>
        <div id="post_message_71"><div style="margin:20px; margin-top:5px"><div class="smallfont">Quote:</div>
          <table><tr><td class="alt2"><div>Originally Posted by <strong>Wim</strong> <a href="showthread.php?p=70#post70"><img class="inlineimg" src="v.gif"></a></div>
          <div>It hums.</div></td></tr></table></div>Change the <b>capacitor</b>.</div></td></tr></table></div>
    expect:
      - does: view
        thread: 9
        title: Hum in the speaker
        boards: [{ id: 2, name: Radio }, { id: 6, name: Valves }]
        audience: guest
        posts:
          - { post: 70, first: true, author: Wim, authorId: 4, links: [{ href: 'showthread.php?t=3' }] }
          - { post: 71, first: false, author: Passer-by, parent: 70, text: "It hums.\nChange the capacitor." }

  - name: vBulletin 4 at a rewritten address, for a moderator
    request: /valves/hum-in-the-speaker-2.html
    response: |
      <html id="vbulletin_html"><script>var SECURITYTOKEN = "1767225600-abc"; var RELPATH = "showthread.php?t=9&amp;page=2";</script>
      <span class="threadtitle">Hum in the speaker</span>
      <li class="postcontainer" id="post_80"><span class="postdate"><span class="date">Today, <span class="time">06:55 AM</span></span></span>
        <a id="postcount80" name="11"></a><a class="username" href="members/4-Wim"><strong>Wim</strong></a>
        <div id="post_message_80"><blockquote class="postcontent"><div class="bbcode_quote"><div class="bbcode_postedby">By <strong>Ann</strong>
          <a href="/valves/hum-post72.html#post72">View</a></div>Fixed?</div>Yes.</blockquote></div>
        <blockquote class="lastedited"><a href="posthistory.php?p=80">Last edited by Ann</a>; Today at 06:58 AM.</blockquote></li>
      <li class="postcontainer" id="post_"><p>Advertisement</p></li>
      <li class="postbitdeleted" id="post_81"><a class="username">Troll</a></li>
      <li class="postcontainer" id="post_82"><span class="moderated">Moderated</span><div id="post_message_82">Buy</div></li>
      <div id="footer_time">All times are GMT -5. The time now is <span class="time">07:00 AM</span>.</div>
    expect:
      - does: view
        thread: 9
        audience: member
        held: [82]
        posts:
          - {
              post: 80,
              author: Wim,
              authorId: 4,
              editor: Ann,
              posted: '2026-01-01T11:55:00.000Z',
              parent: 72,
              text: "Fixed?\nYes.",
            }
          - { post: 81, deleted: true, text: null }

  - name: a theme with no element around a post
    request: /showthread.php?9-Hum-in-the-speaker
    response: |
      <a name="post70"></a><div id="postmenu_70">Wim</div><div id="post_message_70">It hums.</div>
      <a name="post71"></a><div id="postmenu_71">Ann</div><div id="post_message_71">How loud?</div>
    expect:
      [{ does: view, thread: 9, posts: [{ post: 70, author: Wim }, { post: 71, author: Ann, text: 'How loud?' }] }]

  - name: vBulletin 5
    request: /radio/valves/500-hum-in-the-speaker
    response: |
      <body id="vb-page-body" class="logged-out">
      <ul id="breadcrumbs"><li><a href="//forum.example/radio">Radio</a></li><li><a href="//forum.example/radio/valves">Valves</a></li></ul>
      <h1 class="main-title">Hum in the speaker</h1><ul class="conversation-list thread-view">
      <li data-node-id="500" data-node-publishdate="1767225600" class="b-post js-post js-conversation-starter">
        <div class="author"><strong><a href="/member/4-wim">Wim</a></strong></div><div class="js-post__content-text">It hums.</div>
        <div class="b-post__edit">Last edited by <a href="/member/2-ann">Ann</a></div></li></ul>
    expect:
      - does: view
        thread: 500
        title: Hum in the speaker
        boards: [{ id: radio, name: Radio }, { id: valves, name: Valves }]
        posts: [{ post: 500, first: true, author: Wim, authorId: 4, editor: Ann, posted: '2026-01-01T00:00:00.000Z' }]

  - name: a private message at a rewritten address
    request: /messages/77-about-the-radio.html
    response: <table id="post"><tr><td><div id="post_message_77">Psst</div></td></tr></table>
    expect: []

  - name: a member's activity in vBulletin 5
    request: /member/4-wim
    response: |
      <input name="nodeid" value="4"><ul class="conversation-list stream-view">
      <li data-node-id="500" class="b-post js-post"><div class="js-post__content-text">It hu…</div></li></ul>
    expect: []
