// Package foreign is the VM's half of java.lang.foreign.Linker, for JDK 21 and later.
//
// The library does the arranging. Its CallArranger splits each struct into words, copies what goes by reference, and
// keeps the arenas of the arguments open during a call. What reaches the VM is a list of ints, longs, floats and
// doubles, each with a VMStorage that names its register or its place on the stack. storage.go turns those into
// locations of package cc, by the numbers in storage_GOARCH.go. No machine code is made for a signature.
//
// A downcall is MethodHandle.linkToNative, whose last argument leads to the locations. The thread is in a safe region
// while C runs, except in two cases. A critical function may get addresses in the Java heap, so pauses wait for it. A
// function whose machine code shows that it returns at once is not worth the change of state, and compiled code calls
// it without leaving to Go (brief.go).
//
// An upcall is a callback of package cc that calls a method handle. It nests on the Java stack like any call from Go,
// which also pins a virtual thread. Package jni attaches the threads that C has started.
package foreign
