// Package server is the VM's side of attaching. On one small interface it serves the govm.v1 gRPC
// API, HotSpot's attach protocol with the jcmd commands, and the thread dump on SIGQUIT.
package server

import (
	"io"

	pb "govm/proto/govmv1"
)

// VM is what the server needs from a virtual machine. Its methods are called concurrently, from
// plain goroutines that are no Java threads. The server owns the messages that they return and may
// change them. It repairs strings that are not UTF-8.
type VM interface {
	// Info needs no safepoint.
	Info() *pb.VMInfo
	// Properties returns the present content of System.getProperties.
	Properties() (*pb.Properties, error)
	// AgentProperties returns those that agents have published, such as the JMX agent's address.
	AgentProperties() (*pb.Properties, error)
	// Agent passes start, start_local, status or stop to the JDK's JMX agent. The settings of start are NAME=VALUE,
	// with commas between.
	Agent(action, settings string) (output string, err error)
	// Flags returns all flags, in any order. It needs no safepoint.
	Flags() []*pb.Flag
	// SetFlag changes a flag and records the origin ATTACH. The server has checked that the flag is
	// manageable and that the value fits its type; a bool is "true" or "false". The VM checks the range.
	SetFlag(name, value string) error
	// Threads lists all threads and deadlocks at one safepoint.
	// With synchronizers it also fills in Thread.Synchronizers.
	// The server adds the time and the VM's name. Threads may share a Frame.
	Threads(synchronizers bool) (*pb.ThreadDump, error)
	// DumpThreadsToFile has the library write all threads, virtual ones too, and returns what it says of that.
	DumpThreadsToFile(path string, json, overwrite bool) (string, error)
	// Histogram counts the objects at a safepoint, with live after a full collection. The server sorts the rows.
	Histogram(live bool) (*pb.Histogram, error)
	// DumpHeap writes HPROF at a safepoint, with live after a full collection. The writer is buffered and
	// never waits for a client. At its first error the VM must resume and return that error.
	DumpHeap(w io.Writer, live bool) error
	// Heap describes the generations and metaspace.
	Heap() (*pb.HeapSummary, error)
	// ClassLoaders lists the live class loaders.
	ClassLoaders() (*pb.ClassLoaders, error)
	// Finalizers counts the instances of each class that wait for finalization.
	Finalizers() (*pb.Histogram, error)
	// Collect runs a full collection with the cause "Diagnostic Command".
	Collect() error
	// RunFinalization calls System.runFinalization.
	RunFinalization() error
}
