// Package cc lets govmd call C, and C call govmd, with no C compiler. It alone knows libc, and knows nothing of the VM.
//
// # Use
//
// Nothing here works unless [Available] says so, but for [Exit] and [CatchFaults].
//
//   - Libraries: [Open], [Library.Lookup], [Library.Close] and [Describe]. Package libjvm stands in for HotSpot's.
//   - Calls: [Call] for integers and pointers. For all else fill a [Frame], register by register or at the places that
//     [Classify] has found for a signature. [Frame.Call] may block and call back. [Frame.CallBrief] must do neither,
//     and costs far less; [IsBrief] proves that of a function from its machine code.
//   - Callbacks: [NewCallback] makes a C function of a Go one, which reads an [Incoming] and perhaps a [VaList].
//   - Threads: a [Key] keeps a word for each thread, and tells of its end. [StartThread] gives a larger C stack.
//   - Memory: [Malloc], [Realloc] and [Free].
//   - Package nss has users, groups and hosts, and package cctest compiles C.
//
// # Reaching libc
//
// The binary is static. Before Go's runtime starts, boot.go maps the system's dynamic loader, and enters it with
// program headers that make the binary look dynamic (image.go). The loader brings in libc, which calls Go's entry point
// anew as its main. The runtime then takes itself for a cgo build, and starts its threads as pthreads (pthreads.go).
// Loading libc later is no option, since the threads that exist by then cannot run C. Running the loader as a program
// would start Go twice, and change /proc/self/exe.
//
// # Calls
//
// C runs on the thread's system stack, and to Go's scheduler it is a system call. Telling the scheduler only once a
// call has lasted was rejected: the scheduler asks by a signal, which makes C's sleep or poll fail with EINTR.
//
// # Bare functions
//
// Some functions here are called by C with no help from Go's runtime: in a signal handler, in a forked child, or on a
// thread that has no goroutine. Each has an ENTRY in assembly. They and all that they call are nosplit, allocate
// nothing, store no pointer in the heap, and reach C only by callHere. A [Shortcut] is bare too, on easier terms.
package cc
