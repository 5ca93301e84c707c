;; Reads HTML in one pass, and writes its elements, attributes and text runs as flat tables of positions.
;; tokenizer.ts lays out the memory and names the fields. tags.ts says which tag ends which.
;;
;; An element is 48 bytes:    0 name hash     4 class bits   8 kind      12 start   16 inner start   20 inner end
;;                           24 end          28 parent      32 after     36 first attribute          40 first text run
;;                           44 attribute bits
;; An attribute is 16 bytes:  0 name hash     4 value start  8 value end 12 escapes
;; A text run is 8 bytes:     0 start         4 end
;; A tag's rule is 32 bytes:  0 name hash     4 kind         8 ends      12 start barrier            16 end barrier
;;
;; Positions count bytes from the start of the input. A record is named by its offset in its table, in 32-bit words.
(module
  (import "host" "memory" (memory 1))
  (import "host" "elements" (global $elements i32))
  (import "host" "attributes" (global $attributes i32))
  (import "host" "texts" (global $texts i32))
  ;; The input is followed by 32 times ">", so that loops over names need no bounds check.
  (import "host" "input" (global $input i32))
  (import "host" "classHash" (global $classHash i32))

  ;; The tag rules are an open-addressed table of 512 slots at address 0. After it comes a Bloom filter of 8192 bits, which
  ;; holds the hash of each tag, attribute and class name in the document.
  (global $FILTER i32 (i32.const 16384))

  ;; The bits of a kind that this file tests, as in tags.ts.
  (global $VOID i32 (i32.const 0x1))
  (global $RAW i32 (i32.const 0x2))
  (global $NEVER_SELF_CLOSED i32 (i32.const 0x4))
  (global $SPECIAL i32 (i32.const 0x8))
  (global $SCOPE i32 (i32.const 0x10))
  (global $ENDS_PARAGRAPH i32 (i32.const 0x20))
  (global $PARAGRAPH i32 (i32.const 0x40))
  (global $HEADING i32 (i32.const 0x80))
  (global $FORMATTING i32 (i32.const 0x100))
  (global $END_PENDING i32 (i32.const 0x200))
  (global $UNCLOSED i32 (i32.const 0x400))

  ;; How many open elements a tag looks through for one to end. This keeps the pass linear at any depth.
  (global $MAX_REACH i32 (i32.const 256))

  ;; The address of the next free record in each table.
  (global $nextElement (export "nextElement") (mut i32) (i32.const 0))
  (global $nextAttribute (export "nextAttribute") (mut i32) (i32.const 0))
  (global $nextText (export "nextText") (mut i32) (i32.const 0))

  (global $hasEscapedClass (mut i32) (i32.const 0))
  (global $limit (mut i32) (i32.const 0))
  ;; The innermost open element. The first record is the document itself, which is always open.
  (global $open (mut i32) (i32.const 0))
  ;; Second results of $readName and $readAttributes.
  (global $hash (mut i32) (i32.const 0))
  (global $classBits (mut i32) (i32.const 0))
  (global $attributeBits (mut i32) (i32.const 0))
  (global $selfClosed (mut i32) (i32.const 0))

  ;; The address of the next such byte, or the limit.
  (func $find (param $at i32) (param $byte i32) (result i32)
    (local $wanted v128) (local $hits i32)
    (local.set $wanted (i8x16.splat (local.get $byte)))
    (loop $chunks
      (if (i32.lt_u (local.get $at) (global.get $limit))
        (then
          (local.set $hits (i8x16.bitmask (i8x16.eq (v128.load (local.get $at)) (local.get $wanted))))
          (if (i32.eqz (local.get $hits))
            (then (local.set $at (i32.add (local.get $at) (i32.const 16))) (br $chunks)))
          (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $hits)))))))
    (select (local.get $at) (global.get $limit) (i32.lt_u (local.get $at) (global.get $limit))))

  ;; Hashes a name in any letter case, eight bytes at a time. It has at least one byte, and ends at white space, "/", ">"
  ;; or the byte $stop. Adds it to the filter, and gives the address at which it ends.
  (func $readName (param $at i32) (param $stop i32) (result i32)
    (local $chunk v128) (local $length i32) (local $unused i64) (local $hash i64) (local $name i32) (local $word i32)
    (loop $chunks
      (local.set $chunk (v128.load (local.get $at)))
      ;; From 1 to 8, or 9 if the name goes on.
      (local.set $length
        (i32.ctz
          (i32.or
            (i32.const 0x200)
            (i32.and
              (i32.const -2)
              (i8x16.bitmask
                (v128.or
                  (v128.or
                    (i8x16.le_u (local.get $chunk) (i8x16.splat (i32.const 0x20)))
                    (i8x16.eq (local.get $chunk) (i8x16.splat (local.get $stop))))
                  (v128.or
                    (i8x16.eq (local.get $chunk) (i8x16.splat (i32.const 0x2f)))
                    (i8x16.eq (local.get $chunk) (i8x16.splat (i32.const 0x3e))))))))))
      (local.set $unused
        (i64.extend_i32_u
          (select (i32.const 0) (i32.sub (i32.const 64) (i32.shl (local.get $length) (i32.const 3)))
            (i32.eq (local.get $length) (i32.const 9)))))
      (local.set $hash
        (i64.mul
          (i64.const 0x9e3779b97f4a7c15)
          (i64.xor
            (i64.rotl (local.get $hash) (i64.const 32))
            (i64.and
              (i64.or (i64.load (local.get $at)) (i64.const 0x2020202020202020))
              (i64.shr_u (i64.const -1) (local.get $unused))))))
      (if (i32.eq (local.get $length) (i32.const 9))
        (then (local.set $at (i32.add (local.get $at) (i32.const 8))) (br $chunks))))
    (global.set $hash (local.tee $name (i32.wrap_i64 (i64.shr_u (local.get $hash) (i64.const 32)))))
    (local.set $word (i32.add (global.get $FILTER) (i32.shl (i32.shr_u (local.get $name) (i32.const 24)) (i32.const 2))))
    (i32.store (local.get $word) (i32.or (i32.load (local.get $word)) (i32.shl (i32.const 1) (local.get $name))))
    (i32.add (local.get $at) (local.get $length)))

  (func $skipSpace (param $at i32) (result i32)
    (loop $bytes
      (if (i32.le_u (i32.load8_u (local.get $at)) (i32.const 0x20))
        (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $bytes))))
    (local.get $at))

  ;; The rule for a tag name. An unknown name gets an empty slot, which holds the rule for any other tag.
  (func $ruleOf (param $hash i32) (result i32)
    (local $slot i32)
    (local.set $slot (i32.shl (i32.shr_u (local.get $hash) (i32.const 23)) (i32.const 5)))
    (loop $probe
      (if (i32.ne (i32.load (local.get $slot)) (local.get $hash))
        (then
          (if (i32.load (local.get $slot))
            (then
              (local.set $slot (i32.and (i32.add (local.get $slot) (i32.const 32)) (i32.const 16383)))
              (br $probe))))))
    (local.get $slot))

  ;; Gives each word of a class attribute a bit of $classBits.
  (func $readClasses (param $at i32) (param $end i32)
    (loop $words
      (if (i32.lt_u (local.get $at) (local.get $end))
        (then
          (if (i32.gt_u (i32.load8_u (local.get $at)) (i32.const 0x20))
            (then
              (local.set $at (call $readName (local.get $at) (i32.load8_u (local.get $end))))
              (global.set $classBits
                (i32.or (global.get $classBits) (i32.shl (i32.const 1) (i32.shr_u (global.get $hash) (i32.const 27)))))))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (br $words)))))

  ;; What the "&" at an address starts: 1 for "&amp;", and 3 for what may be any other character.
  (func $escapeAt (param $at i32) (result i32)
    (select (i32.const 1) (i32.const 3) (i32.eq (i32.load offset=1 (local.get $at)) (i32.const 0x3b706d61))))

  ;; Records the attributes of a start tag. Gives the address of its ">", which is the limit if it has none.
  (func $readAttributes (param $at i32) (result i32)
    (local $byte i32) (local $start i32) (local $end i32) (local $escapes i32) (local $record i32)
    (local $quote v128) (local $chunk v128) (local $hits i32)
    (loop $attribute
      (local.set $byte (i32.load8_u (local.get $at)))
      (if (i32.eq (local.get $byte) (i32.const 0x3e)) (then (return (local.get $at))))
      ;; White space or "/".
      (if (i32.or (i32.le_u (local.get $byte) (i32.const 0x20)) (i32.eq (local.get $byte) (i32.const 0x2f)))
        (then
          (global.set $selfClosed (i32.eq (local.get $byte) (i32.const 0x2f)))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (br $attribute)))
      (global.set $selfClosed (i32.const 0))

      (local.set $at (call $readName (local.get $at) (i32.const 0x3d)))
      (if (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x3d)) (then (local.set $at (call $skipSpace (local.get $at)))))
      (local.set $start (local.tee $end (local.get $at)))
      (local.set $escapes (i32.const 0))
      (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 0x3d))
        (then
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (if (i32.le_u (i32.load8_u (local.get $at)) (i32.const 0x20)) (then (local.set $at (call $skipSpace (local.get $at)))))
          (local.set $byte (i32.load8_u (local.get $at)))
          (if (i32.or (i32.eq (local.get $byte) (i32.const 0x22)) (i32.eq (local.get $byte) (i32.const 0x27)))
            (then
              (local.set $quote (i8x16.splat (local.get $byte)))
              (local.set $start (local.tee $at (i32.add (local.get $at) (i32.const 1))))
              (loop $quoted
                (if (i32.ge_u (local.get $at) (global.get $limit)) (then (return (global.get $limit))))
                (local.set $chunk (v128.load (local.get $at)))
                (local.set $hits
                  (i8x16.bitmask
                    (v128.or
                      (i8x16.eq (local.get $chunk) (local.get $quote))
                      (i8x16.eq (local.get $chunk) (i8x16.splat (i32.const 0x26))))))
                (if (i32.eqz (local.get $hits))
                  (then (local.set $at (i32.add (local.get $at) (i32.const 16))) (br $quoted)))
                (local.set $end (i32.add (local.get $at) (i32.ctz (local.get $hits))))
                (local.set $at (i32.add (local.get $end) (i32.const 1)))
                (if (i32.eq (i32.load8_u (local.get $end)) (i32.const 0x26))
                  (then (local.set $escapes (i32.or (local.get $escapes) (call $escapeAt (local.get $end)))) (br $quoted)))))
            (else
              (local.set $start (local.get $at))
              (loop $bare
                (local.set $byte (i32.load8_u (local.get $at)))
                (if (i32.eq (local.get $byte) (i32.const 0x26))
                  (then (local.set $escapes (i32.or (local.get $escapes) (call $escapeAt (local.get $at))))))
                (if (i32.and (i32.gt_u (local.get $byte) (i32.const 0x20)) (i32.ne (local.get $byte) (i32.const 0x3e)))
                  (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $bare))))
              (local.set $end (local.get $at))))))

      (local.set $record (global.get $nextAttribute))
      (i32.store offset=0 (local.get $record) (global.get $hash))
      (i32.store offset=4 (local.get $record) (i32.sub (local.get $start) (global.get $input)))
      (i32.store offset=8 (local.get $record) (i32.sub (local.get $end) (global.get $input)))
      (i32.store offset=12 (local.get $record) (local.get $escapes))
      (global.set $nextAttribute (i32.add (local.get $record) (i32.const 16)))
      (global.set $attributeBits
        (i32.or (global.get $attributeBits) (i32.shl (i32.const 1) (i32.shr_u (global.get $hash) (i32.const 27)))))
      (if (i32.eq (global.get $hash) (global.get $classHash))
        (then
          (call $readClasses (local.get $start) (local.get $end))
          ;; A character reference may spell any class.
          (if (i32.gt_u (local.get $escapes) (i32.const 1))
            (then (global.set $classBits (i32.const -1)) (global.set $hasEscapedClass (i32.const 1))))))
      (br_if $attribute (i32.lt_u (global.get $nextAttribute) (global.get $texts))))
    (global.get $limit))

  ;; The innermost open element with this name or one of these kinds, unless a barrier comes first. 0 if there is none.
  (func $findOpen (param $name i32) (param $kinds i32) (param $barrier i32) (result i32)
    (local $element i32) (local $kind i32) (local $steps i32)
    (local.set $element (global.get $open))
    (loop $outward
      (if (i32.eq (local.get $element) (global.get $elements)) (then (return (i32.const 0))))
      (local.set $kind (i32.load offset=8 (local.get $element)))
      (if (i32.or (i32.eq (i32.load (local.get $element)) (local.get $name)) (i32.and (local.get $kind) (local.get $kinds)))
        (then (return (local.get $element))))
      (if (i32.and (local.get $kind) (local.get $barrier)) (then (return (i32.const 0))))
      (local.set $element (i32.add (global.get $elements) (i32.shl (i32.load offset=28 (local.get $element)) (i32.const 2))))
      (br_if $outward (i32.lt_u (local.tee $steps (i32.add (local.get $steps) (i32.const 1))) (global.get $MAX_REACH))))
    (i32.const 0))

  ;; Ends an open element, all that are open inside it, and those around it whose end tag has already come.
  ;; $start and $end enclose its end tag, and are equal if it has none.
  (func $close (param $target i32) (param $start i32) (param $end i32)
    (local $element i32)
    (local.set $start (i32.sub (local.get $start) (global.get $input)))
    (local.set $end (i32.sub (local.get $end) (global.get $input)))
    (local.set $element (global.get $open))
    (loop $outward
      (i32.store offset=20 (local.get $element) (local.get $start))
      (if (i32.eq (local.get $element) (local.get $target)) (then (local.set $start (local.get $end))))
      (i32.store offset=24 (local.get $element) (local.get $start))
      (i32.store offset=32 (local.get $element) (i32.shr_u (i32.sub (global.get $nextElement) (global.get $elements)) (i32.const 2)))
      (local.set $element (i32.add (global.get $elements) (i32.shl (i32.load offset=28 (local.get $element)) (i32.const 2))))
      (br_if $outward
        (i32.or
          (i32.ge_u (local.get $element) (local.get $target))
          (i32.and (i32.load offset=8 (local.get $element)) (global.get $END_PENDING)))))
    (global.set $open (local.get $element)))

  ;; Ends the element that a start tag at $start implies the end of, if one is open.
  (func $closeImplied (param $start i32) (param $kinds i32) (param $barrier i32)
    (local $element i32)
    (if (local.tee $element (call $findOpen (i32.const 0) (local.get $kinds) (local.get $barrier)))
      (then (call $close (local.get $element) (local.get $start) (local.get $start)))))

  ;; The address of the end tag of a script or another element whose content is text, or the limit.
  (func $findRawEnd (param $at i32) (param $name i32) (result i32)
    (loop $tags
      (local.set $at (call $find (local.get $at) (i32.const 0x3c)))
      (if (i32.eq (local.get $at) (global.get $limit)) (then (return (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $tags (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x2f)))
      (drop (call $readName (i32.add (local.get $at) (i32.const 1)) (i32.const 0x3e)))
      (br_if $tags (i32.ne (global.get $hash) (local.get $name))))
    (i32.sub (local.get $at) (i32.const 1)))

  (func $addText (param $start i32) (param $end i32)
    (i32.store offset=0 (global.get $nextText) (i32.sub (local.get $start) (global.get $input)))
    (i32.store offset=4 (global.get $nextText) (i32.sub (local.get $end) (global.get $input)))
    ;; An empty run is overwritten by the next.
    (global.set $nextText
      (i32.add (global.get $nextText) (i32.shl (i32.lt_u (local.get $start) (local.get $end)) (i32.const 3)))))

  ;; Reads the start tag at $start, whose name is at $at. Gives the address at which to go on.
  (func $readStartTag (param $start i32) (param $at i32) (result i32)
    (local $name i32) (local $rule i32) (local $kind i32) (local $element i32) (local $firstAttribute i32) (local $end i32)
    (local.set $at (call $readName (local.get $at) (i32.const 0x3e)))
    (local.set $name (global.get $hash))
    (local.set $firstAttribute (global.get $nextAttribute))
    (global.set $classBits (i32.const 0))
    (global.set $attributeBits (i32.const 0))
    (global.set $selfClosed (i32.const 0))
    (local.set $at (call $readAttributes (local.get $at)))
    (if (i32.ge_u (local.get $at) (global.get $limit))
      (then
        ;; A tag that the input cuts off is no tag. A full table stays full, so that the caller sees it.
        (if (i32.lt_u (global.get $nextAttribute) (global.get $texts))
          (then (global.set $nextAttribute (local.get $firstAttribute))))
        (return (global.get $limit))))
    (local.set $at (i32.add (local.get $at) (i32.const 1)))

    (local.set $rule (call $ruleOf (local.get $name)))
    (local.set $kind (i32.load offset=4 (local.get $rule)))
    (if (i32.and
          (i32.ne (i32.and (local.get $kind) (global.get $ENDS_PARAGRAPH)) (i32.const 0))
          ;; Inside any other block, no paragraph can be open.
          (i32.ne
            (i32.and (i32.load offset=8 (global.get $open)) (i32.or (global.get $SPECIAL) (global.get $PARAGRAPH)))
            (global.get $SPECIAL)))
      (then (call $closeImplied (local.get $start) (global.get $PARAGRAPH) (global.get $SPECIAL))))
    (if (i32.load offset=8 (local.get $rule))
      (then (call $closeImplied (local.get $start) (i32.load offset=8 (local.get $rule)) (i32.load offset=12 (local.get $rule)))))

    (local.set $element (global.get $nextElement))
    (global.set $nextElement (i32.add (local.get $element) (i32.const 48)))
    (i32.store offset=0 (local.get $element) (local.get $name))
    (i32.store offset=4 (local.get $element) (global.get $classBits))
    (i32.store offset=8 (local.get $element) (local.get $kind))
    (i32.store offset=12 (local.get $element) (i32.sub (local.get $start) (global.get $input)))
    (i32.store offset=16 (local.get $element) (i32.sub (local.get $at) (global.get $input)))
    (i32.store offset=28 (local.get $element) (i32.shr_u (i32.sub (global.get $open) (global.get $elements)) (i32.const 2)))
    (i32.store offset=36 (local.get $element) (i32.shr_u (i32.sub (local.get $firstAttribute) (global.get $attributes)) (i32.const 2)))
    (i32.store offset=40 (local.get $element) (i32.shr_u (i32.sub (global.get $nextText) (global.get $texts)) (i32.const 2)))
    (i32.store offset=44 (local.get $element) (global.get $attributeBits))
    (global.set $open (local.get $element))

    (if (i32.or
          (i32.and (local.get $kind) (global.get $VOID))
          (i32.and (global.get $selfClosed) (i32.eqz (i32.and (local.get $kind) (global.get $NEVER_SELF_CLOSED)))))
      (then (call $close (local.get $element) (local.get $at) (local.get $at)) (return (local.get $at))))
    (if (i32.eqz (i32.and (local.get $kind) (global.get $RAW))) (then (return (local.get $at))))
    (call $addText (local.get $at) (local.tee $end (call $findRawEnd (local.get $at) (local.get $name))))
    (local.get $end))

  ;; Reads the end tag at $start. Gives the address after it.
  (func $readEndTag (param $start i32) (result i32)
    (local $at i32) (local $rule i32) (local $kind i32) (local $element i32)
    (local.set $at (call $readName (i32.add (local.get $start) (i32.const 2)) (i32.const 0x3e)))
    (if (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x3e))
      (then (local.set $at (call $find (local.get $at) (i32.const 0x3e)))))
    (if (i32.ge_u (local.get $at) (global.get $limit)) (then (return (global.get $limit))))
    (local.set $at (i32.add (local.get $at) (i32.const 1)))
    (if (i32.eq (i32.load (global.get $open)) (global.get $hash))
      (then
        (if (i32.ne (global.get $open) (global.get $elements))
          (then (call $close (global.get $open) (local.get $start) (local.get $at))))
        (return (local.get $at))))

    (local.set $rule (call $ruleOf (global.get $hash)))
    (local.set $kind (i32.load offset=4 (local.get $rule)))
    ;; Browsers read "</br>" as "<br>".
    (if (i32.eq (i32.or (i32.load (local.get $start)) (i32.const 0x20200000)) (i32.const 0x72622f3c))
      (then
        (if (i32.and (local.get $kind) (global.get $VOID))
          (then (return (call $readStartTag (local.get $start) (i32.add (local.get $start) (i32.const 2))))))))
    (local.set $element
      (call $findOpen (global.get $hash) (i32.and (local.get $kind) (global.get $HEADING)) (i32.load offset=16 (local.get $rule))))
    (if (local.get $element)
      (then (call $close (local.get $element) (local.get $start) (local.get $at)) (return (local.get $at))))
    ;; In "<b><p>x</b>y</p>" the paragraph goes on, and the bold element ends with it.
    (if (i32.and (local.get $kind) (global.get $FORMATTING))
      (then
        (if (local.tee $element (call $findOpen (global.get $hash) (i32.const 0) (global.get $SCOPE)))
          (then
            (i32.store offset=8 (local.get $element) (i32.or (i32.load offset=8 (local.get $element)) (global.get $END_PENDING)))))))
    (local.get $at))

  ;; Steps over the comment, doctype or processing instruction at $start. Gives the address after it.
  (func $skipComment (param $start i32) (result i32)
    (local $at i32)
    ;; "<![CDATA[": XML answers wrap a post's HTML in one, so what it holds is read as markup.
    (if (i64.eq (i64.load offset=1 (local.get $start)) (i64.const 0x5b41544144435b21))
      (then (return (i32.add (local.get $start) (i32.const 9)))))
    ;; Anything but "<!--" ends at the next ">".
    (if (i32.ne (i32.load (local.get $start)) (i32.const 0x2d2d213c))
      (then (return (i32.add (call $find (local.get $start) (i32.const 0x3e)) (i32.const 1)))))
    (local.set $at (i32.add (local.get $start) (i32.const 4)))
    (loop $ends
      (local.set $at (i32.add (call $find (local.get $at) (i32.const 0x3e)) (i32.const 1)))
      ;; It ends with "-->" or "--!>".
      (br_if $ends
        (i32.and
          (i32.le_u (local.get $at) (global.get $limit))
          (i32.and
            (i32.ne (i32.load16_u (i32.sub (local.get $at) (i32.const 3))) (i32.const 0x2d2d))
            (i32.ne (i32.load (i32.sub (local.get $at) (i32.const 4))) (i32.const 0x3e212d2d))))))
    (local.get $at))

  ;; Reads $length bytes of input. Gives 0 if a table is full.
  (func (export "tokenize") (param $length i32) (result i32)
    (local $at i32) (local $text i32) (local $hits i32) (local $byte i32) (local $isEnd i32) (local $isTag i32)
    (local $element i32)
    (global.set $limit (i32.add (global.get $input) (local.get $length)))
    (global.set $open (global.get $elements))
    (global.set $nextElement (i32.add (global.get $elements) (i32.const 48)))
    (global.set $nextAttribute (global.get $attributes))
    (global.set $nextText (global.get $texts))
    (global.set $hasEscapedClass (i32.const 0))
    (memory.fill (global.get $FILTER) (i32.const 0) (i32.const 1024))
    (local.set $at (local.tee $text (global.get $input)))

    (block $done
      (loop $tags
        ;; Each turn adds at most one element and two text runs, and the last records need room too.
        (if (i32.or
              (i32.gt_u (i32.add (global.get $nextElement) (i32.const 96)) (global.get $attributes))
              (i32.or
                (i32.ge_u (global.get $nextAttribute) (global.get $texts))
                (i32.gt_u (i32.add (global.get $nextText) (i32.const 32)) (global.get $input))))
          (then (return (i32.const 0))))
        ;; This is $find and $addText spelt out, since a call costs as much as they do.
        (loop $chunks
          (br_if $done (i32.ge_u (local.get $at) (global.get $limit)))
          (local.set $hits (i8x16.bitmask (i8x16.eq (v128.load (local.get $at)) (i8x16.splat (i32.const 0x3c)))))
          (if (i32.eqz (local.get $hits)) (then (local.set $at (i32.add (local.get $at) (i32.const 16))) (br $chunks))))
        (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $hits))))
        (local.set $byte (i32.load8_u offset=1 (local.get $at)))
        (local.set $isEnd (i32.eq (local.get $byte) (i32.const 0x2f)))
        (local.set $isTag
          (i32.lt_u
            (i32.sub (i32.or (i32.load8_u offset=1 (i32.add (local.get $at) (local.get $isEnd))) (i32.const 0x20)) (i32.const 0x61))
            (i32.const 26)))
        ;; A "<" is text unless a letter, "/", "!" or "?" follows.
        (if (i32.eqz
              (i32.or
                (i32.or (local.get $isTag) (local.get $isEnd))
                (i32.or (i32.eq (local.get $byte) (i32.const 0x21)) (i32.eq (local.get $byte) (i32.const 0x3f)))))
          (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $tags)))
        (i32.store offset=0 (global.get $nextText) (i32.sub (local.get $text) (global.get $input)))
        (i32.store offset=4 (global.get $nextText) (i32.sub (local.get $at) (global.get $input)))
        (global.set $nextText
          (i32.add (global.get $nextText) (i32.shl (i32.lt_u (local.get $text) (local.get $at)) (i32.const 3))))

        (local.set $at
          (if (result i32) (local.get $isTag)
            (then
              (if (result i32) (local.get $isEnd)
                (then (call $readEndTag (local.get $at)))
                (else (call $readStartTag (local.get $at) (i32.add (local.get $at) (i32.const 1))))))
            (else (call $skipComment (local.get $at)))))
        (local.set $text (local.get $at))
        (br $tags)))
    (call $addText (local.get $text) (global.get $limit))

    (if (global.get $hasEscapedClass) (then (memory.fill (global.get $FILTER) (i32.const 0xff) (i32.const 1024))))

    (loop $unclosed
      (if (i32.ne (local.tee $element (global.get $open)) (global.get $elements))
        (then
          (i32.store offset=8 (local.get $element) (i32.or (i32.load offset=8 (local.get $element)) (global.get $UNCLOSED)))
          (call $close (local.get $element) (global.get $limit) (global.get $limit))
          (br $unclosed))))
    (i32.const 1)))
