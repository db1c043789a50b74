// Package jvmti is the core of the JVM Tool Interface: environments, phases, capabilities, the function table and the
// delivery of events. The JDK's include/jvmti.h is the contract. Nothing here runs until an agent is loaded.
//
// # Families
//
// The functions come in families, a subpackage each. A family has a Register(*jvmti.Table), which is listed in
// agent/families.go. It
//
//   - adds a [Function] for each of its functions. One without a row returns NOT_AVAILABLE.
//   - offers its capabilities, once they are whole: [Table.Offer] and [Table.OfferAtStart].
//   - gives a [Source] for each of its events, which subscribes to package event only while an agent listens.
//
// # Functions
//
// The environment, the phase and the capabilities are checked before a row's Run is called. It reads its arguments
// from the [Call] by number, where the jvmtiEnv is 0. It writes results through [Out], [Optional], [Results] and
// [Call.SetText], and ends early by [Fail]. What it has allocated for C is then freed.
//
// # Events
//
// [Post] sends an event from a running Java thread, and [PostBare] one that has no JNIEnv, from anywhere. Both check
// the phase and who has enabled it. [Listeners] and [Environment.Send] are for events that differ by environment.
// What happens where no agent may be called, as in a pause or in the compiler, is told by [PostLater].
//
// # Threads
//
// A jthread is a java.lang.Thread, platform or virtual, and state for one is kept under its [ThreadKey].
// [Call.WithStack] gives its frames as JVMTI counts them.
//
// No lock of this package is held across a safepoint or a call of C.
package jvmti
