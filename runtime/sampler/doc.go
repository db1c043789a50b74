// Package sampler finds out where threads spend their time and what they allocate, without stopping the world.
//
// Subscribe to a topic of package event, and then call [Start] for its kind. Waits for locks need no Start.
//
// # Method
//
// Each thread of the process has a timer on its own CPU clock (timers.go), which sends it SIGPROF. The handler only
// copies the registers, the top of the Java stack and the chain of Go's or C's frame pointers into a free capture
// (capture.go). A goroutine walks the copies soon after (walk.go, machine.go), and publishes them. For wall time,
// running threads get the same signal. The others are walked where they stand, so no call that sleeps is interrupted.
//
// A thread may be interrupted while it rebuilds its frames. So a walk trusts nothing: it checks each address and each
// method, and a stack that does not add up is reported with what was sure, as truncated.
//
// # Invariants
//
//   - Code and classes are given up only in a pause, and only if no frame runs them. Every capture is walked before the
//     next pause does anything, so all that it names is still there.
//   - The sampler reads the heap only under its lock and outside a pause's operation, which takes that lock first.
//
// Nothing here reaches a safepoint, unless it says so.
package sampler
