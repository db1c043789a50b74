// Package jni is the Java Native Interface: it loads libraries, calls their natives, and serves their calls.
//
// # States
//
// A thread that runs C is in a safe region. A function of the interface leaves the region, does its work, and enters
// it again ([Env.Enter]). The exception is a native whose machine code shows that it makes no call and has no loop:
// that is called with the thread running, and by compiled code without leaving to Go (binding.go). The commonest
// functions first try a shortcut (shortcuts.go), and compiled code and C call each other directly (direct.go).
//
// A Java exception never unwinds through C. It ends at Enter and waits in the [Env] until the native returns. C calls
// Java by an upcall, which pins a virtual thread.
//
// # References
//
// A jobject ([Object]) is the address of a root, and has its kind in its two low bits. An argument's root is the slot
// of the native's frame, so passing it costs nothing. The others are in tables that never move (references.go).
//
// # Critical sections
//
// C gets the array itself, and collections wait for the sections in progress (thread.World.WithoutCriticals). A copy
// would cost the whole array for each call, and lose what other threads write to the rest of it.
//
// # For other packages
//
//   - [Of] and [Current] give a thread's Env, and [Env.Pointer] its JNIEnv. [JavaVM] and [AddInterface] serve agents.
//   - [Env.CallC] calls C. [Env.Enter] comes back from it.
//   - [Env.Ref], [Env.Class], [Env.Local] and [NewGlobal] convert references.
//   - [IDOfMethod] and [IDOfField] give ids, which lead back to their members. A redefinition leaves them valid.
//   - [Open] loads a library, and [Export] adds a function to the libjvm.so that libraries link with.
package jni
