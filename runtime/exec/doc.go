// Package exec runs frames. It owns the interpreter's outer loop and slow paths, the rewriting of instructions at their
// first run, calls of natives, the way into and out of compiled code, deoptimisation and unwinding.
//
// Any function here may reach a safepoint and throw, unless it says otherwise. So the thread's FP and PC describe a
// frame that can be walked whenever one is called.
//
// What serves an instruction or an exit from compiled code says in an env.Outcome what became of the frame.
package exec
