// Package javathread owns java.lang.Thread for platform threads: starting, ending and counting them, interrupts,
// and Object.wait. Stacks, safepoints and monitors themselves are in package thread.
//
// A function that takes the calling thread may reach a safepoint and throw. The others say when they may be called.
package javathread
