// Package recorder is the VM's half of Flight Recorder. The other half is the JDK's jdk.jfr module, which owns
// recordings, their settings and schedules, and the commands. This one has the natives under it, and records the VM's
// events.
//
// # Method
//
// The library learns of govmd's event types from package schema, and says which it wants (settings.go). Only those
// are subscribed to. A subscriber encodes its event at once (samples.go, threads.go, collections.go, code.go), and the
// library asks for the others (periodic.go, oldobjects.go). A program's events are encoded by Java code that the
// library puts in their classes (instrument.go), and handed over one by one (writer.go).
//
// All go into a segment in memory (buffer.go), with the constants that they name (constants.go). Full segments are
// written to the current chunk (disk.go). While there is none, the latest are kept for a dump. A crash joins
// both into one file (rescue.go).
//
// # Locks
//
// Subscribers run in pauses. So the holder of Recorder.mu neither reaches a safepoint nor waits for the disk. The locks
// of the disk and of the subscriptions are taken before it, and only in a safe region.
package recorder
