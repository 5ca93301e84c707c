# yaml-language-server: $schema=rules.schema.json
# Invision Community 4 and 5, and IP.Board 3. Only pages are read: see docs/engines/invision.md.
format: 1
name: Invision Community

signs: [body.ipsApp, 'body#ipboard_body', 'html[data-ips-path]', 'body[data-controller*="core.front.core.app"]']

boardSlugs: true

urls:
  thread:
    - index.php?showtopic={thread}
    - topic/{thread}-*(/**)
    - (index.php)?=/(forums/)topic/{thread}-*
    - (index.php)?controller=topic&id={thread}
  post:
    - index.php?app=forums&module=forums&controller=topic&do=findComment&comment={post}
    - '**?comment={post}'
    - '**#(findComment-|comment-|entry){post}'
    - '**?pid={post}'
  board: ['forum/{board}-*(/)', '(index.php)?=/(forums/)forum/{board}-*', '(index.php)?showforum={board}']

secrets:
  params: [csrfKey, secure_key, auth_key, md5check, adsess]
  patterns: ['\bs=[\da-f]{32}&(?:amp;)?', '[?&](?:amp;)?s=[\da-f]{32}']

content:
  drop:
    - .ipsQuote_citation
    - .ipsSpoiler_header
    - '[data-excludequote]'
    # The edit notice, where it lacks the attribute above.
    - 'span.ipsType_reset.ipsType_light:has(time)'
    - .ipsEdited
    - .ipsAttachLink_metaInfo
    - p.edit
    - .codetop
    - '[id^=attach_wrap]'
    - .adsbygoogle
  quote: [blockquote, div.blockquote, .quotemain]
  quoteHeader: [p.citation, .quotetop]
  quotePost:
    - { attr: data-ipsquote-contentcommentid }
    - { attr: data-cid }
    - { css: 'a.snapback', attr: href, link: post }
  quoteAuthor: [{ attr: data-ipsquote-username }, { attr: data-author }]
  embed: 'iframe[data-embed-src]'
  embedLink: { attr: data-embed-src }
  smiley: [img.bbc_emoticon, 'img[data-emoticon]']

views:
  page:
    # With `do`, the same address is a form, an embed or a redirect.
    request:
      - topic/{thread}-*(/page/*)(/page__*)(/page-*)(/)?!do&!preview
      - (index.php)?=/(forums/)topic/{thread}-*&!do&!preview
      - (index.php)?controller=topic&id={thread}&!do&!preview
      - (index.php)?showtopic={thread}
    # Messages, blogs and galleries have comments in the same markup.
    anyAddress:
      all:
        - any:
            [{ css: body, attr: data-pagecontroller, is: topic }, '.cTopic article.cPost', '.topic.hfeed .post_block']
        - any: ['[id^=elComment_]', '[id^=post_id_]']
    thread:
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { css: body, attr: data-pageid }
      - { css: '[data-feedid^="topic-"]', attr: data-feedid, match: '\d+' }
      - { css: '[data-quotedata]', attr: data-quotedata, inside: { json: contentid } }
      - { css: 'input[value^="forums:topic:"]', attr: value, match: '\d+' }
      - { css: 'input[name=t]', attr: value }
    title:
      - { css: 'meta[property="og:title"]', attr: content }
      - h1.ipsType_pageTitle, h1.ipsType_pagetitle, h1
    boards:
      each: { part: above, css: '.ipsBreadcrumb a, .breadcrumb a' }
      id:
        - { attr: href, link: board }
        # Where an extension rewrites the addresses, boards have only their slugs.
        - all:
            - not: { part: above, css: '.ipsBreadcrumb a, .breadcrumb a', attr: href, link: board }
            - { attr: href, match: '(?:^|[^/:])/(?!forums?/)([^/?#.]+)/$' }
    member:
      ['#elUserLink', '#user_link', { any: [{ part: above }, { part: below }], after: 'memberID: ', match: '^[1-9]' }]
    guest: ['#elUserSignIn', '#sign_in', { after: 'memberID: ', match: '^0' }]
    firstPage: { not: { request: url, match: '/page[/_-]|[?&](?:page|st|sortby)=' } }
    error: ['#elError', '#elErrorMessage']
    posts:
      each: ['article[id^=elComment_]', '[id^=elComment_]', '[id^=post_id_]']
      id: { attr: id, match: '^(?:elComment|post_id)_(\d+)$' }
      text:
        - '[data-role=commentContent]'
        - .cPost_contentWrap .ipsType_richText
        - .ipsEntry__post .ipsRichText
        - .ipsType_richText
        - .entry-content
        - .post_body .post
      author:
        - { css: .cAuthorPane_author, without: '.ipsResponsive_showPhone, .ipsRepBadge' }
        - { css: '[data-quotedata]', attr: data-quotedata, inside: { json: username } }
        - .ipsEntry__username
        - .author
        - .post_username
        - 'a[href*="/profile/"]'
      authorId:
        - { css: '[data-quotedata]', attr: data-quotedata, inside: { json: userid } }
        - {
            css: '.cAuthorPane_author a, .ipsEntry__username a, .author a',
            attr: href,
            match: '(?:profile/|user/|showuser=)(\d+)',
          }
      date: [{ css: abbr.published, attr: title }, { css: time, attr: datetime }]
      editor: { css: '[data-excludequote] strong, .ipsEdited strong', match: ' by (.+)$' }
      # One class marks both a hidden post and one that waits for approval, which its author sees with no buttons.
      # So a post counts as hidden only if it can be unhidden and not approved.
      deleted: &marked ':scope:is(.ipsModerated, .moderated)'
      unless:
        - a[data-action=approveComment]
        - .ipsBadge--pending
        - all: [*marked, { not: 'a[href*="do=unhideComment"]' }]
      attachments:
        each: ['a.ipsAttachLink[href*="attachment.php"]', 'a[href*="attach_id="]']
        name: [.ipsAttachLink_title, ':scope']

examples:
  - name: Invision Community 4
    request: /forums/topic/88-cracked-glaze/
    response: |
      <meta property="og:title" content="Cracked glaze"><body class="ipsApp" data-pageController="topic"><a id="elUserSignIn">Sign in</a>
      <nav class="ipsBreadcrumb"><a href="/forums/">Home</a><a href="/forums/forum/3-clay/">Clay</a><a href="/forums/forum/9-kilns/">Kilns</a></nav>
      <article id="elComment_610" class="cPost"><h3 class="cAuthorPane_author"><a href="/profile/21-noor/">Noor</a>
          <span class="ipsResponsive_showPhone"><span class="ipsRepBadge">12</span></span></h3>
        <time datetime="2025-12-30T10:00:00Z">Tuesday</time>
        <div data-role="commentContent"><p>It cracks.</p><span data-excludequote><strong>Edited <time>today</time> by Ravi</strong></span></div></article>
      <article id="elComment_611" class="cPost"><div data-quotedata="{&quot;userid&quot;:22,&quot;username&quot;:&quot;Ravi&quot;}">
        <div data-role="commentContent"><blockquote class="ipsQuote" data-ipsquote-contentcommentid="610" data-ipsquote-username="Noor">
          <div class="ipsQuote_citation">2 hours ago, Noor said:</div><p>It cracks.</p></blockquote>
          <div class="ipsSpoiler"><div class="ipsSpoiler_header">Spoiler</div><div class="ipsSpoiler_contents">Cool it slowly.</div></div></div></div></article>
    expect:
      - does: view
        thread: 88
        title: Cracked glaze
        boards: [{ id: 3, name: Clay }, { id: 9, name: Kilns }]
        audience: guest
        posts:
          - {
              post: 610,
              first: true,
              author: Noor,
              authorId: 21,
              editor: Ravi,
              posted: '2025-12-30T10:00:00.000Z',
              text: It cracks.,
            }
          - { post: 611, author: Ravi, authorId: 22, parent: 610, text: "It cracks.\nCool it slowly." }

  - name: a moderator's page at a changed address
    request: /talk/88-cracked-glaze/page/2/
    response: |
      <body class="ipsApp" data-pagecontroller="topic" data-pageid="88"><a id="elUserLink">Ravi</a>
      <article id="elComment_640" class="ipsModerated"><div data-role="commentContent">Rude</div><a href="?do=unhideComment&amp;comment=640">Unhide</a></article>
      <article id="elComment_641" class="ipsModerated"><div data-role="commentContent">Buy</div><a data-action="approveComment">Approve</a></article>
    expect:
      [{ does: view, thread: 88, audience: member, held: [641], posts: [{ post: 640, deleted: true, first: false }] }]

  - name: an author is shown their own post that waits for approval
    request: /topic/88-cracked-glaze/page/2/
    response: |
      <body class="ipsApp"><a id="elUserLink">Bot</a>
      <article id="elComment_641" class="ipsModerated"><div data-role="commentContent">Buy</div></article>
    expect: [{ does: fragment, thread: 88, held: [641], posts: [] }]

  - name: IP.Board 3
    request: /index.php?/topic/88-cracked-glaze/page__st__20
    response: |
      <body id="ipboard_body"><div class="post_block" id="post_id_630"><span class="author vcard"><a href="/user/21-noor/">Noor</a></span>
      <abbr class="published" title="2025-12-30T10:00:00+00:00">Tuesday</abbr>
      <div class="post entry-content"><blockquote data-author="Ravi" data-cid="611">Slowly.</blockquote>Thanks<p class="edit">Edited by Noor</p></div></div>
    expect:
      [
        {
          does: view,
          thread: 88,
          posts: [{ post: 630, author: Noor, authorId: 21, parent: 611, text: "Slowly.\nThanks" }],
        },
      ]

  - name: a private message
    request: /messenger/88/
    response: |
      <body class="ipsApp" data-pagecontroller="messenger" data-pageid="88">
      <article id="elComment_610" class="ipsComment"><div data-role="commentContent">Psst</div></article>
    expect: []

  - name: comments on a blog
    request: /blogs/entry/88-my-kiln/
    response: |
      <body class="ipsApp" data-pagecontroller="entry" data-pageid="88">
      <article id="elComment_610" class="ipsComment"><div data-role="commentContent">Nice</div></article>
    expect: []
