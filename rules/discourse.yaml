# yaml-language-server: $schema=rules.schema.json
# Discourse 2 and later, with any theme: a page holds its data as JSON, and the application asks for more of the same.
format: 1
name: Discourse

signs:
  - meta[name=generator][content^=Discourse]
  - '#data-discourse-setup'
  - '#data-preloaded'
  - { json: post_stream.posts }
  - { json: topic_list.topics }

# Messages are topics like any other, and a reply to one bears no mark.
privateThreads: true

urls:
  thread: ['t/{thread}', 't/{thread}(/*)', 't/*/{thread}(/*)']
  post: p/{post}
  board: ['c/**/{board}']

secrets:
  params: [api_key, authenticity_token, user_api_key]
  patterns: '(?<=/(?:session/email-login|u/password-reset|u/activate-account|email/unsubscribe)/)[\da-f]{20,64}'

content:
  alt: img.emoji
  drop: [aside.quote > .title, .lightbox-wrapper .meta, .poll-info, .poll-buttons, .hashtag-icon-placeholder]
  quote: ['aside.quote', ':not(aside) > blockquote', 'blockquote:not(aside.quote > *)']
  quoteAuthor: { attr: data-username }
  # A job turns a link into a card, and a picture into a lightbox, some time after the post is saved.
  card: [aside.onebox, a.inline-onebox]
  cardLink: [{ attr: data-onebox-src }, { attr: href }, { css: 'a[href]', attr: href }]
  embed: [.lightbox-wrapper, .lazy-video-container, .video-placeholder-container]
  embedLink: [{ attr: data-video-src }, { css: 'a[href]', attr: href }]

source:
  markup: markdown
  quoteAuthor: { match: '^\[quote="?([^",\]]{1,100})' }

views:
  # A slug is never a number, so t/12/3 is the third post of topic 12.
  api:
    request: ['t/{thread}(/*).json', 't/*/{thread}(/*).json']
    unless: [{ request: url, match: '/(?:posts|post_ids|excerpts|wordpress|view-stats)\.json' }]
    thread: { json: id }
    title: { json: title }
    private: [{ json: archetype, is: private_message }, { json: is_shared_draft }, { json: destination_category_id }]
    public: { json: archetype }
    deleted: { json: deleted_at }
    board: { json: category_id }
    # Only a member has drafts, and so a number for the next one.
    member: { json: '[draft_sequence]' }
    guest: { json: '[draft_key][!draft_sequence]' }
    posts:
      # Type 3 is a notice such as "closed", and type 4 a whisper.
      each: { json: 'post_stream.posts[post_type=1|2]' }
      id: { json: id }
      number: { json: post_number }
      text: { json: cooked }
      author: { json: username }
      authorId: { json: user_id }
      deleter: { json: deleted_by.username }
      date: { json: created_at }
      parent:
        - json: '$.post_stream.posts[post_number=@reply_to_post_number][post_type=1|2].id'
        - json: '$.topic_*{}.post_stream.posts[post_number=@reply_to_post_number][post_type=1|2].id'
      first: { json: post_number, is: 1 }
      deleted: [{ json: deleted_at }, { json: user_deleted }, { json: hidden }]
      # A notice stands in for a post that its author has withdrawn, that flags have hidden, or that is translated.
      withheld: [{ json: user_deleted }, { json: cooked_hidden }, { json: is_localized }]
      attachments:
        each: { json: cooked, css: a.attachment }

  # The application also asks for JSON by its Accept header alone.
  api-by-header:
    like: api
    request: ['t/{thread}(/*)', 't/*/{thread}(/*)']
    when: [{ header: content-type, match: json }, { json: archetype }]

  page:
    like: api
    request: ['t/{thread}(/*)', 't/*/{thread}(/*)']
    when: { header: content-type, match: html }
    unless: null
    in:
      - { css: '#data-preloaded', attr: data-preloaded, inside: { json: 'topic_*{}[post_stream]' } }
      - { css: 'script#data-preloaded', inside: { json: 'topic_*{}[post_stream]' } }
    boards:
      each:
        json: '$.site{}.categories[id=@category_id]'
        inside: [{ json: '$.site{}.categories[id=@parent_category_id]' }, { json: . }]
      id: { json: id }
      name: { json: name }

  # What crawlers get shows each post's number in its topic, but no id.
  crawler:
    request: ['t/{thread}(/*)', 't/*/{thread}(/*)']
    when: { header: content-type, match: html }
    # Members get it too, to print or in an old browser, and nothing in it marks a whisper, a draft or who is signed in.
    guestsOnly: true
    thread: &canonical
      - { css: 'link[rel=canonical]', attr: href, link: thread }
      - { css: '#topic-title a', attr: href, link: thread }
      - { css: 'meta[property="og:url"]', attr: content, link: thread }
    title: ['#topic-title h1', h1]
    boards:
      each: '#topic-title a[href*="/c/"]'
    posts:
      each: .crawler-post
      id: { attr: data-post-id }
      number:
        - { attr: id, match: '^post_(\d+)$' }
        - { css: '[itemprop=position]', match: '\d+' }
        - { css: '[itemprop=position]', attr: content }
      numberIn: *canonical
      text: .post
      author: ['.creator [itemprop=name]', .creator a, .creator]
      date: { css: time, attr: datetime }
      first: [':scope#post_1', { css: '[itemprop=position]', is: ['1', '#1'] }]
      attachments:
        each: a.attachment

  # Scrolling, and new posts that arrive while the topic is open.
  more:
    request: t/{thread}/posts(.json)
    counts: false
    posts: { like: api }

  one-post:
    request: ['posts/{post}(.json)?!version', 'posts/by_number/{thread}/*?!version']
    counts: false
    thread: { json: topic_id }
    posts:
      like: api
      each: { json: '[post_type=1|2]' }

