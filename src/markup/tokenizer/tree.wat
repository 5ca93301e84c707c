;; Opens and ends elements as their tags come.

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

;; The innermost open element with this name or one of these kinds, unless a barrier comes first. 0 if there is none.
(func $findOpen (param $name i32) (param $kinds i32) (param $barrier i32) (result i32)
  (local $element i32) (local $kind i32) (local $steps i32)
  (local.set $element (global.get $open))
  (loop $outward
    (if (i32.eq (local.get $element) (global.get $elements)) (then (return (i32.const 0))))
    (local.set $kind (i32.load offset=8 (local.get $element)))
    (if
      (i32.or (i32.eq (i32.load (local.get $element)) (local.get $name)) (i32.and (local.get $kind) (local.get $kinds)))
      (then (return (local.get $element))))
    (if (i32.and (local.get $kind) (local.get $barrier)) (then (return (i32.const 0))))
    (local.set $element
      (i32.add (global.get $elements) (i32.shl (i32.load offset=28 (local.get $element)) (i32.const 2))))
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
    (i32.store offset=32 (local.get $element)
      (i32.shr_u (i32.sub (global.get $nextElement) (global.get $elements)) (i32.const 2)))
    (local.set $element
      (i32.add (global.get $elements) (i32.shl (i32.load offset=28 (local.get $element)) (i32.const 2))))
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

(func $addText (param $start i32) (param $end i32)
  (i32.store offset=0 (global.get $nextText) (i32.sub (local.get $start) (global.get $input)))
  (i32.store offset=4 (global.get $nextText) (i32.sub (local.get $end) (global.get $input)))
  ;; An empty run is overwritten by the next.
  (global.set $nextText
    (i32.add (global.get $nextText) (i32.shl (i32.lt_u (local.get $start) (local.get $end)) (i32.const 3)))))

;; Reads the start tag at $start, whose name is at $at. Gives the address at which to go on.
(func $readStartTag (param $start i32) (param $at i32) (result i32)
  (local $name i32) (local $rule i32) (local $kind i32) (local $element i32) (local $firstAttribute i32)
  (local $end i32)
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
    (then (call $closeImplied (local.get $start) (i32.load offset=8 (local.get $rule))
      (i32.load offset=12 (local.get $rule)))))

  (local.set $element (global.get $nextElement))
  (global.set $nextElement (i32.add (local.get $element) (i32.const 48)))
  (i32.store offset=0 (local.get $element) (local.get $name))
  (i32.store offset=4 (local.get $element) (global.get $classBits))
  (i32.store offset=8 (local.get $element) (local.get $kind))
  (i32.store offset=12 (local.get $element) (i32.sub (local.get $start) (global.get $input)))
  (i32.store offset=16 (local.get $element) (i32.sub (local.get $at) (global.get $input)))
  (i32.store offset=28 (local.get $element)
    (i32.shr_u (i32.sub (global.get $open) (global.get $elements)) (i32.const 2)))
  (i32.store offset=36 (local.get $element)
    (i32.shr_u (i32.sub (local.get $firstAttribute) (global.get $attributes)) (i32.const 2)))
  (i32.store offset=40 (local.get $element)
    (i32.shr_u (i32.sub (global.get $nextText) (global.get $texts)) (i32.const 2)))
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
    (call $findOpen (global.get $hash) (i32.and (local.get $kind) (global.get $HEADING))
      (i32.load offset=16 (local.get $rule))))
  (if (local.get $element)
    (then (call $close (local.get $element) (local.get $start) (local.get $at)) (return (local.get $at))))
  ;; In "<b><p>x</b>y</p>" the paragraph goes on, and the bold element ends with it.
  (if (i32.and (local.get $kind) (global.get $FORMATTING))
    (then
      (if (local.tee $element (call $findOpen (global.get $hash) (i32.const 0) (global.get $SCOPE)))
        (then
          (i32.store offset=8 (local.get $element)
            (i32.or (i32.load offset=8 (local.get $element)) (global.get $END_PENDING)))))))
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
          (i32.sub (i32.or (i32.load8_u offset=1 (i32.add (local.get $at) (local.get $isEnd))) (i32.const 0x20))
            (i32.const 0x61))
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
        (i32.store offset=8 (local.get $element)
          (i32.or (i32.load offset=8 (local.get $element)) (global.get $UNCLOSED)))
        (call $close (local.get $element) (global.get $limit) (global.get $limit))
        (br $unclosed))))
  (i32.const 1))
