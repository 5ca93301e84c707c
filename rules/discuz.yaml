# yaml-language-server: $schema=rules.schema.json
# Discuz! X2 to X3.5, in UTF-8, GBK or Big5, with plain or rewritten URLs and the desktop or touch layout.
format: 1
name: Discuz!

signs: ['meta[name=generator][content^="Discuz"]', { css: script, match: 'discuz_uid ?= ?[''"]' }]

urls:
  thread:
    - forum.php?mod=viewthread&tid={thread}
    - thread-{thread}-*.html
    - forum.php?mod=redirect&ptid={thread}
  post:
    - forum.php?mod=redirect&goto=findpost&pid={post}
    - forum.php?mod=viewthread&pid={post}
    - '**#pid{post}'
  board:
    - forum.php?mod=(forumdisplay|group)&fid={board}
    - (forum|group)-{board}-*.html

secrets:
  # An attachment's "aid" is signed for each reader. "fromuid" names the reader who copied a link.
  params: [formhash, hash, aid, modthreadkey, fromuid, fromuser, _dsign]

content:
  drop:
    - i.pstatus # the edit notice
    - .jammer # anti-copy filler; its other form is hidden by a style
    - .blockcode > em # the copy button
    # A quote's name-and-date header.
    - .quote blockquote > font:first-child:has(a[href*=findpost])
    - .quote blockquote > font[color="#999999"]:first-child
    # These differ from reader to reader: attachments, adverts, and a passage that is hidden until one replies.
    - ignore_js_op, .attach_nopermission, .a_pr, .showhide, .aimg_tip
    # The touch layout has these inside the text.
    - :scope > h2, span.quote, .post_attlist, .img_list, .img_one, .viewsort, form
  notice: .locked
  code: .blockcode
  quote: div.quote
  quotePost: { css: 'a[href*=findpost]', attr: href, link: post }
  quoteAuthor: { css: 'font[color="#999999"]', match: '^\S+' }

source:
  markup: bbcode
  dropTags: [hide, attachimg, password, postbg]
  remove:
    - '\[color=#999999\][^\[\]\n]*\[/color\](?=\[/url\]\[/size\])'
    - '\[i=s\][^\[\]\n]*\[/i\]'
    - '\{:\d+_\d+:\}' # a smiley
  quotePost: { match: '[&;]pid=(\d+)' }

