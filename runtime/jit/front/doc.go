// Package front builds the compiler's graph from the interpreter's register code and its profile. It inlines as it
// goes, folds what the heap shows to be constant, and leaves to the interpreter whatever has never run.
//
// # Method
//
// Each method is analysed once: its instructions, the slots that are live before each (analysis.go), and the basic
// blocks that the profile shows to have run, in reverse postorder and with their loops (flow.go).
//
// The builder then interprets those blocks abstractly, in that order. It keeps a value for each slot of the frame, so
// a move costs nothing. A forward edge waits at its target as an arrival, and the arrivals become phis when the
// target's turn comes. A loop's header gets a phi at once for each live slot that the loop writes, and back edges
// add their arguments later. Values are simplified as they are added, which may decide a branch on the spot.
//
// A call is built as an intrinsic (intrinsic.go), inlined as a nested scope (inline.go), or made (call.go). Null
// checks, bounds checks, casts and paths that have never run become guards. A guard that fails hands its frame
// state to the interpreter, which runs the instruction again and throws if it must.
//
// # Invariants
//
//   - builder.block is nil once control cannot get further, as after a guard that is sure to fail. Adding a value
//     then does nothing, so only code that links blocks or reads the heap needs to look.
//   - An instruction changes no slot before its last guard, since the guard's state is that before the instruction.
//   - Every loop has one way in, and every edge into a block holds the same locks. Otherwise Build fails.
//   - A value that is safe only because of a guard takes its input through a Pi of that guard, so no pass moves it
//     above the guard.
//   - Build reaches a safepoint before each inlined method. A raw reference is stale after that; a Root is not.
package front
