// Package env is Java as Go code sees it: threads, handles, values, fields, strings, allocation, calls and
// exceptions. Every package above it, and every native, works through an [Thread].
//
// Two rules hold for all Go code that runs on a Java thread.
//
// A heap.Ref goes stale at a safepoint, and any function that allocates, calls Java, loads a class or blocks may reach
// one. A [Handle] stays good; those functions take and return handles.
//
// A Java exception crosses Go code as a panic: Throw starts one, and the interpreter's outer loop or Try ends it.
// So whatever must be undone on the way is undone by defer.
//
// To load a class or run a method, this package calls up through [Loader] and [Engine].
package env