views:
  # After a quick reply the browser fetches that one post.
  fragment:
    request: (forum.php|index.php|)?mod=viewthread&tid={thread}&viewpid
    counts: false
    posts: { like: page }

  # A moderator's key also shows what is in the recycle bin, which differs only in lacking its buttons.
  audit:
    like: page
    request: (forum.php|index.php|)?mod=viewthread&tid={thread}&modthreadkey&!viewpid&!action=printable
    anyAddress: null
    deleted: &no-buttons { not: 'a.fastre, .authi a[href*=authorid]' }
    posts: { like: page, deleted: *no-buttons }

  page:
    request: &thread-pages
      - (forum.php|index.php|)?mod=viewthread&tid={thread}&!viewpid&!action=printable
      - thread-{thread}-*.html
    anyAddress: '#postlist [id^=postmessage_]'
    thread:
      - { part: above, after: "tid = parseInt('", match: '^\d+' }
      - { css: 'link[rel=canonical]', attr: href, link: thread }
    # Its author is shown a draft, or a thread that waits for approval, with a remark in brackets beside the title.
    unless: { part: above, css: td.vwthd span.xg1, match: '^\(' }
    title: ['#thread_subject', { part: above, css: h1 }]
    board: { after: "fid = parseInt('", match: '^\d+' }
    boards:
      each: { part: above, css: '#pt a' }
      # A category's link has "gid".
      id: [{ attr: href, link: board }, { attr: href, match: '[?&]gid=(\d+)' }]
    member: &member { part: above, after: "discuz_uid = '", match: '^[1-9]' }
    guest: &guest { part: above, after: "discuz_uid = '0'" }
    clock: '#flk p.xs0'
    error: '#messagetext'
    posts:
      # The engine's scripts need these ids, so themes keep them. Many build the opening post unlike the replies.
      each: >-
        [id^=p]:is(table[id^=pid], [id^=pid]:not(.plc):has([id^=postmessage_]),
        [id^=post_]:not([id^=post_list], [id^=pid] *, :has([id^=pid])):has([id^=postmessage_]),
        [id^=postmessage_]:not([id^=pid] *, [id^=post_] *))
      id: { attr: id, match: '^(?:pid|post_|postmessage_)(\d+)$' }
      text: ['[id^=postmessage_]', ':scope[id^=postmessage_]']
      # Comments and ratings under a post link to their authors too.
      author:
        - .authi a.xw1
        - .authi a.xi2[href*=uid]
        - &profile-link >-
          a:is([href*="mod=space&uid="], [href*="space-uid-"]):not([href*="do="], [id^=postmessage_] *,
          [id^=comment_] *, [id^=ratelog_] *, .sign *)
        # A guest or a former member has no link. A guest's name is followed by their address.
        - { css: '.pls .pi', without: em }
        # Versions 6 and 7.
        - .postauthor cite, .postauthor .postinfo
      authorId: { css: *profile-link, attr: href, match: &user-id 'uid[=-](\d+)' }
      # There is no `editor`: the edit notice is BBCode in the text, which an author can write too.
      date: { css: 'em[id^=authorposton]', inside: [{ css: span, attr: title }, ':scope'] }
      first: a[id^=postnum]:not([href*=findpost])
      reply: a[id^=postnum][href*=findpost]
      # A moderator has screened the post, or banned its author.
      deleted: { css: .pcb > div.locked, match: '屏蔽|遮蔽' }
      withheld:
        # A passage shown only to readers with enough credits is not marked off from the rest.
        - { css: '[id^=postmessage_] div.locked', inside: { not: a } }
        # Who has not paid for a post gets only its free passages.
        - a.viewpay
      unless: div.pob span.xg1
      attachments:
        each: ignore_js_op
        name: [p.attnm a, 'span[id^=attach_] a', div.aimg_tip strong, p.mbn a]
        # Only a picture has an address that is the same for every reader.
        href: { css: 'img[zoomfile]', attr: zoomfile, match: '^[^?]+$' }
      fields:
        hidden: { css: div.showhide, without: 'h4, .jammer, [style*="display:none"]' }

  touch:
    request: *thread-pages
    when: div.message
    unless: div.view_tit span
    title: { css: div.view_tit, without: em }
    board: { css: 'a[href*=forumdisplay]', attr: href, link: board }
    member: *member
    guest: *guest
    posts:
      each: div.plc[id^=pid]
      id: { attr: id, match: '^pid(\d+)$' }
      # A poll, a reward and the like have their own parts beside the text.
      text: [div.message div.postmessage, div.message]
      # Comments under a post name their authors too.
      author: .authi a[href*=uid]:not(.xi2)
      authorId: { css: '.authi a[href*=uid]:not(.xi2)', attr: href, match: *user-id }
      first: div.pione
      reply: div.display
      withheld:
        # A notice in place of the text has the class of a quote.
        - { css: div.message div.quote, inside: { not: blockquote } }
        - { css: div.message div.locked, inside: { not: a } }
        # In a thread with a price or goods, these stand in the text or in its place.
        - div.message a.viewpay, div.message a[href*=viewpayments], div.message [id^=postmessage_]:not(.postmessage)
        # A post with a password is empty, and the plainer layouts leave a player as its tag.
        - { all: [{ css: div.message, match: '^$' }, { not: div.message img }] }
        - { css: div.message, match: '\[media\]' }

  # These show no post ids, so they are only counted.
  print:
    request: forum.php?mod=viewthread&tid={thread}&action=printable
    when: { after: 'window.print' }
  archiver:
    request:
      - archiver/tid-{thread}(-*).html
      - archiver/(index.php)?=tid-{thread}(-*).html
    when: '#content p.author'