actions:
  # The composer asks for the post inside an envelope, and an API client gets it bare. One that is queued has no id.
  message:
    does: new-thread
    request: POST posts(.json)
    when:
      - any: [{ json: post.post_number }, { json: post_number }]
        is: 1
      - any:
          [
            { any: [{ form: archetype }, { query: archetype }], is: private_message },
            { param: shared_draft, is: 'true' },
          ]
    accepted: [{ json: post.id }, { json: id }]
    private: { value: true }
    thread: [{ json: post.topic_id }, { json: topic_id }]
    text: { param: raw }

  new-thread:
    does: new-thread
    request: POST posts(.json)
    when: { any: [{ json: post.post_number }, { json: post_number }], is: 1 }
    accepted: [{ json: 'post[post_type=1|2].id' }, { json: '[post_type=1|2].id' }]
    # A post that looks like spam is saved hidden, for review.
    refused: [{ json: post.hidden }, { json: hidden }]
    # Rails lets the query override the form, so nothing but the composer's plain request is taken to be public.
    public:
      all:
        - { form: archetype, is: regular }
        - not: [{ request: url, match: '\?' }, { form: shared_draft, match: '^(?!false$).' }]
    thread: [{ json: post.topic_id }, { json: topic_id }]
    post: [{ json: post.id }, { json: id }]
    board: [{ json: post.category_id }, { json: category_id }, { query: category }, { form: category }]
    title: [{ query: title }, { form: title }]
    text: [{ json: post.raw }, { json: raw }, { query: raw }, { form: raw }]
    shown:
      like: api
      each: [{ json: 'post[cooked]' }, { json: '[cooked]' }]

  reply:
    like: new-thread
    does: reply
    when: null
    public: null
    board: null
    title: null

  edit:
    like: reply
    does: edit
    request: ['PUT|PATCH posts/{post}(.json)', 'PUT posts/{post}/revisions/*/revert(.json)']
    refused: null
    text: [{ json: post.raw }, { query: 'post[raw]' }, { form: 'post[raw]' }, { form: post.raw }, { json: post.cooked }]

  # These are answered with no body at all, and so with no ids. Rails prefers the path to the query, and that to the form.
  delete-posts:
    does: delete-post
    request: DELETE posts/destroy_many(.json)
    # Rails also reads other spellings of a name, and lets a later field replace a list.
    refused: &ambiguous
      - { request: url, match: '\?' }
      - request: fields
        split: "\n"
        match: '^(?!(?:(?:post_ids|reply_post_ids|topic_ids)\[\]|operation\[\w+\]|agree_with_first_reply_flag|context|post_type)$)'
    accepted: &empty { all: [{ status: 200 }, { not: { match: '\S' } }] }
    post: [{ form: 'post_ids[]' }, { form: 'post_ids[*]' }]

  delete-post:
    does: delete-post
    request: DELETE posts/{post}(.json)
    accepted: *empty

  # The route calls its id post_id, and the controller prefers a parameter named id. The answer says which was taken.
  recover-post:
    does: restore-post
    request: PUT posts/{post}/recover(.json)
    accepted: { json: '[post_type=1|2][!deleted_at][!user_deleted=true].id' }
    thread: { json: topic_id }
    post: { json: id }

  to-whisper:
    does: unapprove-post
    request: PUT posts/{post}/post_type(.json)
    when: { form: post_type, is: 4 }
    unless: { form: id }
    refused: *ambiguous
    accepted: *empty

  merge-posts:
    does: merge-posts
    request: PUT posts/merge_posts(.json)
    refused: *ambiguous
    accepted: *empty
    post: { form: 'post_ids[]' }
    into: { form: 'post_ids[]' }

  delete-thread:
    does: delete-thread
    request: DELETE t/{thread}(.json)
    accepted: *empty

  recover-thread:
    like: delete-thread
    does: restore-thread
    request: PUT t/{thread}/recover(.json)

  to-message:
    does: delete-thread
    request: PUT t/{thread}/convert-topic/private(.json)
    accepted: { all: [{ json: success }, { json: url }] }
    private: { value: true }

  # Other moves show on the next page, but a message's page is never read. A frozen topic keeps its posts.
  move-to-message:
    does: delete-post
    request: POST t/{thread}/move-posts(.json)
    when: { form: archetype, is: private_message }
    unless: { form: freeze_original, is: 'true' }
    refused: { request: url, match: '\?' }
    accepted: { all: [{ json: success }, { json: url }] }
    post: [{ form: 'post_ids[]' }, { form: 'post_ids[*]' }]

  rename:
    does: rename-thread
    request: ['PUT t/{thread}(.json)', 'PUT t/*/{thread}(.json)']
    when: { param: title }
    accepted: { json: basic_topic.title }
    thread: { json: basic_topic.id }
    title: { json: basic_topic.title }

  # Unlike other bulk operations, this one lists no topic in its answer, whether it was allowed or not.
  delete-threads:
    does: delete-thread
    request: PUT topics/bulk(.json)
    when: { any: [{ form: 'operation[type]' }, { form: operation.type }], is: delete }
    refused: *ambiguous
    accepted: { json: '[topic_ids]' }
    unproven: true
    thread: [{ form: 'topic_ids[]' }, { form: 'topic_ids[*]' }]

  purge-many:
    does: purge-member
    request: DELETE admin/users/destroy-bulk(.json)
    refused: { request: url, match: '\?' }
    accepted: { json: deleted }
    author: [{ form: 'user_ids[]' }, { form: 'user_ids[*]' }]

  # A member can be deleted only with all of their posts.
  purge:
    does: purge-member
    request: DELETE admin/users/*
    accepted: { json: deleted }
    author: { request: url, match: '/admin/users/(\d+)(?:\.json)?(?:\?|$)' }

  # The browser repeats this until none is left.
  purge-in-batches:
    does: purge-member
    request: PUT admin/users/*/delete_posts_batch(.json)
    accepted: { json: posts_deleted }
    author: { request: url, match: '/admin/users/(\d+)/' }

  # A member with many posts is left to a job.
  purge-later:
    like: purge-in-batches
    request: POST admin/users/*/delete_posts_decider(.json)
    accepted: { json: job_enqueued }

examples:
  - name: a topic as JSON, for staff
    request: /t/12/2.json?track_visit=true
    requestHeaders: { cookie: _t=x }
    response:
      id: 12
      title: Tuning a ukulele
      archetype: regular
      category_id: 6
      draft_key: topic_12
      draft_sequence: 0
      post_stream:
        posts:
          - {
              id: 50,
              post_number: 1,
              post_type: 1,
              username: leila,
              user_id: 3,
              created_at: '2025-12-30T10:00:00.000Z',
              cooked: <p>By ear?</p>,
            }
          - id: 51
            post_number: 2
            post_type: 1
            reply_to_post_number: 1
            cooked: |
              <aside class="quote" data-username="leila" data-post="1"><div class="title">leila:</div><blockquote>By ear?</blockquote></aside>
              <aside class="onebox" data-onebox-src="https://tuner.example/"><h3>A tuner</h3></aside>
              <div class="lightbox-wrapper"><a class="lightbox" href="/uploads/original/peg.png"><img src="/uploads/optimized/peg.png"><div class="meta">peg 2 KB</div></a></div>
          - { id: 52, post_number: 3, post_type: 4, cooked: <p>Psst</p> }
          - { id: 53, post_number: 4, post_type: 3, action_code: closed.enabled, cooked: '' }
          - {
              id: 54,
              post_number: 5,
              post_type: 1,
              deleted_at: '2025-12-31T10:00:00Z',
              deleted_by: { username: kai },
              cooked: <p>Rude</p>,
            }
          - { id: 55, post_number: 6, post_type: 1, user_deleted: true, cooked: <p>(post deleted by author)</p> }
    expect:
      - does: view
        thread: 12
        title: Tuning a ukulele
        board: 6
        audience: member
        mayBePrivate: false
        held: []
        posts:
          - { post: 50, first: true, author: leila, authorId: 3, posted: '2025-12-30T10:00:00.000Z', text: By ear? }
          - post: 51
            parent: 50
            text: "By ear?\nhttps://tuner.example/"
            quotes: [{ author: leila, text: By ear? }]
            media: [{ href: /uploads/original/peg.png }]
          - { post: 54, deleted: true, deleter: kai, text: Rude }
          - { post: 55, deleted: true, text: null }

  - name: the first page that a browser loads
    request: /t/tuning-a-ukulele/12
    response: |
      <div id="data-preloaded" data-preloaded='{
      "site":"{\"categories\":[{\"id\":6,\"name\":\"Strings\",\"parent_category_id\":2},{\"id\":2,\"name\":\"Music\"}]}",
      "topic_12":"{\"id\":12,\"archetype\":\"regular\",\"category_id\":6,\"post_stream\":{\"posts\":[{\"id\":50,\"post_type\":1,\"cooked\":\"By ear?\"}]}}"}'></div>
    expect:
      [{ does: view, thread: 12, boards: [{ id: 2, name: Music }, { id: 6, name: Strings }], posts: [{ post: 50 }] }]

  - name: a crawler's page
    request: /t/tuning-a-ukulele/12?page=2
    response: |
      <meta name="generator" content="Discourse 3.5.0"><div id="topic-title"><h1><a href="/t/tuning-a-ukulele/12">Tuning a ukulele</a></h1>
      <a href="/c/music/2">Music</a><a href="/c/music/strings/6">Strings</a></div>
      <div id="post_21" class="topic-body crawler-post"><span class="creator"><span itemprop="name">kai</span></span>
        <div class="post"><p>With a fork.</p></div></div>
      <div class="topic-body crawler-post"><a rel="prev" href="/t/tuning-a-ukulele/12">Previous page</a></div>
    expect:
      - does: view
        thread: 12
        boards: [{ id: 2, name: Music }, { id: 6, name: Strings }]
        posts: [{ post: 12-21, author: kai, first: false, text: With a fork. }]

  - name: a crawler's page of an embedded topic, whose canonical address is the article's
    request: /t/tuning-a-ukulele/12
    response: |
      <link rel="canonical" href="https://blog.example/ukulele"><meta property="og:url" content="https://forum.example/t/tuning-a-ukulele/12">
      <div class="crawler-post"><span itemprop="position">#2</span><div class="post"><p>By ear.</p></div></div>
    expect: [{ does: view, thread: 12, posts: [{ post: 12-2, text: By ear. }] }]

  - name: a crawler's page that only its address ties to a topic
    request: /t/tuning-a-ukulele/12
    response: |
      <div id="post_2" class="crawler-post"><div class="post"><p>By ear.</p></div></div>
    expect: [{ does: view, thread: 12, posts: [{ post: 12-2, text: By ear. }] }]

  - name: a member prints a message
    request: /t/about-the-price/13/print
    requestHeaders: { cookie: _t=x }
    response: |
      <div id="topic-title"><h1><a href="/t/about-the-price/13">About the price</a></h1></div>
      <div id="post_1" class="crawler-post"><div class="post">Psst</div></div>
    expect: []

  - name: staff print a public topic, whose whisper looks like any post
    request: /t/tuning-a-ukulele/12/print
    requestHeaders: { cookie: _t=x }
    response: |
      <div id="topic-title"><h1><a href="/t/tuning-a-ukulele/12">Tuning a ukulele</a></h1><a href="/c/music/2">Music</a></div>
      <div id="post_3" class="crawler-post"><div class="post">Psst</div></div>
    expect: []

  - name: a shared draft
    request: /t/16.json
    requestHeaders: { cookie: _t=x }
    response:
      id: 16
      archetype: regular
      destination_category_id: 6
      post_stream: { posts: [{ id: 80, post_type: 1, cooked: Not yet }] }
    expect: [{ does: private, thread: 16 }]

  - name: a shared draft that has no category to go to yet
    request: /t/16.json
    requestHeaders: { cookie: _t=x }
    response:
      id: 16
      archetype: regular
      is_shared_draft: true
      post_stream: { posts: [{ id: 80, post_type: 1, cooked: Not yet }] }
    expect: [{ does: private, thread: 16 }]

  - name: a new shared draft, asked for in another way than the composer's
    request: POST /posts
    form: { raw: Not yet, archetype: regular, shared_draft: 1 }
    response: { id: 80, topic_id: 16, post_number: 1, post_type: 1, cooked: Not yet }
    expect: [{ does: new-thread, thread: 16, mayBePrivate: true }]

  - name: a whisper that the browser fetches by itself
    request: /posts/52.json
    response: { id: 52, topic_id: 12, post_type: 4, cooked: Psst }
    expect: []

  - name: the review queue
    request: /review.json
    response: { reviewables: [{ id: 9, topic_id: 14, post_id: 72, cooked: Buy }] }
    expect: []

  - name: a decision in the review queue, which names its entry and not the post
    request: PUT /review/9/perform/delete_and_agree?version=0
    response: { reviewable_perform_result: { success: true, remove_reviewable_ids: [9] } }
    expect: []

  - name: a message
    request: /t/13.json
    response: { id: 13, archetype: private_message, post_stream: { posts: [{ id: 60, post_type: 1, cooked: Psst }] } }
    expect: [{ does: private, thread: 13 }]

  - name: more posts, which do not show whether their topic is a message
    request: /t/13/posts.json?post_ids%5B%5D=61
    requestHeaders: { cookie: _t=x }
    response: { id: 13, post_stream: { posts: [{ id: 61, post_type: 1, cooked: Psst }] } }
    expect: [{ does: fragment, thread: 13, mayBePrivate: true }]

  - name: an earlier version of a post
    request: /posts/50.json?version=1
    response: { id: 50, topic_id: 12, post_type: 1, cooked: As it once was }
    expect: []

  - name: a new topic
    request: POST /posts
    form:
      {
        raw: Nylon or **gut**?,
        title: Which strings,
        category: 6,
        archetype: regular,
        shared_draft: false,
        nested_post: true,
      }
    response:
      {
        action: create_post,
        success: true,
        post: { id: 70, topic_id: 14, post_number: 1, post_type: 1, cooked: <p>Nylon or <b>gut</b>?</p> },
      }
    expect:
      [
        {
          does: new-thread,
          thread: 14,
          post: 70,
          board: 6,
          title: Which strings,
          mayBePrivate: false,
          shown: { text: Nylon or gut? },
        },
      ]

  - name: a new message
    request: POST /posts
    form: { raw: Psst, title: Psst, archetype: private_message, target_recipients: kai, nested_post: true }
    response: { success: true, post: { id: 71, topic_id: 15, post_number: 1, post_type: 1, cooked: Psst } }
    expect: [{ does: private, thread: 15 }]

  - name: a new message whose form says that it is none
    request: POST /posts?archetype=private_message
    form: { raw: Psst, archetype: regular }
    response: { id: 71, topic_id: 15, post_number: 1, post_type: 1, cooked: Psst }
    expect: [{ does: private, thread: 15 }]

  - name: a reply from an API client
    request: POST /posts.json
    json: { raw: Nylon, topic_id: 14 }
    response: { id: 72, topic_id: 14, post_number: 2, post_type: 1, username: kai, cooked: <p>Nylon</p> }
    expect: [{ does: reply, thread: 14, post: 72, source: Nylon, mayBePrivate: true, shown: { author: kai } }]

  - name: a whisper
    request: POST /posts
    form: { raw: Psst, topic_id: 14, whisper: true, nested_post: true }
    response: { success: true, post: { id: 73, topic_id: 14, post_number: 3, post_type: 4, cooked: Psst } }
    expect: []

  - name: a post for the review queue
    request: POST /posts
    form: { raw: Buy, topic_id: 14, nested_post: true }
    response: { action: enqueued, success: true, pending_post: { id: 9, raw: Buy } }
    expect: []

  - name: a draft
    request: POST /drafts.json
    form: { data: '{"reply":"Not yet"}' }
    response: { success: OK }
    expect: []

  - name: an edit whose query overrides its form
    request: PUT /posts/72?post%5Braw%5D=Gut
    form: { 'post[raw]': Planted }
    response: { post: { id: 72, topic_id: 14, post_number: 2, post_type: 1, raw: Gut, cooked: <p>Gut</p> } }
    expect: [{ does: edit, thread: 14, post: 72, source: Gut }]

  - name: an edit of a whisper
    request: PUT /posts/73
    form: { 'post[raw]': Psst }
    response: { post: { id: 73, topic_id: 14, post_type: 4, raw: Psst, cooked: Psst } }
    expect: []

  - name: a post is deleted
    request: DELETE /posts/72
    expect: [{ does: delete-post, post: 72 }]

  - name: a deletion that is not allowed
    request: DELETE /posts/50
    status: 403
    expect: []

  - name: a maintenance page that answers everything
    request: DELETE /posts/50
    response: <h1>Back soon</h1>
    expect: []

  - name: others' posts in the form, and one's own in the query that Rails prefers
    request: DELETE /posts/destroy_many?post_ids%5B%5D=72
    form: { 'post_ids[]': [50, 51] }
    expect: []

  - name: others' posts in a list that a later field replaces
    request: DELETE /posts/destroy_many
    form: { 'post_ids[]': 50, post_ids: '', '[post_ids][]': 72 }
    expect: []

  - name: two posts are deleted
    request: DELETE /posts/destroy_many
    form: { 'post_ids[]': [72, 74], agree_with_first_reply_flag: true }
    expect: [{ does: delete-post, post: 72 }, { does: delete-post, post: 74 }]

  - name: topics are marked as read by a form that seems to delete them
    request: PUT /topics/bulk
    form: { 'topic_ids[]': 12, 'operation[type]': delete, '[operation][type]': dismiss_posts }
    response: { topic_ids: [12] }
    expect: []

  - name: two topics are deleted, or are not
    request: PUT /topics/bulk
    json: { topic_ids: [12, 14], operation: { type: delete } }
    response: { topic_ids: [] }
    expect: [{ does: delete-thread, thread: 12, unproven: true }, { does: delete-thread, thread: 14, unproven: true }]

  - name: posts are moved into a message
    request: POST /t/14/move-posts
    form: { 'post_ids[]': [72], archetype: private_message, title: Psst }
    response: { success: true, url: /t/psst/17 }
    expect: [{ does: delete-post, thread: 14, post: 72 }]

  - name: a move into a message that fails
    request: POST /t/14/move-posts
    form: { 'post_ids[]': [72], archetype: private_message }
    response: { success: false }
    expect: []

  - name: posts are moved to another topic
    request: POST /t/14/move-posts
    form: { 'post_ids[]': [72], destination_topic_id: 12 }
    response: { success: true, url: /t/tuning-a-ukulele/12 }
    expect: []

  - name: a post becomes a whisper
    request: PUT /posts/72/post_type
    form: { post_type: 4 }
    expect: [{ does: unapprove-post, post: 72 }]

  - name: a recovery that names two posts
    request: PUT /posts/54/recover?id=72
    response: { id: 72, topic_id: 14, post_type: 1, deleted_at: null, user_deleted: false }
    expect: [{ does: restore-post, post: 72 }]

  - name: posts are merged into the latest, in whatever order they were picked
    request: PUT /posts/merge_posts
    form: { 'post_ids[]': [74, 72] }
    expect: [{ does: merge-posts, post: 72, into: 74 }]

  - name: a topic is renamed, and its title tidied
    request: PUT /t/which-strings/14
    json: { title: which strings last }
    response: { basic_topic: { id: 14, title: Which strings last } }
    expect: [{ does: rename-thread, thread: 14, title: Which strings last }]

  - name: a topic is made a message
    request: PUT /t/14/convert-topic/private
    response: { success: true, url: /t/which-strings/14 }
    expect: [{ does: private, thread: 14 }]

  - name: a topic that cannot be made a message
    request: PUT /t/14/convert-topic/private
    response: { success: false }
    expect: []

  - name: a message is made a topic, which its next page shows
    request: PUT /t/13/convert-topic/public
    response: { success: true, url: /t/about-the-price/13 }
    expect: []

  - name: a spammer is deleted with their posts
    request: DELETE /admin/users/31.json
    form: { delete_posts: true }
    response: { deleted: true }
    expect: [{ does: purge-member, author: 31 }]

  - name: a member who could not be deleted
    request: DELETE /admin/users/31.json
    form: { delete_posts: true }
    response: { deleted: false, user: { id: 31 } }
    expect: []

  - name: two members are deleted
    request: DELETE /admin/users/destroy-bulk.json
    form: { 'user_ids[]': [31, 32] }
    response: { deleted: true }
    expect: [{ does: purge-member, author: 31 }, { does: purge-member, author: 32 }]

  - name: a member's many posts are left to a job
    request: POST /admin/users/31/delete_posts_decider
    response: { job_enqueued: true, post_count: 900 }
    expect: [{ does: purge-member, author: 31 }]

  - name: a member's few posts are only counted
    request: POST /admin/users/31/delete_posts_decider
    response: { job_enqueued: false, post_count: 9 }
    expect: []
