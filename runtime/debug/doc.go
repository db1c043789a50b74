// Package debug keeps what a debugger asks of the VM: breakpoints and watches, and for each thread its suspension, the
// events that it is traced for, and changes to its frames. Package exec acts on that. Nothing here runs in a VM that
// has no debugger.
//
// # Methods
//
// A method with a breakpoint, or with an access to a watched field, is diverted (marks.go). Its calls run its plain
// twin, the code that has inlined it is invalidated, and its frames change over as they go on. All other methods are
// compiled as ever.
//
// # Threads
//
// Requests belong to a java.lang.Thread, so those of a virtual thread follow it from carrier to carrier. Refresh
// derives from them the few flags that the running thread looks at (env.Debugging). A thread that is traced runs plain
// twins only. It keeps a poll requested, so each of its calls comes to exec, and no other thread is slowed.
//
// # Frames
//
// No thread changes another's frames. It leaves a note on the frame (frames.go), and the owner settles its notes before
// it runs on. The code of a compiled frame with a note is invalidated, so the frame is deoptimised when it is returned
// to. Until then, what the note says stands in for the frame's own values.
//
// Requests are changed by their own thread, or in a pause. A function says if it may reach a safepoint.
package debug