# A form's field outranks the URL's parameter of the same name, "mod" and "action" too, so every rule reads `param`.
actions:
  # Success comes in three shapes that each name an address: a redirect, a script for AJAX, or a page with a link.
  reply:
    does: reply
    request: POST forum.php?mod=post&action=reply
    when: [&posting { param: mod, is: post }, { param: action, is: reply }]
    unless: [{ param: comment }, { param: commentsubmit }]
    # The address of a reply that waits for approval names no post. The sender can add to all of it but its end.
    accepted: &leads-to-post
      any: &onward
        - { header: location }
        - { after: '{succeedhandle_', match: '^\w*\(''([^'']+)''' }
        - { css: '#messagetext.alert_right .alert_btnleft a', attr: href }
        - { css: 'dt#messagetext script', match: 'location\.href = ''([^'']+)''' }
      match: '#pid(\d+)$'
    # The first two turn any message, or any request, into a redirect.
    refused: &diverted [{ param: quickforward }, { param: archiver }, { after: '{errorhandle_' }]
    # In the plain mobile layout a refusal leads back to the Referer, which the sender chooses.
    unproven: &mobile { any: *onward, match: mobile }
    thread: { param: tid }
    post: *leads-to-post
    parent: [{ form: reppid }, { form: reppost }]
    # The quote travels apart from the text, and the forum puts it in front.
    text: { join: [{ param: noticetrimstr }, { param: message }] }

  new-thread:
    does: new-thread
    request: POST forum.php?mod=post&action=newthread
    when: [*posting, { param: action, is: newthread }]
    accepted: &leads-to-thread { any: *onward, link: thread }
    refused:
      - { any: *diverted }
      - &draft { param: save, match: '^(?!0?$)' }
      - { param: cronpublish } # to be published later
      # A thread that waits for approval gets the same address, but a message without the [link] to the board.
      - &held
        any:
          - { after: '{succeedhandle_', match: '^\w*\(''[^'']+'', ([^{]*)' }
          - '#messagetext p:first-child'
        match: '^[^\[]*$'
    unproven: *mobile
    thread: *leads-to-thread
    post: { after: "'pid':'", match: '^\d+' }
    board: { param: fid }
    title: { param: subject }
    text: { param: message }

  # These two send no whole text. The page that they lead to gives it.
  publish-draft:
    does: new-thread
    request: forum.php?mod=misc&action=pubsave&tid={thread}
    accepted: *onward
    refused: [{ any: *diverted }, *held]
    unproven: *mobile
    text: { value: '' }

  append:
    like: reply
    does: edit
    request: POST forum.php?mod=misc&action=postappend
    when: [{ param: mod, is: misc }, { param: action, is: postappend }]
    parent: null
    text: { param: postappendmessage }

  # Authors delete through the edit form. If it is the opening post, the thread goes, and the answer leads to the board.
  delete-own-thread:
    like: delete-own-post
    does: delete-thread
    when: [inherit, { any: *onward, link: board }]
    accepted: { value: true }
    # A board that wants a password leads there too, and an AJAX answer does not tell the two apart.
    unproven: [*mobile, { param: inajax }]
    post: null

  delete-own-post:
    does: delete-post
    request: POST forum.php?mod=post&action=edit
    when: [*posting, &editing { param: action, is: edit }, { param: delete, match: '^(?!0?$)' }]
    accepted: *leads-to-thread
    refused: *diverted
    unproven: *mobile
    thread: { param: tid }
    post: { param: pid }

  edit:
    like: reply
    does: edit
    request: POST forum.php?mod=post&action=edit
    when: [*posting, *editing]
    unless: null
    refused: [inherit, *draft, *held]
    parent: null
    title: { param: subject }
    text: { param: message }

  # Opening a moderator's dialog is a POST with nearly the same fields, but no "modsubmit".
  # All of these silently skip ids that lie outside the thread or board for which the moderator was checked.
  moderator-deletes-posts:
    does: delete-post
    request: POST forum.php?mod=topicadmin&action=delpost
    when: [&moderating { all: [{ param: mod, is: topicadmin }, { param: modsubmit }] }, { param: action, is: delpost }]
    accepted: *leads-to-thread
    refused: *diverted
    unproven: true
    thread: { param: tid }
    post: { param: 'topiclist[*]' }

  moderator-screens-posts:
    like: moderator-deletes-posts
    does: unapprove-post
    request: POST forum.php?mod=topicadmin&action=banpost
    when: [*moderating, &screening { param: action, is: banpost }, { param: banned, is: 1 }]

  moderator-unscreens-posts:
    like: moderator-screens-posts
    does: restore-post
    when: [*moderating, *screening, { param: banned, is: 0 }]

  moderator-deletes-threads:
    like: moderator-deletes-posts
    does: delete-thread
    request: POST forum.php?mod=topicadmin&action=moderate
    when: [*moderating, { param: action, is: moderate }, { param: 'operations[*]', is: delete }]
    accepted: *onward
    post: null
    # A thread's id replaces the list.
    thread: [&one { param: tid, match: '^[1-9].*' }, { all: [{ not: *one }, { param: 'moderate[*]' }] }]

  # The moderators' panel answers with its own page, which no one else is shown.
  panel-deletes-posts:
    does: delete-post
    request: POST forum.php?mod=modcp&action=thread
    when: [{ param: action, is: thread }, { param: do, is: delete }, { param: deletesubmit }]
    accepted: 'form[action*="mod=modcp"][action*="op="]'
    unproven: true
    post: { form: 'delete[*]' }

  panel-restores-posts:
    like: panel-deletes-posts
    does: restore-post
    request: POST forum.php?mod=modcp&action=recyclebinpost
    when: { param: op, is: restore }
    post: { form: 'moderate[*]' }

  panel-restores-threads:
    like: panel-restores-posts
    does: restore-thread
    request: POST forum.php?mod=modcp&action=recyclebin
    post: null
    thread: { form: 'moderate[*]' }

  # A ban that also clears the member's posts. The engine ignores that part unless an administrator asks.
  purge:
    does: purge-member
    request: POST admin.php?action=members&operation=ban
    when: [{ param: bansubmit }, { param: 'clear[*]', is: post }]
    accepted: .infobox .infotitle2
    unproven: true
    author: { css: .infobox a, attr: href, match: 'operation=ban&uid=(\d+)' }

