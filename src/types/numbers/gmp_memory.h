// GMP's memory: counted like any other, and an error 53200 when there is none.
//
// GMP has no way to fail, so its allocator throws through it. That leaves its temporary blocks
// without an owner, and the number being written with a block that may already be freed. So every
// block is on a list of its thread. A failure frees the whole list, and the destructors that then
// run free nothing. Hence two rules for code that holds a GMP number: it catches no exception, and
// it yields only through GiveWayInArithmetic.
#pragma once

namespace throngdb::builtin {

// A YieldPoint that reads the clock, and keeps this fiber's blocks from the others' failures.
void GiveWayInArithmetic();

// The same, but only if a number of many thousand digits is among the live ones, or was just now.
void GiveWayAfterWideArithmetic();

}  // namespace throngdb::builtin
