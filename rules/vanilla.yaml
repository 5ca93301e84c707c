# yaml-language-server: $schema=rules.schema.json
# Vanilla 2 and later. Discussions and comments are numbered apart, so an opening post's id is its thread's with a "d".
format: 1
name: Vanilla

signs: ['body[id^=vanilla_]', body.Vanilla, { after: 'gdn.meta=' }]

boardSlugs: true

urls:
  thread: ['discussion/{thread}(/**)', '(index.php)?p=/discussion/{thread}(/*)']
  post: ['discussion/comment/{post}(/**)', '**#Comment_{post}']

secrets:
  params: [TransientKey, tk]
  patterns: '(?<=/(?:deletecomment|bookmark|announce|close|sink)/\d{1,20}/)[\w:.-]{12,200}'

content:
  drop:
    [
      .QuoteAuthor,
      .Signature,
      .AttachFileWrapper,
      .seoEmbed,
      .spoiler-buttonContainer,
      .SpoilerTitle,
      .ShareThisButtonWrapper,
    ]
  quote: [blockquote]
  quotePost: { css: 'a.QuoteLink, .QuoteAuthor a', attr: href, link: post }
  quoteAuthor: [{ css: '.QuoteAuthor a[href*=profile]' }, { attr: rel }]
  card: ['.js-embed:not(.embedImage)']
  cardLink: [{ attr: data-embedjson, inside: { json: url } }, { css: 'a[href]', attr: href }]

source:
  markup: html
  # The rich editors submit JSON.
  words: [{ json: '[insert].insert' }, { json: '**.text' }]

