;; Finds where names, attributes, comments and raw text end. Most loops look at 16 bytes at a time.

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
    (if (i32.ne (i32.load8_u (local.get $at)) (i32.const 0x3d))
      (then (local.set $at (call $skipSpace (local.get $at)))))
    (local.set $start (local.tee $end (local.get $at)))
    (local.set $escapes (i32.const 0))
    (if (i32.eq (i32.load8_u (local.get $at)) (i32.const 0x3d))
      (then
        (local.set $at (i32.add (local.get $at) (i32.const 1)))
        (if (i32.le_u (i32.load8_u (local.get $at)) (i32.const 0x20))
          (then (local.set $at (call $skipSpace (local.get $at)))))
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
                (then (local.set $escapes (i32.or (local.get $escapes) (call $escapeAt (local.get $end))))
                  (br $quoted)))))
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
