# yaml-language-server: $schema=rules.schema.json
# Discuz! X3, in UTF-8, GBK or Big5, with plain or rewritten URLs and the desktop or touch layout.
format: 1
name: Discuz!

signs: 'meta[name=generator][content^="Discuz"]'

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
  params: [formhash, hash, aid, key, modthreadkey, fromuid, fromuser, _dsign]

content:
  drop:
    - i.pstatus # the edit notice
    - .jammer # anti-copy filler; its other form is hidden by a style
    - .blockcode > em # the copy button
    # A quote's name-and-date header.
    - .quote blockquote > font:first-child:has(a[href*=findpost])
    - .quote blockquote > font[color="#999999"]:first-child
    # These differ from reader to reader: attachments, adverts, and a passage that is hidden until one replies.
    - ignore_js_op, .attach_nopermission, .a_pr, .locked, .showhide
    # The touch layout has these inside the text.
    - :scope > h2, span.quote, .post_attlist, .img_list, .img_one, .viewsort, form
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

  page:
    request: &thread-pages
      - (forum.php|index.php|)?mod=viewthread&tid={thread}&!viewpid&!action=printable
      - thread-{thread}-*.html
    # Its author is shown a draft, or a thread that waits for approval, with a remark in brackets beside the title.
    unless: { part: above, css: td.vwthd span.xg1, match: '^\(' }
    title: span#thread_subject
    board: { after: "fid = parseInt('", match: '^\d+' }
    clock: '#flk p.xs0'
    error: '#messagetext'
    posts:
      each: table[id^=pid][summary]
      id: { attr: id, match: '^pid(\d+)$' }
      text: '[id^=postmessage_]'
      author: [.authi a.xw1, '.authi a.xi2[href*=uid]']
      date: { css: 'em[id^=authorposton]', inside: [{ css: span, attr: title }, ':scope'] }
      first: a[id^=postnum]:not([href*=findpost])
      reply: a[id^=postnum][href*=findpost]
      # A passage shown only to readers with enough credits is not marked off from the rest.
      withheld: { css: '[id^=postmessage_] div.locked', inside: { not: a } }
      unless: div.pob span.xg1
      attachments:
        each: ['p.attnm a', 'span[id^=attach_] a', 'img[zoomfile]']
        name: [':scope', { attr: zoomfile, match: '[^/]+$' }]
        href: [{ attr: href }, { attr: zoomfile }]
      fields:
        hidden: { css: div.showhide, without: 'h4, .jammer, [style*="display:none"]' }

  touch:
    request: *thread-pages
    when: div.message
    unless: div.view_tit span
    title: { css: div.view_tit, without: em }
    board: { css: 'a[href*=forumdisplay]', attr: href, link: board }
    posts:
      each: div.plc[id^=pid]
      id: { attr: id, match: '^pid(\d+)$' }
      text: div.message
      author: .authi a[href*=uid]
      first: div.pione
      reply: div.display
      # A notice in place of the text has the class of a quote.
      withheld:
        - { css: div.message div.quote, inside: { not: blockquote } }
        - { css: div.message div.locked, inside: { not: a } }

  # These show no post ids, so they are only counted.
  print:
    request: forum.php?mod=viewthread&tid={thread}&action=printable
    when: { after: 'window.print' }
  archiver:
    request:
      - archiver/tid-{thread}(-*).html
      - archiver/(index.php)?=tid-{thread}(-*).html
    when: '#content p.author'

actions:
  # Success comes in three shapes that each name an address: a redirect, a script for AJAX, or a page with a link.
  reply:
    does: reply
    request: POST forum.php?mod=post&action=reply&!commentsubmit
    # The address of a reply that waits for approval names no post.
    accepted: &leads-to-post
      any: &onward
        - { header: location }
        - { after: '{succeedhandle_', match: '^\w*\(''([^'']+)''' }
        - { css: '#messagetext.alert_right .alert_btnleft a', attr: href }
        - { css: 'dt#messagetext script', match: 'location\.href = ''([^'']+)''' }
      link: post
    thread: { param: tid }
    post: *leads-to-post
    parent: [{ form: reppid }, { form: reppost }]
    # The quote travels apart from the text, and the forum puts it in front.
    text: { join: [{ form: noticetrimstr }, { form: message }] }

  new-thread:
    does: new-thread
    request: POST forum.php?mod=post&action=newthread
    accepted: &leads-to-thread { any: *onward, link: thread }
    refused:
      - { form: save, match: '^[1-9]' } # a draft
      - { form: cronpublish } # to be published later
      # A thread that waits for approval gets the same address, but a message without the [link] to the board.
      - &held
        any:
          - { after: '{succeedhandle_', match: '^\w*\(''[^'']+'', ''([^'']*)''' }
          - '#messagetext p:first-child'
        match: '^[^\[]*$'
    thread: *leads-to-thread
    post: { after: "'pid':'", match: '^\d+' }
    board: { param: fid }
    title: { form: subject }
    text: { form: message }

  # Authors delete through the edit form. If it is the opening post, the thread goes, and the answer leads to the board.
  delete-own-thread:
    does: delete-thread
    request: POST forum.php?mod=post&action=edit
    when: [{ form: delete, is: 1 }, { any: *onward, link: board }]
    accepted: { value: true }
    thread: { param: tid }

  delete-own-post:
    does: delete-post
    request: POST forum.php?mod=post&action=edit
    when: { form: delete, is: 1 }
    accepted: *leads-to-thread
    thread: { param: tid }
    post: { param: pid }

  edit:
    does: edit
    request: POST forum.php?mod=post&action=edit
    accepted: *leads-to-post
    refused: [{ form: save, match: '^[1-9]' }, *held]
    thread: { param: tid }
    post: { param: pid }
    title: { form: subject }
    text: { form: message }

  # Opening a moderator's dialog is a POST with nearly the same fields, but no "modsubmit".
  moderator-deletes-posts:
    does: delete-post
    request: POST forum.php?mod=topicadmin&action=delpost
    when: { param: modsubmit }
    accepted: *leads-to-thread
    thread: { param: tid }
    post: { param: 'topiclist[*]' }

  moderator-deletes-threads:
    does: delete-thread
    request: POST forum.php?mod=topicadmin&action=moderate
    when: [{ param: modsubmit }, { param: 'operations[*]', is: delete }]
    accepted: *onward
    thread: { param: 'moderate[*]' }

  # The moderators' panel.
  panel-deletes-posts:
    does: delete-post
    request: POST forum.php?mod=modcp&action=thread&do=delete
    when: { param: deletesubmit }
    accepted: &panel-done '#messagetext.alert_right'
    post: { form: 'delete[*]' }

  panel-restores-posts:
    does: restore-post
    request: POST forum.php?mod=modcp&action=recyclebinpost
    when: { param: op, is: restore }
    accepted: *panel-done
    post: { form: 'moderate[*]' }

  panel-restores-threads:
    does: restore-thread
    request: POST forum.php?mod=modcp&action=recyclebin
    when: { param: op, is: restore }
    accepted: *panel-done
    thread: { form: 'moderate[*]' }