views:
  page:
    request:
      - discussion/{thread}(/**)
      - discussion/comment/{post}(/**)
      - (index.php)?p=(/)discussion/{thread}(/*)
      - (index.php)?p=(/)discussion/comment/{post}(/*)
    # Lists, profiles and searches use the same ids.
    anyAddress: ['body#vanilla_discussion_index', 'body.Section-Discussion']
    thread:
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { after: '"DiscussionID":', match: '^"?(\d+)' }
      - { css: 'input[name=DiscussionID]', attr: value }
      - { css: '.ItemDiscussion', attr: id, match: '^Discussion_(\d+)$' }
    title: [{ css: 'meta[property="og:title"]', attr: content }, '.PageTitle h1', h1]
    # A page names its category only by the slug.
    boards:
      each:
        - '.Breadcrumbs a[href*="/categories/"]'
        # A hosted site may have its categories at the root.
        - all:
            - not: ':is(.Breadcrumbs, .ItemDiscussion .Meta .Category) a[href*="/categories/"]'
            - '.Breadcrumbs [itemprop=itemListElement] a:not([href*="/discussion"])'
        - .ItemDiscussion .Meta .Category a
      id:
        [{ attr: href, match: '/categories/([^/?#]+)' }, { attr: href, match: '(?:^|[^/:])/(?!forums?/)([^/?#.]+)/$' }]
    member:
      - body.UserLoggedIn
      - { part: above, after: '"SignedIn":', match: '^"?(?:1|true)' }
      - { part: above, css: 'a[href*="entry/signout"]' }
    guest:
      - body.UserLoggedOut
      - { after: '"SignedIn":', match: '^"?(?:0|false)' }
      - a[href*="entry/signin"]
    posts:
      each: '.ItemDiscussion[id^=Discussion_], .FirstComment[id^=Discussion_], [id^=Comment_]'
      id: { attr: id, match: '^Comment_(\d+)$' }
      first: ':scope[id^=Discussion_]'
      firstId: { css: '.ItemDiscussion[id^=Discussion_], .FirstComment[id^=Discussion_]', attr: id, match: '_(\d+)$' }
      firstPrefix: d
      text: [.Message, .userContent]
      author: [a.Username, .Username, '.Author a:not(.PhotoWrap):not(.ProfileLink)', .Author]
      authorId:
        - { css: '.Username, .PhotoWrap', attr: data-userid }
        - { css: '.Username, .Author a', attr: href, match: '/profile/(\d+)/' }
      date: { css: time, attr: datetime }
      editor: { css: .DateUpdated, attr: title, match: ' by (.+)\.$' }
      attachments:
        each: '.editor-file-preview a.filename'

  # The newer layouts draw a thread in the browser, from the data that comes with the page.
  layout:
    request: ['discussion/{thread}(/**)', 'discussion/comment/{post}(/**)']
    in: { css: script, match: "^\\s*window\\['vanillaInitialLayout'\\] = (\\{.*);", inside: { json: data } }
    thread: { json: '**.discussion.discussionID' }
    title: { json: '**.discussion.name' }
    boards:
      each: { json: '**.discussion.breadcrumbs[*]' }
      id: { json: url, match: '/categories/([^/?#]+)' }
      name: { json: name }
    posts:
      like: api
      each: { any: [{ json: '**.discussion[body]' }, { json: '**.comments.data[body]' }] }
      firstId: { json: '**.discussion.discussionID' }

  # Moving to a thread within those layouts.
  layout-api:
    like: layout
    request: api/v2/layouts/lookup-hydrate?layoutViewType=(post|discussion|question|idea|discussionThread)
    in: null

  # What the newer layouts ask for as the reader pages through a thread.
  api:
    request:
      ['api/v2/comments?discussionID={thread}', 'api/v2/comments?parentRecordType=discussion&parentRecordID={thread}']
    counts: false
    thread: { json: '[0].discussionID' }
    posts:
      each: { json: '[discussionID=@0.discussionID]' }
      id: { json: commentID }
      text: { json: body }
      author: { json: insertUser.name }
      authorId: { json: insertUserID }
      date: { json: dateInserted }
      parent: { json: parentCommentID }
      first: { not: { json: commentID } }
      firstId: { json: discussionID }
      firstPrefix: d

# The classic forms are sent by script and answered in JSON, with status 200 whatever came of them. The router reads ids
# from the query as well as the path, so they are taken from the answer.
actions:
  # A draft is answered with the id too, but leads nowhere.
  new-thread:
    does: new-thread
    request: ['POST post/(discussion|question|idea)(/**)', 'POST post/editdiscussion/0/*']
    accepted:
      [
        { json: RedirectTo, match: '\?new=1$' },
        { json: RedirectUrl, match: '\?new=1$' },
        { redirect: url, match: '\?new=1$' },
      ]
    thread: [{ json: DiscussionID }, { redirect: thread }]
    title: { form: Name }
    text: { form: Body }
    # This only gives the opening post its id.
    shown:
      like: api
      each: { json: '[DiscussionID]' }
      firstId: { json: DiscussionID }

  edit-thread:
    like: new-thread
    does: edit
    request: POST post/editdiscussion/{thread}(/)
    when: { json: DiscussionID }

  # A draft or a preview of an edit is answered with the comment's id too, but without the address.
  edit:
    does: edit
    request: POST post/editcomment/{post}(/)
    when: { not: { request: url, match: '/editcomment/0' } }
    accepted: { all: [{ json: DiscussionUrl }, { json: CommentID, match: '^\d+$' }] }
    thread: { json: DiscussionID }
    post: { json: CommentID }
    text: { form: Body }
    shown:
      like: page
      each: { json: Data, css: '[id^=Comment_]' }

  # A comment that waits for approval has a word in place of its id.
  reply:
    like: edit
    does: reply
    request: ['POST post/comment(/**)', 'POST post/editcomment/0/*']
    when: null
    accepted: [{ json: CommentID, match: '^[1-9]\d*$' }, { redirect: post }]
    refused: { any: [{ query: Type }, { form: Type }], is: [Preview, Draft] }
    thread: [{ json: DiscussionID }, { form: DiscussionID }]
    post: [{ json: CommentID }, { redirect: post }]

  # Without script, a refused deletion is redirected like an accepted one. So only the JSON counts.
  delete-comment:
    does: delete-post
    request: GET|POST discussion/deletecomment(/**)
    accepted: { json: 'Targets[Type=SlideUp].Target', match: '^#Comment_\d+$' }
    post: { json: 'Targets[Type=SlideUp].Target', match: '^#Comment_(\d+)$' }

  delete-thread:
    does: delete-thread
    request: ['POST discussion/delete(/**)', 'POST moderation/confirmdiscussiondeletes(/)']
    accepted: { json: 'Targets[Type=SlideUp].Target', match: '#Discussion_\d+$' }
    thread: { json: 'Targets[Type=SlideUp].Target', match: '#Discussion_(\d+)$' }

  purge:
    does: purge-member
    request: POST user/deletecontent(/*)
    accepted: [{ json: RedirectTo }, { json: RedirectUrl }]
    author:
      - { query: userid }
      - { request: url, match: '/deletecontent/(\d+)(?:\?(?:Target|Delivery)[^?]*)?$' }

  # The answer repeats the form, which has this box only for a ban, and for someone who may delete.
  ban:
    does: purge-member
    request: POST user/ban(/*)
    when: { form: DeleteContent, is: 1 }
    refused: &otherParams { request: url, match: '&(?!Target=|Delivery)|/\d+(?:/delete)?\?(?!Target=|Delivery)' }
    accepted:
      all:
        - { json: Data, css: 'input[name=DeleteContent]' }
        - any: [{ json: 'Targets[Type=Refresh]' }, { json: RedirectTo }, { json: RedirectUrl }]
    author: { request: url, match: '/ban(?:\?userid=|/)(\d+)(?:[?&]|$)' }

  # A refusal has RedirectTo as well. The other methods leave the posts, or blank them.
  delete-member:
    does: purge-member
    request: POST user/delete/*/delete
    refused: *otherParams
    accepted: { all: [{ json: FormSaved }, { not: { json: Data, css: form } }] }
    author: { request: url, match: '/delete/(\d+)/delete(?:[?&]|$)' }

  api-delete-comments:
    does: delete-post
    request: DELETE api/v2/comments/list
    unless: { request: url, match: '[?&]p=' }
    accepted: { json: 'progress.successIDs[*]' }
    post: { json: 'progress.successIDs[*]' }

  api-delete-threads:
    like: api-delete-comments
    does: delete-thread
    request: DELETE api/v2/discussions/list
    post: null
    thread: { json: 'progress.successIDs[*]' }

  api-new-thread:
    does: new-thread
    request: POST api/v2/discussions(/question|/idea|)
    accepted: { all: [{ status: 201 }, { json: discussionID }] }
    thread: { json: discussionID }
    title: { json: name }
    text: { form: body }
    shown:
      like: api
      each: { json: '[discussionID]' }

  api-edit-thread:
    like: api-new-thread
    does: edit
    request: PATCH api/v2/discussions/{thread}
    when: { form: body }
    accepted: { json: discussionID }

  api-rename:
    does: rename-thread
    request: PATCH api/v2/discussions/{thread}
    when: { form: name }
    accepted: { json: discussionID }
    thread: { json: discussionID }
    title: { json: name }

  api-reply:
    does: reply
    request: POST api/v2/comments
    accepted: { all: [{ status: 201 }, { json: commentID }, { json: discussionID }] }
    thread: { json: discussionID }
    post: { json: commentID }
    parent: { json: parentCommentID }
    text: { form: body }
    shown:
      like: api
      each: { json: '[commentID]' }

  api-edit:
    like: api-reply
    does: edit
    request: PATCH api/v2/comments/{post}
    when: { form: body }
    accepted: { all: [{ json: commentID }, { json: discussionID }] }

  api-delete-comment:
    does: delete-post
    request: DELETE api/v2/comments/{post}
    # Without URL rewriting, `p` in the query takes the place of the path.
    unless: { request: url, match: '\?' }
    accepted: { status: 204 }

  api-delete-thread:
    like: api-delete-comment
    does: delete-thread
    request: DELETE api/v2/discussions/{thread}

examples:
  - name: a discussion and a comment with the same number
    request: /en/discussion/30/pruning-apples
    response: |
      <script>gdn.meta={"DiscussionID":"30","SignedIn":0};</script><body id="vanilla_discussion_index">
      <span class="Breadcrumbs"><a href="/en/categories/fruit">Fruit</a></span><h1>Pruning apples</h1>
      <div id="Discussion_30" class="Item ItemDiscussion"><a class="Username" data-userid="6">Pia</a>
        <time datetime="2025-12-30T10:00:00+00:00">Tuesday</time><span class="DateUpdated" title="Edited today by Ole.">edited</span>
        <div class="Message">When?</div><div class="Signature">Grow on</div></div>
      <li id="Comment_30" class="Item ItemComment"><a class="Username" href="/profile/7/Ole">Ole</a><div class="Message">
        <blockquote class="Quote"><div class="QuoteAuthor"><a href="/profile/Jo">Jo</a> said: <a class="QuoteLink" href="/discussion/comment/28/#Comment_28">»</a></div>
        <div class="QuoteText">In May.</div></blockquote>In winter.</div></li>
    expect:
      - does: view
        thread: 30
        title: Pruning apples
        boards: [{ id: fruit, name: Fruit }]
        posts:
          - {
              post: d30,
              first: true,
              author: Pia,
              authorId: 6,
              editor: Ole,
              posted: '2025-12-30T10:00:00.000Z',
              text: When?,
            }
          - { post: 30, author: Ole, authorId: 7, parent: 28, quotes: [{ author: Jo }], text: "In May.\nIn winter." }

  - name: a page in a newer layout, with a member's draft in its data
    request: /discussion/30/pruning-apples
    response: |
      <script>window['vanillaInitialLayout'] = {"data":{"layout":[{"$reactProps":{"discussion":{"discussionID":30,"name":"Pruning apples","body":"When?"}}},{"$reactProps":{"draft":{"body":"Not yet"},"comments":{"data":[{"commentID":30,"body":"In winter.","insertUser":{"name":"Ole"}}]}}}]}};</script>
    expect:
      [
        {
          does: view,
          thread: 30,
          title: Pruning apples,
          posts: [{ post: d30, text: When? }, { post: 30, author: Ole }],
        },
      ]

  - name: a member's comments
    request: /profile/comments/Ole
    response: <body id="dashboard_profile_comments" class="Section-Profile"><li id="Comment_30"><div class="Message">In wi…</div></li>
    expect: []

  - name: a conversation
    request: /messages/30
    response: <body id="conversations_messages_index" class="Section-Conversation"><li id="Message_30"><div class="Message">Psst</div></li>
    expect: []

  - name: a new discussion
    request: POST /post/discussion
    form: { Name: Grafting, Format: Rich, Body: '[{"insert":"Which "},{"insert":"knife?","attributes":{"bold":true}}]' }
    response: { DiscussionID: 31, FormSaved: true, RedirectTo: 'https://forum.example/discussion/31/grafting/p1?new=1' }
    expect: [{ does: new-thread, thread: 31, post: d31, title: Grafting, text: Which knife? }]

  - name: a draft of an edit
    request: POST /post/editdiscussion/31
    form: { Name: Grafting, Body: Not yet, Save_Draft: Save }
    response: { DiscussionID: 31, DraftID: 2, FormSaved: true, RedirectTo: '' }
    expect: []

  - name: an edit of a discussion
    request: POST /post/editdiscussion/31
    form: { Name: Grafting, Body: Which wax? }
    response: { DiscussionID: 31, FormSaved: true, RedirectTo: 'https://forum.example/discussion/31/grafting/p1?new=1' }
    expect: [{ does: edit, thread: 31, post: d31, text: Which wax? }]

  - name: a comment
    request: POST /post/comment/?discussionid=31
    form: { DiscussionID: 31, Body: A sharp one, Type: Post }
    response:
      {
        CommentID: 40,
        DiscussionID: 31,
        Data: '<li id="Comment_40"><a class="Username">Ole</a><div class="Message">A sharp one</div></li>',
      }
    expect: [{ does: reply, thread: 31, post: 40, shown: { author: Ole } }]

  - name: a comment that waits for approval
    request: POST /post/comment/?discussionid=31
    form: { DiscussionID: 31, Body: Buy }
    response: { CommentID: UNAPPROVED, DiscussionID: 31, FormSaved: true }
    expect: []

  - name: a preview of an edit
    request: POST /post/editcomment/40
    form: { Body: Not yet, Type: Preview }
    response:
      {
        CommentID: 40,
        DiscussionID: 31,
        FormSaved: true,
        Data: '<div class="Preview"><div class="Message">Not yet</div></div>',
      }
    expect: []

  - name: another's comment in the path, and one's own in the query that wins
    request: POST /post/editcomment/30?commentid=40
    form: { Body: A blunt one }
    response: { CommentID: 40, DiscussionID: 31, DiscussionUrl: '/discussion/31/grafting#Comment_40' }
    expect: [{ does: edit, post: 40 }]

  - name: a comment is deleted
    request: /discussion/deletecomment/40/key?DeliveryType=BOOL&DeliveryMethod=JSON
    response: { FormSaved: true, Targets: [{ Target: '#Comment_40', Data: '', Type: SlideUp }] }
    expect: [{ does: delete-post, post: 40 }]

  - name: a guest asks for the same without script
    request: /discussion/deletecomment/40/key?Target=/discussion/31/grafting
    headers: { location: /discussion/31/grafting }
    expect: []

  - name: a member's posts are deleted
    request: POST /user/deletecontent/9
    response: { FormSaved: true, RedirectTo: /profile/Spam }
    expect: [{ does: purge-member, author: 9 }]

  - name: a spammer is banned, and their posts deleted
    request: POST /user/ban?userid=9
    form: { Reason: Spam, DeleteContent: 1 }
    response: { Targets: [{ Type: Refresh }], Data: '<form><input name="DeleteContent"></form>' }
    expect: [{ does: purge-member, author: 9 }]

  - name: a ban by someone who may not delete
    request: POST /user/ban?userid=9
    form: { Reason: Spam, DeleteContent: 1 }
    response: { Targets: [{ Type: Refresh }], Data: '<form><input name="Reason"></form>' }
    expect: []

  - name: a ban that names two members
    request: POST /user/ban/3?UserID=9
    form: { Reason: Spam, DeleteContent: 1 }
    response: { Targets: [{ Type: Refresh }], Data: '<form><input name="DeleteContent"></form>' }
    expect: []

  - name: a ban that lacks its reason
    request: POST /user/ban?userid=9
    form: { DeleteContent: 1 }
    response: { FormSaved: false, RedirectTo: '', Data: '<form><input name="DeleteContent"></form>' }
    expect: []

  - name: a member is deleted with their posts
    request: POST /user/delete/9/delete
    response: { FormSaved: true, RedirectTo: /dashboard/user, Data: <h1>Deleted</h1> }
    expect: [{ does: purge-member, author: 9 }]

  - name: the same with a stale token
    request: POST /user/delete/9/delete
    response: { FormSaved: false, RedirectTo: /dashboard/user, Data: <form></form> }
    expect: []

  - name: ticked discussions are deleted
    request: POST /moderation/confirmdiscussiondeletes/
    response: { Targets: [{ Target: '#Discussion_30', Type: SlideUp }, { Target: '#Discussion_31', Type: SlideUp }] }
    expect: [{ does: delete-thread, thread: 30 }, { does: delete-thread, thread: 31 }]

  - name: of two comments in a list, the one that exists is deleted
    request: DELETE /api/v2/comments/list
    json: { commentIDs: [5, 6], deleteMethod: full }
    response: { progress: { successIDs: [6], failedIDs: [] } }
    expect: [{ does: delete-post, post: 6 }]

  - name: a comment through the API
    request: POST /api/v2/comments
    json: { discussionID: 31, body: Beeswax, format: text }
    status: 201
    response: { commentID: 41, discussionID: 31, body: Beeswax, insertUser: { name: Pia } }
    expect: [{ does: reply, thread: 31, post: 41, shown: { author: Pia, first: false } }]

  - name: an edit of a discussion through the API
    request: PATCH /api/v2/discussions/31
    json: { body: Which tape? }
    response: { discussionID: 31, name: Grafting, body: <p>Which tape?</p> }
    expect: [{ does: edit, thread: 31, post: d31, shown: { text: Which tape? } }]
