// Package attach reaches a running JVM. Tools use a Target, which is gRPC for govmd, and the counter
// file and the attach socket for HotSpot.
package attach

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"govm/attach/discover"
	pb "govm/proto/govmv1"
)

// Target is one JVM. It connects at the first call that needs to. Every call ends with its context.
// A Target is not for concurrent use.
type Target interface {
	// WatchCounters gives a sample at once and then one in each interval, and returns nil when the VM ends.
	// It also works on a VM that is stopped or refuses to attach.
	WatchCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) error
	Threads(ctx context.Context, options ThreadOptions) (*pb.ThreadDump, error)
	// PrintThreads streams the VM's own text, which has details that vary by release, and holds none of it in memory.
	PrintThreads(ctx context.Context, w io.Writer, options ThreadOptions) error
	Histogram(ctx context.Context, options HistogramOptions) (*pb.Histogram, error)
	// PrintHistogram streams the text in JDK 17's layout.
	PrintHistogram(ctx context.Context, w io.Writer, options HistogramOptions) error
	// DumpHeap has the VM write a new file, at an absolute path in the VM's own file system, and returns its size.
	DumpHeap(ctx context.Context, path string, options DumpOptions) (int64, error)
	// StreamHeap delivers a dump to the caller. A slow writer does not keep the VM stopped.
	StreamHeap(ctx context.Context, w io.Writer, options DumpOptions) error
	Heap(ctx context.Context) (*pb.HeapSummary, error)
	Flags(ctx context.Context) ([]*pb.Flag, error)
	Flag(ctx context.Context, name string) (*pb.Flag, error)
	// SetFlag takes 1 or 0 for a bool.
	SetFlag(ctx context.Context, name, value string) error
	Properties(ctx context.Context) (*pb.Properties, error)
	// Execute runs a jcmd command and copies its output to w.
	// If that output tells of a failure, the error is a Refusal.
	Execute(ctx context.Context, command string, w io.Writer) error
	// Profile has the VM's own sampler take a profile. It gives errors.ErrUnsupported if there is none for the event.
	Profile(ctx context.Context, request *pb.ProfileRequest, receive func(*pb.ProfileBatch) error) error
	// TraceMethod has the VM's own tracer watch a method. It gives errors.ErrUnsupported if there is none.
	TraceMethod(ctx context.Context, request *pb.TraceRequest, receive func(*pb.Trace) error) error
	Close() error
}

// ThreadOptions are those of jstack: -l and -e.
type ThreadOptions struct{ Synchronizers, Extended bool }

func (o ThreadOptions) String() string {
	var flags []string
	if o.Synchronizers {
		flags = append(flags, "-l")
	}
	if o.Extended {
		flags = append(flags, "-e")
	}
	return strings.Join(flags, " ")
}

// HistogramOptions are those of jmap -histo.
type HistogramOptions struct {
	Live bool
	// Parallel is a hint at how many threads should count; 0 leaves it to the VM.
	Parallel int
}

// DumpOptions are those of jmap -dump.
type DumpOptions struct {
	Live bool
	// GzipLevel is 1 to 9, or 0 for no compression.
	GzipLevel int
	// Progress, if set, is told now and then how many bytes the dump has.
	Progress func(size int64)
}

func (o DumpOptions) report(size int64) {
	if o.Progress != nil {
		o.Progress(size)
	}
}

// Refusal is a failure that the JDK's tools print on standard output. It is empty if it has been printed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

var (
	errAttachDisabled = errors.New("The VM does not support the attach mechanism")
	errEnded          = errors.New("the VM ended before its answer was complete")
)

// Open returns the target for a process, without touching the process.
func Open(process *discover.Process) (Target, error) {
	if err := process.CheckOwner(); err != nil {
		return nil, err
	}
	switch process.Kind {
	case discover.NotJVM:
		return nil, discover.ErrNotJVM
	case discover.Govmd:
		return newGovmd(process), nil
	default:
		return &hotspot{process}, nil
	}
}
