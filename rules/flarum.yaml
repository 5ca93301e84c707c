# yaml-language-server: $schema=rules.schema.json
# Flarum 1 and 2, with any theme: pages and writes all carry JSON:API documents.
format: 1
name: Flarum

signs:
  - '#flarum-json-payload'
  - '#flarum-loading'
  - { json: 'data[type=discussions][attributes.commentCount]' }
  - { json: 'data[type=posts][attributes.contentType]' }

methodHeader: X-HTTP-Method-Override
# An extension's private discussions are discussions like any other, and a reply to one bears no mark.
privateThreads: true

urls:
  thread: d/{thread}(-*)(/*)

content:
  # The quote button starts the passage with a mention of its post.
  drop: 'blockquote > p:first-child > a.PostMention:first-child'
  quotePost: { css: a.PostMention, attr: data-id }
  quoteAuthor: a.PostMention

source:
  markup: markdown
  remove: '@"[^"\n]{1,100}"#p\d+'

# In a whole page the document lies under apiDocument, so a path from the root is given in both forms.
views:
  api:
    request: api/discussions/{thread}(-*)
    unless: { json: 'data[attributes.isApproved=false|0]' }
    thread: { json: 'data[type=discussions].id' }
    title: { json: data.attributes.title }
    private: { json: data.attributes.isPrivateDiscussion }
    public: { json: 'data[type=discussions]' }
    deleted: { json: data.attributes.isHidden }
    # Tags stand for boards. Of several, a child tag says most and a secondary tag least.
    boards:
      each:
        any:
          any:
            - json: 'included[id=@data.relationships.tags.data.*.id][type=tags]'
            - json: 'included[id=@data.relationships.tags.data.*.id][type=tags][attributes.position]'
            - json: 'included[id=@data.relationships.tags.data.*.id][type=tags][attributes.isChild=true]'
          last: true
        inside:
          - json: '$.included[id=@relationships.parent.data.id][type=tags]'
          - json: '$.apiDocument.included[id=@relationships.parent.data.id][type=tags]'
          - json: .
      id: { json: id }
      name: { json: attributes.name }
    otherBoards: &tags
      - json: 'data.relationships.tags.data.*.id'
      - json: 'included[id=@data.relationships.tags.data.*.id][type=tags].relationships.parent.data.id'
    # Only a member is told how far they have read.
    member: [{ json: $.session.userId }, { json: 'data[attributes.lastReadPostNumber]' }]
    guest: { json: '$.session[userId=0]' }
    posts:
      # A post that only comes along because it mentions another lacks canEdit, and does not say if it is hidden.
      each:
        json: 'included[id=@data.relationships.posts.data.*.id][type=posts][attributes.contentType=comment][attributes.canEdit]'
      id: { json: id }
      text: { json: attributes.contentHtml }
      author:
        - json: '$.included[id=@relationships.user.data.id][type=users].attributes.username'
        - json: '$.apiDocument.included[id=@relationships.user.data.id][type=users].attributes.username'
      authorId: { json: relationships.user.data.id }
      editor:
        - json: '$.included[id=@relationships.editedUser.data.id][type=users].attributes.username'
        - json: '$.apiDocument.included[id=@relationships.editedUser.data.id][type=users].attributes.username'
      deleter:
        - json: '$.included[id=@relationships.hiddenUser.data.id][type=users].attributes.username'
        - json: '$.apiDocument.included[id=@relationships.hiddenUser.data.id][type=users].attributes.username'
      date: [{ json: attributes.createdAt }, { json: attributes.time }]
      parent: { json: attributes.contentHtml, css: a.PostMention, attr: data-id }
      first: { json: attributes.number, is: 1 }
      deleted: { json: attributes.isHidden }
      withheld: { json: attributes.renderFailed }
      unless: { json: '[attributes.isApproved=false|0]' }
      attachments:
        each: { json: attributes.contentHtml, css: '[data-fof-upload-download-uuid]' }
        name: .Button:nth-child(2)
        href: { attr: data-fof-upload-download-uuid }

  page:
    like: api
    request: d/{thread}(-*)(/*)
    in:
      - { css: script#flarum-json-payload, inside: { json: apiDocument } }
      # Early releases pass the payload straight to the script.
      - { css: script, match: 'flarum\.core\.app\.load\((\{.*)\);\n', inside: { json: apiDocument } }

  # A discussion whose posts the browser then asks for by themselves.
  bare:
    like: api
    when: { json: 'data[type=discussions]' }
    posts: null

  # Scrolling. Other filters give a member's posts or search results, from many threads.
  more:
    request: ['api/posts?filter[discussion]', 'api/posts?filter[id]']
    counts: false
    thread: { json: 'data[0].relationships.discussion.data.id' }
    private:
      { json: 'included[id=@data.0.relationships.discussion.data.id][type=discussions].attributes.isPrivateDiscussion' }
    unless: { json: 'included[type=discussions][attributes.isApproved=false|0]' }
    posts:
      like: api
      each:
        {
          json: 'data[relationships.discussion.data.id=@data.0.relationships.discussion.data.id][attributes.contentType=comment]',
        }

  # A moderator lets a post through. It counts as no new post, but readers are shown it from here on.
  approval:
    request: PATCH api/posts/{post}
    when: { form: data.attributes.isApproved }
    counts: false
    thread: { json: data.relationships.discussion.data.id }
    posts:
      like: api
      each: { json: 'data[attributes.contentType=comment]' }

  # New tags move a discussion, and new recipients make it private.
  change:
    like: bare
    request: PATCH api/discussions/{thread}
    when: [{ form: data.relationships }, { json: 'data[type=discussions]' }]
    counts: false

# Flarum answers 200 to a PATCH whose body it ignores. So ids, texts and states are all taken from the answer.
actions:
  new-thread:
    does: new-thread
    request: POST api/discussions
    accepted: { all: [{ status: 201 }, { json: 'data[type=discussions]' }] }
    refused:
      [{ json: 'data[attributes.isApproved=false|0]' }, { json: 'included[type=posts][attributes.isApproved=false|0]' }]
    private: { json: data.attributes.isPrivateDiscussion }
    public: { not: [{ form: 'data.relationships.recipient*.data.*' }, { form: 'data.attributes.recipient*.*' }] }
    thread: { json: data.id }
    post: [{ json: data.relationships.firstPost.data.id }, { json: 'data.relationships.posts.data[0].id' }]
    board:
      - json: 'included[id=@data.relationships.tags.data.*.id][type=tags][attributes.isChild=true].id'
      - { json: 'included[id=@data.relationships.tags.data.*.id][type=tags][attributes.position].id', last: true }
      - { json: 'data.relationships.tags.data.*.id', last: true }
    otherBoards: *tags
    title: { json: data.attributes.title }
    text: { form: data.attributes.content }
    shown:
      like: api
      each: { json: 'included[type=posts][attributes.number=1]' }

  reply:
    does: reply
    request: POST api/posts
    accepted: { all: [{ status: 201 }, { json: data.attributes.contentHtml }] }
    refused: { json: 'data[attributes.isApproved=false|0]' }
    thread: { json: data.relationships.discussion.data.id }
    post: { json: data.id }
    parent: { json: data.attributes.contentHtml, css: a.PostMention, attr: data-id }
    text: [{ json: data.attributes.content }, { form: data.attributes.content }]
    shown:
      like: api
      each: { json: data }

  hide-post:
    does: delete-post
    request: PATCH api/posts/{post}
    when: { form: data.attributes.isHidden }
    accepted: { all: [{ json: data.attributes.canHide }, { json: data.attributes.isHidden }] }
    thread: { json: data.relationships.discussion.data.id }
    actor: { json: 'included[id=@data.relationships.hiddenUser.data.id][type=users].attributes.username' }

  restore-post:
    does: restore-post
    request: PATCH api/posts/{post}
    when: { form: data.attributes, json: '[isHidden=false]' }
    accepted: { json: 'data[attributes.contentType=comment][!attributes.isHidden=true]' }
    thread: { json: data.relationships.discussion.data.id }

  # The source is sent back only to someone who may edit the post.
  edit:
    like: reply
    does: edit
    request: PATCH api/posts/{post}
    when: { form: data.attributes.content }
    accepted: { all: [{ json: data.attributes.contentHtml }, { json: data.attributes.content }] }
    text: { json: data.attributes.content }
    actor: { json: 'included[id=@data.relationships.editedUser.data.id][type=users].attributes.username' }

  hide-thread:
    does: delete-thread
    request: PATCH api/discussions/{thread}
    when: { form: data.attributes.isHidden }
    accepted: { json: data.attributes.isHidden }
    private: { json: data.attributes.isPrivateDiscussion }
    public: { json: 'data[type=discussions][!attributes.isApproved=false|0]' }

  restore-thread:
    like: hide-thread
    does: restore-thread
    when: { form: data.attributes, json: '[isHidden=false]' }
    accepted: { json: 'data[type=discussions][!attributes.isHidden=true]' }

  rename:
    like: hide-thread
    does: rename-thread
    when: { form: data.attributes.title }
    accepted: { json: 'data[type=discussions][attributes.canRename=true]' }
    refused: { json: 'data[attributes.isApproved=false|0]' }
    title: { json: data.attributes.title }

  delete-post:
    does: delete-post
    request: DELETE api/posts/{post}
    accepted: { status: 204 }

  delete-thread:
    like: delete-post
    does: delete-thread
    request: DELETE api/discussions/{thread}

examples:
  - name: a discussion as JSON
    request: /api/discussions/7-sourdough?bySlug=true
    response:
      data:
        type: discussions
        id: '7'
        attributes: { title: Sourdough, commentCount: 3 }
        relationships:
          posts: { data: [{ id: '1' }, { id: '2' }, { id: '3' }, { id: '4' }, { id: '5' }] }
          tags: { data: [{ id: '2' }, { id: '1' }, { id: '9' }] }
      included:
        - { type: tags, id: '1', attributes: { name: Baking, position: 0 } }
        - {
            type: tags,
            id: '2',
            attributes: { name: Bread, position: 0, isChild: true },
            relationships: { parent: { data: { id: '1' } } },
          }
        - { type: tags, id: '9', attributes: { name: Solved, position: null } }
        - { type: users, id: '1', attributes: { username: edda } }
        - type: posts
          id: '1'
          attributes:
            {
              number: 1,
              contentType: comment,
              canEdit: false,
              createdAt: '2025-12-30T10:00:00+00:00',
              contentHtml: <p>It stays flat.</p>,
            }
          relationships: { user: { data: { id: '1' } } }
        - type: posts
          id: '2'
          attributes:
            number: 2
            contentType: comment
            canEdit: true
            isHidden: true
            contentHtml: <blockquote><p><a class="PostMention" data-id="1">edda</a> It stays flat.</p></blockquote><p>Feed it.</p>
          relationships: { hiddenUser: { data: { id: '1' } } }
        - { type: posts, id: '3', attributes: { number: 3, contentType: discussionRenamed, canEdit: false } }
        - {
            type: posts,
            id: '4',
            attributes: { contentType: comment, canEdit: true, isApproved: false, contentHtml: Buy },
          }
        - { type: posts, id: '5', attributes: { contentType: comment, contentHtml: Only here as a mention } }
        - {
            type: posts,
            id: '60',
            attributes: { contentType: comment, canEdit: false, contentHtml: Of another discussion },
          }
    expect:
      - does: view
        thread: 7
        title: Sourdough
        boards: [{ id: 1, name: Baking }, { id: 2, name: Bread }]
        otherBoards: [1, 9]
        held: [4]
        posts:
          - {
              post: 1,
              first: true,
              author: edda,
              authorId: 1,
              posted: '2025-12-30T10:00:00.000Z',
              text: It stays flat.,
            }
          - { post: 2, parent: 1, deleted: true, deleter: edda, text: "It stays flat.\nFeed it." }

  - name: a whole page for a member
    request: /forum/d/7-sourdough/2
    requestHeaders: { cookie: flarum_session=x }
    response: |
      <script id="flarum-json-payload" type="application/json">{"session":{"userId":1},"apiDocument":{
      "data":{"type":"discussions","id":"7","relationships":{"posts":{"data":[{"id":"2"}]}}},
      "included":[{"type":"users","id":"2","attributes":{"username":"finn"}},{"type":"posts","id":"2",
      "attributes":{"contentType":"comment","canEdit":false,"contentHtml":"Feed it."},"relationships":{"user":{"data":{"id":"2"}}}}]}}</script>
    expect: [{ does: view, thread: 7, audience: member, mayBePrivate: false, posts: [{ post: 2, author: finn }] }]

  - name: a page of an early release
    request: /d/7
    response: |
      <div id="flarum-loading"></div><script>
      flarum.core.app.load({"apiDocument":{"data":{"type":"discussions","id":"7","relationships":{"posts":{"data":[{"id":"2"}]}}},"included":[{"type":"posts","id":"2","attributes":{"contentType":"comment","canEdit":false,"contentHtml":"Feed it."}}]}});
      flarum.core.app.boot();</script>
    expect: [{ does: view, thread: 7, posts: [{ post: 2, text: Feed it. }] }]

  - name: a private discussion
    request: /api/discussions/8
    response:
      data:
        {
          type: discussions,
          id: '8',
          attributes: { isPrivateDiscussion: true },
          relationships: { posts: { data: [{ id: '9' }] } },
        }
      included: [{ type: posts, id: '9', attributes: { contentType: comment, canEdit: true, contentHtml: Psst } }]
    expect: [{ does: private, thread: 8 }]

  - name: a discussion is given recipients
    request: PATCH /api/discussions/7
    json: { data: { relationships: { recipientUsers: { data: [{ id: '2' }] } } } }
    response: { data: { type: discussions, id: '7', attributes: { isPrivateDiscussion: true } } }
    expect: [{ does: private, thread: 7 }]

  - name: posts asked for by id, from two discussions
    request: /api/posts?filter%5Bid%5D=2,9
    requestHeaders: { cookie: flarum_session=x }
    response:
      data:
        - {
            id: '2',
            attributes: { contentType: comment, contentHtml: Feed it. },
            relationships: { discussion: { data: { id: '7' } } },
          }
        - {
            id: '9',
            attributes: { contentType: comment, contentHtml: Psst },
            relationships: { discussion: { data: { id: '8' } } },
          }
    expect: [{ does: fragment, thread: 7, mayBePrivate: true, posts: [{ post: 2 }] }]

  - name: a member's posts
    request: /api/posts?filter%5Bauthor%5D=finn
    response:
      data:
        [
          {
            id: '2',
            attributes: { contentType: comment, contentHtml: Feed it. },
            relationships: { discussion: { data: { id: '7' } } },
          },
        ]
    expect: []

  - name: a new discussion
    request: POST /api/discussions
    json: { data: { attributes: { title: Rye, content: Too **dense** } } }
    status: 201
    response:
      data:
        {
          type: discussions,
          id: '10',
          attributes: { title: Rye },
          relationships: { firstPost: { data: { id: '20' } } },
        }
      included: [{ type: posts, id: '20', attributes: { number: 1, contentHtml: <p>Too <b>dense</b></p> } }]
    expect: [{ does: new-thread, thread: 10, post: 20, title: Rye, mayBePrivate: false, shown: { text: Too dense } }]

  - name: a new discussion with two tags, one of them without its parent
    request: POST /api/discussions
    json: { data: { attributes: { title: Rye, content: Too dense } } }
    status: 201
    response:
      data: { type: discussions, id: '10', relationships: { tags: { data: [{ id: '2' }, { id: '4' }] } } }
      included:
        - { type: tags, id: '2', attributes: { isChild: true }, relationships: { parent: { data: { id: '1' } } } }
        - { type: tags, id: '4', attributes: { isChild: true }, relationships: { parent: { data: { id: '3' } } } }
    expect: [{ does: new-thread, board: 2, otherBoards: [4, 1, 3] }]

  - name: a new private discussion
    request: POST /api/discussions
    json:
      {
        data:
          { attributes: { title: Psst, content: Psst }, relationships: { recipientUsers: { data: [{ id: '2' }] } } },
      }
    status: 201
    response: { data: { type: discussions, id: '11', attributes: { isPrivateDiscussion: true } } }
    expect: [{ does: private, thread: 11 }]

  - name: a reply, which does not show whether its discussion is private
    request: POST /api/posts
    json: { data: { attributes: { content: '@"edda"#p20 More water' } } }
    status: 201
    response:
      data:
        id: '21'
        attributes: { contentHtml: '<p><a class="PostMention" data-id="20">edda</a> More water</p>' }
        relationships: { discussion: { data: { id: '10' } } }
    expect: [{ does: reply, thread: 10, post: 21, parent: 20, mayBePrivate: true }]

  - name: a reply that waits for approval
    request: POST /api/posts
    json: { data: { attributes: { content: Buy } } }
    status: 201
    response: { data: { id: '22', attributes: { contentHtml: Buy, isApproved: false } } }
    expect: []

  - name: an edit
    request: POST /api/posts/21
    requestHeaders: { x-http-method-override: PATCH }
    json: { data: { id: '1', attributes: { content: Less water } } }
    response:
      data:
        id: '21'
        attributes: { content: Less water, contentHtml: <p>Less water</p> }
        relationships: { discussion: { data: { id: '10' } }, editedUser: { data: { id: '1' } } }
      included: [{ type: users, id: '1', attributes: { username: edda } }]
    expect: [{ does: edit, thread: 10, post: 21, source: Less water, actor: edda }]

  - name: a stranger's edit in a content type that Flarum does not parse
    request: PATCH /api/posts/21
    requestHeaders: { content-type: application/JSON }
    json: { data: { attributes: { content: Planted } } }
    response: { data: { id: '21', attributes: { contentHtml: <p>Less water</p>, canEdit: false } } }
    expect: []

  - name: a like, which is answered with the whole post
    request: PATCH /api/posts/21
    json: { data: { attributes: { isLiked: true } } }
    response: { data: { id: '21', attributes: { content: Less water, contentHtml: <p>Less water</p> } } }
    expect: []

  - name: a post is hidden
    request: PATCH /api/posts/21
    json: { data: { attributes: { isHidden: true } } }
    response: { data: { id: '21', attributes: { isHidden: true, canHide: true } } }
    expect: [{ does: delete-post, post: 21 }]

  - name: a request to hide that changes nothing
    request: PATCH /api/posts/21
    json: { data: { attributes: { isHidden: true } } }
    response: { data: { id: '21', attributes: { contentType: comment, canHide: false } } }
    expect: []

  - name: a post is restored
    request: PATCH /api/posts/21
    json: { data: { attributes: { isHidden: false } } }
    response: { data: { id: '21', attributes: { contentType: comment } } }
    expect: [{ does: restore-post, post: 21 }]

  - name: a discussion is renamed
    request: PATCH /api/discussions/10
    json: { data: { attributes: { title: Rye bread } } }
    response: { data: { type: discussions, id: '10', attributes: { title: Rye bread, canRename: true } } }
    expect: [{ does: rename-thread, thread: 10, title: Rye bread }]

  - name: a stranger's title that Flarum ignores
    request: PATCH /api/discussions/10
    requestHeaders: { content-type: application/JSON }
    json: { data: { attributes: { title: Planted } } }
    response: { data: { type: discussions, id: '10', attributes: { title: Rye bread, canRename: false } } }
    expect: []

  - name: a discussion is deleted for good
    request: POST /api/discussions/10
    requestHeaders: { x-http-method-override: DELETE }
    status: 204
    expect: [{ does: delete-thread, thread: 10 }]

  - name: only a POST can name another method
    request: /api/posts/21
    requestHeaders: { x-http-method-override: DELETE }
    status: 204
    expect: []
