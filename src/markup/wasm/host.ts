/** Runs one of the program's callbacks on an element, or on an attribute's record. Both are offsets in the table. */
export declare function decide(callback: i32, record: i32): bool;
