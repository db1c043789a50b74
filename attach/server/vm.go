// Package server is the VM's side of attaching. On one small interface it serves the govm.v1 gRPC
// API, HotSpot's attach protocol with the jcmd commands, and the thread dump on SIGQUIT.
package server

import (
	"context"
	"errors"
	"io"

	"govm/attach/resident"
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
	// LoadAgent runs the Agent_OnAttach of a library, which is given by its path or by a name such as "instrument".
	LoadAgent(library string, isPath bool, options string) (returnCode int, err error)
	// StartDebugging starts a debugger's agent that waits for this, and says where it listens.
	StartDebugging() (output string, err error)
	// RequestDataDump tells the agents that wait for it to dump their data.
	RequestDataDump() error
	// Recorder runs the command JFR.ACTION with its options as they were typed. The action help describes the one
	// that its options name.
	Recorder(action, options string) (output string, err error)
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
	// Resident splits the process's memory by its use. It needs no safepoint.
	Resident() (resident.Usage, error)
	// ClassLoaders lists the live class loaders.
	ClassLoaders() (*pb.ClassLoaders, error)
	// Finalizers counts the instances of each class that wait for finalization.
	Finalizers() (*pb.Histogram, error)
	// Collect runs a full collection with the cause "Diagnostic Command".
	Collect() error
	// RunFinalization calls System.runFinalization.
	RunFinalization() error
	// Profile samples for the request's duration, or until ctx ends or send fails. The server has checked that the
	// event is a known one, the duration positive and the interval not negative. Send may block for as long as the
	// client likes, so no Java thread may wait for it; it is done with the batch when it returns.
	// An error that wraps errors.ErrUnsupported says that the VM cannot sample the event.
	Profile(ctx context.Context, request *pb.ProfileRequest, send func(*pb.ProfileBatch) error) error
	// TraceMethod watches a method under the same rules, and leaves no cost behind. The server has checked that
	// class and method are named. Its error may also wrap ErrNoMethod.
	TraceMethod(ctx context.Context, request *pb.TraceRequest, send func(*pb.Trace) error) error
}

// ErrNoMethod says that a class is loaded and has no method of the name to trace.
var ErrNoMethod = errors.New("no such method")
