;; Reads HTML in one pass, and writes its elements, attributes and text runs as flat tables of positions.
;; The files of this folder are one module. tokenizer.ts lays out the memory and names the fields, and
;; tags.ts says which tag ends which.
;;
;; An element is 48 bytes:    0 name hash     4 class bits   8 kind      12 start   16 inner start   20 inner end
;;                           24 end          28 parent      32 after     36 first attribute          40 first text run
;;                           44 attribute bits
;; An attribute is 16 bytes:  0 name hash     4 value start  8 value end 12 escapes
;; A text run is 8 bytes:     0 start         4 end
;; A tag's rule is 32 bytes:  0 name hash     4 kind         8 ends      12 start barrier            16 end barrier
;;
;; Positions count bytes from the start of the input. A record is named by its offset in its table, in 32-bit words.

(import "host" "memory" (memory 1))
(import "host" "elements" (global $elements i32))
(import "host" "attributes" (global $attributes i32))
(import "host" "texts" (global $texts i32))
;; The input is followed by 32 times ">", so that loops over names need no bounds check.
(import "host" "input" (global $input i32))
(import "host" "classHash" (global $classHash i32))

;; The tag rules are an open-addressed table of 512 slots at address 0. After it comes a Bloom filter of 8192 bits,
;; which holds the hash of each tag, attribute and class name in the document.
(global $FILTER i32 (i32.const 16384))

;; The bits of a kind that this module tests, as in tags.ts.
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
;; Further results of $readName and $readAttributes.
(global $hash (mut i32) (i32.const 0))
(global $classBits (mut i32) (i32.const 0))
(global $attributeBits (mut i32) (i32.const 0))
(global $selfClosed (mut i32) (i32.const 0))
