// Package ssa is the compiler's intermediate form. Package front builds it, opt improves it, and lower turns it into
// code. What they share is here: the graph, its order and loops, the folding of single values, and the checker.
//
// A function is a graph of blocks, each a list of values in order, of which the last says where control goes.
// There are no exception edges and no slow branches. Whatever is rare is a Guard, which leaves compiled code for the
// interpreter at its State. A value that is only valid under a guard is used through a Pi, which names that guard,
// and so cannot be moved above it.
//
// Nothing here reaches a safepoint, or knows a processor.
package ssa
