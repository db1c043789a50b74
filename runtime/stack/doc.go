// Package stack owns frames of both kinds, interpreted and compiled, and the one walker over them: where a frame
// stands, which of its slots hold references, and which monitors it has entered.
//
// Nothing here reaches a safepoint, allocates in the Java heap or throws. A stack is walked by its own thread, or while
// that thread is stopped.
package stack