examples:
  - name: the author in versions 6 and 7
    request: /thread-21-1-1.html
    response: |
      <table id="pid80"><tr><td class="postauthor"><cite><a href="space.php?uid=4">阿达</a></cite><p>版主</p></td>
        <td><div id="postmessage_80">线断了</div></td></tr></table>
      <table id="pid81"><tr><td class="postauthor"><div class="postinfo"><a href="space.php?uid=5">小林</a></div></td>
        <td><div id="postmessage_81">换新的</div></td></tr></table>
    expect: [{ does: view, posts: [{ post: 80, author: 阿达 }, { post: 81, author: 小林 }] }]

  - name: a rewritten URL in GBK, with filler and a hidden passage
    request: /bbs/thread-21-1-1.html
    headers: { content-type: text/html; charset=gbk }
    response: |
      <script>var fid = parseInt('7'), tid = parseInt('21');</script>
      <td class="vwthd"><span id="thread_subject">风筝线</span><span class="xg1"><a>[复制链接]</a></span></td>
      <table id="pid80" summary="pid80"><tr><td>
        <div class="authi"><a class="xw1">阿达</a></div><a href="thread-21-1-1.html" id="postnum80"></a>
        <em id="authorposton80">发表于 2025-12-31 08:30:00</em>
        <table><tr><td class="t_f" id="postmessage_80"><i class="pstatus">编辑</i><br>线断了<font class="jammer">4 k; x</font><br>
          <span style="display:none">9 q& z</span>怎么办<ignore_js_op><a>a.zip</a> (2)</ignore_js_op><div class="showhide"><h4>隐藏</h4>图纸</div></td></tr></table>
      </td></tr></table>
      <table id="pid81" summary="pid81"><tr><td>
        <a href="forum.php?mod=redirect&goto=findpost&ptid=21&pid=81" id="postnum81"></a>
        <table><tr><td class="t_f" id="postmessage_81"><div class="quote"><blockquote><font size="2"><a
          href="forum.php?mod=redirect&amp;goto=findpost&amp;pid=80"><font color="#999999">阿达 发表于 昨天</font></a></font><br>
          线断了</blockquote></div><br>换新的<div class="locked">请<a href="#">回复</a></div></td></tr></table>
      </td></tr></table>
      <div id="flk"><p class="xs0">GMT+8, 2026-1-1 20:00</p></div>
    expect:
      - does: view
        thread: 21
        board: 7
        title: 风筝线
        posts:
          - {
              post: 80,
              author: 阿达,
              first: true,
              posted: '2025-12-31T00:30:00.000Z',
              text: "线断了\n怎么办",
              fields: { hidden: 图纸 },
            }
          - { post: 81, first: false, parent: 80, text: "线断了\n换新的", quotes: [{ author: 阿达 }] }

  - name: the touch layout
    request: /forum.php?mod=viewthread&tid=21&mobile=2
    response: |
      <div class="view_tit"><em>[Help]</em> Kite line</div>
      <div class="plc cl" id="pid80"><div class="display pi pione">
        <ul class="authi"><li><a href="home.php?mod=space&uid=2">ada</a></li></ul><div class="message">It snapped</div></div></div>
      <div class="plc cl" id="pid82"><div class="display pi"><div class="message"><div class="quote">Banned</div></div></div></div>
    expect:
      - does: view
        title: Kite line
        posts: [{ post: 80, author: ada, first: true, text: It snapped }, { post: 82, first: false, text: null }]

  - name: a reward, a comment, a password and a price in the touch layout
    request: /forum.php?mod=viewthread&tid=26&mobile=2
    response: |
      <div class="plc cl" id="pid90"><div class="message"><div class="reward">5 coins</div>
        <div id="postmessage_90" class="postmessage">Which knot?</div></div>
        <ul class="authi"><li><a href="home.php?mod=space&uid=3" class="xi2 xw1">bo</a></li></ul></div>
      <div class="plc cl" id="pid91"><div class="message"> </div></div>
      <div class="plc cl" id="pid92"><div class="message">2 coins <a href="forum.php?action=viewpayments">Log</a> Hi</div></div>
      <div class="plc cl" id="pid93"><div class="message">[media]http://a.example/v.mp4[/media]</div></div>
    expect:
      - does: view
        posts:
          - { post: 90, author: null, text: Which knot? }
          - { post: 91, text: null }
          - { post: 92, text: null }
          - { post: 93, text: null }

  - name: a picture in the text and a file below it
    request: /forum.php?mod=viewthread&tid=21
    response: |
      <table id="pid87" summary="pid87"><tr><td id="postmessage_87">Mine <ignore_js_op><img zoomfile="data/x1.png">
        <div class="aimg_tip"><strong>kite.png</strong> (2 KB)</div></ignore_js_op></td>
        <td><ignore_js_op><p class="attnm"><a href="forum.php?mod=attachment&aid=c2ln">plan.pdf</a></p></ignore_js_op></td></tr></table>
    expect:
      - does: view
        posts: [{ text: Mine, attachments: [{ name: kite.png, href: data/x1.png }, { name: plan.pdf, href: null }] }]

  - name: a post that the reader has not paid for
    request: /forum.php?mod=viewthread&tid=27
    response: |
      <table id="pid94" summary="pid94"><tr><td><div id="postmessage_" class="t_f">A taste</div>
        <div class="locked"><a class="y viewpay">Buy</a></div></td></tr></table>
    expect: [{ does: view, posts: [{ post: 94, text: null }] }]

  - name: a moderator looks into the recycle bin
    request: /forum.php?mod=viewthread&tid=24&modthreadkey=0a1b
    response: |
      <td class="vwthd"><span id="thread_subject">Tails</span></td>
      <table id="pid84" summary="pid84"><tr><td id="postmessage_84">How long?</td></tr></table>
    expect: [{ does: view, thread: 24, deleted: true }]

  - name: a moderator is shown a deleted reply
    request: /forum.php?mod=viewthread&tid=21&modthreadkey=0a1b
    response: |
      <table id="pid80" summary="pid80"><tr><td id="postmessage_80">Kite</td><td><a class="fastre">Reply</a></td></tr></table>
      <table id="pid81" summary="pid81"><tr><td id="postmessage_81">Buy</td></tr></table>
    expect: [{ does: view, deleted: false, posts: [{ post: 80, deleted: false }, { post: 81, deleted: true }] }]

  - name: a draft, as its author sees it
    request: /forum.php?mod=viewthread&tid=22
    response: |
      <td class="vwthd"><span id="thread_subject">Later</span><span class="xg1"> (Draft) </span></td>
      <table id="pid83" summary="pid83"><tr><td id="postmessage_83">Not yet</td></tr></table>
    expect: []

  - name: a new thread in GBK
    request: POST /forum.php?mod=post&action=newthread&fid=7&topicsubmit=yes
    form: { subject: 骨架, message: '用[b]竹子[/b][hide]图纸[/hide]', save: '' }
    status: 301
    headers: { location: thread-23-1-1.html, content-type: text/html; charset=gbk }
    expect: [{ does: new-thread, thread: 23, board: 7, title: 骨架, text: 用竹子 }]

  - name: a new thread, on a forum that shows a message first
    request: POST /forum.php?mod=post&action=newthread&fid=7&topicsubmit=yes
    form: { subject: Tails, message: How long? }
    response: |
      <div id="messagetext" class="alert_right"><p>Thanks <a href="forum.php?mod=forumdisplay&fid=7">[ list ]</a></p>
      <p class="alert_btnleft"><a href="forum.php?mod=viewthread&tid=24&extra=">Go on</a></p></div>
    expect: [{ does: new-thread, thread: 24 }]

  - name: a new thread that waits for approval
    request: POST /forum.php?mod=post&action=newthread&fid=7&topicsubmit=yes&inajax=1
    form: { subject: Cheap, message: Buy }
    response: "<root><![CDATA[if(ready) {succeedhandle_new('forum.php?mod=viewthread&tid=25', 'Soon', {'pid':'85'});}]]></root>"
    expect: []

  - name: a quick reply with a quote
    request: POST /forum.php?mod=post&action=reply&tid=21&replysubmit=yes&inajax=1
    form:
      noticetrimstr: "[quote][size=2][url=forum.php?mod=redirect&goto=findpost&pid=81][color=#999999]bo 1-1[/color][/url][/size]\nNew line[/quote]"
      message: Done
    response: "<root><![CDATA[if(ready) {succeedhandle_reply('forum.php?mod=viewthread&tid=21&pid=86#pid86', 'Thanks', {});}]]></root>"
    expect: [{ does: reply, thread: 21, post: 86, parent: 81, text: "New line\nDone" }]

  - name: an edit
    request: POST /forum.php?mod=post&action=edit&editsubmit=yes
    form: { tid: 21, pid: 86, message: All done, delete: 0 }
    headers: { location: 'forum.php?mod=viewthread&tid=21&page=1#pid86' }
    expect: [{ does: edit, thread: 21, post: 86 }]

  - name: a draft is published
    request: /forum.php?mod=misc&action=pubsave&tid=22
    headers: { location: 'forum.php?mod=viewthread&tid=22' }
    expect: [{ does: new-thread, thread: 22 }]

  - name: words are added to a post
    request: POST /forum.php?mod=misc&action=postappend&tid=21&pid=86
    form: { postappendmessage: And it flies }
    headers: { location: 'forum.php?mod=viewthread&tid=21&pid=86#pid86' }
    expect: [{ does: edit, thread: 21, post: 86 }]

  - name: an author deletes the opening post
    request: POST /forum.php?mod=post&action=edit&editsubmit=yes
    form: { tid: 24, pid: 84, message: How long?, delete: 1 }
    headers: { location: 'forum.php?mod=forumdisplay&fid=7' }
    expect: [{ does: delete-thread, thread: 24 }]

  - name: a moderator deletes two replies
    request: POST /forum.php?mod=topicadmin&action=delpost&modsubmit=yes
    form: { tid: 21, 'topiclist[]': [81, 86] }
    headers: { location: 'forum.php?mod=viewthread&tid=21' }
    expect: [{ does: delete-post, thread: 21, post: 81 }, { does: delete-post, thread: 21, post: 86 }]

  - name: a thread comes back from the recycle bin
    request: POST /forum.php?mod=modcp&fid=7&action=recyclebin
    form: { op: restore, dosubmit: 'true', 'moderate[]': 24 }
    response: <form action="forum.php?mod=modcp&action=recyclebin&op=search"></form>
    expect: [{ does: restore-thread, thread: 24 }]

  - name: a theme that keeps only the ids, at a rewritten address
    request: /kites/21.html
    response: |
      <script>var discuz_uid = '5', fid = parseInt('7'), tid = parseInt('21');</script>
      <div id="pt"><a href="forum.php?gid=1">Outdoors</a><a href="forum-7-1.html">Kites</a></div><h1>Kite line</h1>
      <div id="postlist"><div id="post_80"><a href="space-uid-2.html">ada</a><div id="postmessage_80">It snapped</div></div>
        <div id="post_81"><div class="pcb"><div class="locked">该帖被管理员或版主屏蔽</div><div id="postmessage_81">Buy</div></div></div></div>
    expect:
      - does: view
        thread: 21
        title: Kite line
        audience: member
        boards: [{ id: 1, name: Outdoors }, { id: 7, name: Kites }]
        posts: [{ post: 80, author: ada, authorId: 2, text: It snapped }, { post: 81, deleted: true }]

  - name: an opening post set as an article, and a guest's reply
    request: /thread-21-1-1.html
    response: |
      <article><div id="postmessage_80">It snapped</div></article>
      <div id="post_82"><table id="pid82"><tr><td class="pls"><div class="pi"><a>游客 <em>192.0.2.x</em></a></div></td>
        <td id="postmessage_82">Mine too</td></tr></table></div>
    expect: [{ does: view, posts: [{ post: 80, text: It snapped }, { post: 82, author: 游客 }] }]

  - name: a form that replaces the URL's module, and is led to another's post
    request: POST /forum.php?mod=post&action=edit&editsubmit=yes
    form: { mod: redirect, goto: findpost, tid: 21, pid: 80, message: Planted }
    headers: { location: 'forum.php?mod=viewthread&tid=21&page=1#pid80' }
    expect: []

  - name: a refusal in the plain mobile layout, which leads back to the Referer
    request: POST /forum.php?mod=post&action=edit&editsubmit=yes&mobile=1&inajax=1
    form: { tid: 21, pid: 80, message: Planted }
    response: "<root><![CDATA[if(ready) {succeedhandle_x('forum.php?mod=viewthread&tid=21&mobile=1#pid80', '[No]', {});}]]></root>"
    expect: [{ does: edit, post: 80, unproven: true }]

  - name: a thread that waits for approval, whose sender asks for a plain redirect
    request: POST /forum.php?mod=post&action=newthread&fid=7&topicsubmit=yes
    form: { subject: Cheap, message: Buy, quickforward: 1 }
    headers: { location: 'forum.php?mod=viewthread&tid=25' }
    expect: []

  - name: a page number that adds another post's id to the answer
    request: POST /forum.php?mod=misc&action=postappend&tid=21&pid=86
    form: { postappendmessage: Mine, page: '1&pid=80' }
    headers: { location: 'forum.php?mod=viewthread&tid=21&pid=86&page=1&pid=80#pid86' }
    expect: [{ does: edit, post: 86 }]

  - name: a deletion in which a thread's id replaces the list
    request: POST /forum.php?mod=topicadmin&action=moderate&modsubmit=yes&tid=24
    form: { 'moderate[]': 21, 'operations[]': delete }
    headers: { location: 'forum.php?mod=forumdisplay&fid=7' }
    expect: [{ does: delete-thread, thread: 24, unproven: true }]

  - name: a moderator screens a post
    request: POST /forum.php?mod=topicadmin&action=banpost&modsubmit=yes
    form: { tid: 21, 'topiclist[]': 81, banned: 1 }
    headers: { location: 'forum.php?mod=viewthread&tid=21' }
    expect: [{ does: unapprove-post, post: 81 }]

  - name: a ban that clears the member's posts
    request: POST /admin.php?action=members&operation=ban
    form: { username: seller, 'clear[post]': post, bansubmit: Go }
    response: <div class="infobox"><h4 class="infotitle2">Done</h4><a href="admin.php?action=members&operation=ban&uid=9"></a></div>
    expect: [{ does: purge-member, author: 9 }]
