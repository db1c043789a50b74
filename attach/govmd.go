package attach

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"govm/attach/discover"
	"govm/attach/endpoint"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

// govmd speaks gRPC. It never signals: govmd listens from the start, and makes a lost socket again by itself.
type govmd struct {
	*discover.Process
	conn *grpc.ClientConn
}

func (g *govmd) Close() error {
	if g.conn == nil {
		return nil
	}
	return g.conn.Close()
}

func (g *govmd) connect(ctx context.Context) error {
	if err := checkRunning(g.Process); err != nil || g.conn != nil {
		return err
	}
	socket := make(chan net.Conn, 1)
	err := awaitSocket(ctx, g.Process, func() error {
		conn, err := g.Dial(endpoint.GRPCSocket(g.OwnUID(), g.OwnPID))
		switch {
		case err == nil:
			socket <- conn
		case errors.Is(err, discover.ErrNoSocket) && attachDisabled(g.Process, countersOf(g.Process)):
			return errAttachDisabled
		case errors.Is(err, discover.ErrNoSocket):
			return errNotYet
		}
		return err
	})
	if err != nil {
		return err
	}
	close(socket)
	g.conn, err = grpc.NewClient("passthrough:///govmd", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxAnswer)),
		grpc.WithStaticStreamWindowSize(512<<10), grpc.WithStaticConnWindowSize(512<<10), // bounds the memory that a dump takes
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			if conn, ok := <-socket; ok {
				return conn, nil
			}
			return nil, net.ErrClosed
		}))
	return err
}

// call connects, makes one call, and turns its status into the errors that a Target gives.
func call[Request, Response any](ctx context.Context, g *govmd,
	method func(rpc.DiagnosticsClient, context.Context, Request, ...grpc.CallOption) (Response, error), request Request,
) (response Response, err error) {
	if err := g.connect(ctx); err != nil {
		return response, err
	}
	response, err = method(rpc.NewDiagnosticsClient(g.conn), ctx, request)
	return response, plain(ctx, err)
}

// drain makes a streaming call and hands each message to use.
func drain[Request, Message any](ctx context.Context, g *govmd,
	method func(rpc.DiagnosticsClient, context.Context, Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Message], error),
	request Request, use func(*Message) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := call(ctx, g, method, request)
	for err == nil {
		var message *Message
		if message, err = stream.Recv(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = use(message)
		}
	}
	return plain(ctx, err)
}

func plain(ctx context.Context, err error) error {
	s, isStatus := status.FromError(err)
	switch {
	case err == nil || !isStatus:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case s.Code() == codes.Unavailable:
		return errors.New("the VM hung up before its answer was complete")
	case s.Code() == codes.AlreadyExists || s.Code() == codes.Aborted:
		return Refusal(s.Message())
	}
	return &failure{s.Code(), s.Message()}
}

// failure is a status that prints as its message alone.
type failure struct {
	code    codes.Code
	message string
}

func (f *failure) Error() string { return f.message }

// WatchCounters streams, and reads the same counters from their file where that serves better: it costs
// the VM nothing when samples come fast, and it goes on when the VM is stopped.
func (g *govmd) WatchCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) error {
	const fast = 100 * time.Millisecond
	if interval > 0 && interval < fast {
		if err := g.Process.WatchCounters(ctx, interval, receive); !errors.Is(err, discover.ErrNoCounters) {
			return err
		}
	}
	received, err := g.streamCounters(ctx, interval, receive)
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if received && g.ends(ctx) {
		return nil
	}
	now, err := discover.Find(g.PID)
	if err != nil {
		return err
	}
	return now.WatchCounters(ctx, interval, receive)
}

// ends tells a VM that closed its socket on the way out from one that only fell silent.
func (g *govmd) ends(ctx context.Context) bool {
	return poll(ctx, time.Second, func() error {
		if _, err := discover.Status(g.PID); err == nil {
			return errNotYet
		}
		return nil
	}) == nil
}

func (g *govmd) streamCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) (received bool, err error) {
	const grace = time.Second
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(grace, cancel)
	defer silence.Stop()
	enough := errors.New("enough samples")
	request := &rpc.WatchCountersRequest{IntervalMs: uint32(min(interval.Milliseconds(), 1<<32-1))}
	err = drain(ctx, g, rpc.DiagnosticsClient.WatchCounters, request, func(sample *pb.Counters) error {
		silence.Stop()
		if received = true; !receive(sample) {
			return enough
		}
		silence.Reset(interval + grace)
		return nil
	})
	if errors.Is(err, enough) {
		return true, nil
	}
	return received, err
}

func (g *govmd) Threads(ctx context.Context, options ThreadOptions) (*pb.ThreadDump, error) {
	return call(ctx, g, rpc.DiagnosticsClient.GetThreads, &rpc.GetThreadsRequest{Synchronizers: options.Synchronizers, Extended: options.Extended})
}

func (g *govmd) Histogram(ctx context.Context, options HistogramOptions) (*pb.Histogram, error) {
	return call(ctx, g, rpc.DiagnosticsClient.GetHistogram, &rpc.GetHistogramRequest{Live: options.Live})
}

func (g *govmd) PrintHistogram(ctx context.Context, w io.Writer, options HistogramOptions) error {
	return g.Execute(ctx, "GC.class_histogram -all="+strconv.FormatBool(!options.Live), w)
}

func (g *govmd) DumpHeap(ctx context.Context, path string, options DumpOptions) (int64, error) {
	return g.dump(ctx, path, io.Discard, options)
}

func (g *govmd) StreamHeap(ctx context.Context, w io.Writer, options DumpOptions) error {
	_, err := g.dump(ctx, "", w, options)
	return err
}

func (g *govmd) dump(ctx context.Context, path string, w io.Writer, options DumpOptions) (size int64, err error) {
	request := &rpc.DumpHeapRequest{Live: options.Live, GzipLevel: int32(options.GzipLevel), Path: path}
	err = drain(ctx, g, rpc.DiagnosticsClient.DumpHeap, request, func(piece *rpc.DumpHeapResponse) error {
		size = int64(piece.Size)
		options.report(size)
		_, err := w.Write(piece.Data)
		return err
	})
	return size, err
}

func (g *govmd) Heap(ctx context.Context) (*pb.HeapSummary, error) {
	return call(ctx, g, rpc.DiagnosticsClient.GetHeapSummary, &rpc.GetHeapSummaryRequest{})
}

func (g *govmd) Flags(ctx context.Context) ([]*pb.Flag, error) {
	flags, err := call(ctx, g, rpc.DiagnosticsClient.GetFlags, &rpc.GetFlagsRequest{})
	return flags.GetFlags(), err
}

func (g *govmd) Flag(ctx context.Context, name string) (*pb.Flag, error) {
	flags, err := call(ctx, g, rpc.DiagnosticsClient.GetFlags, &rpc.GetFlagsRequest{Names: []string{name}})
	if f, ok := errors.AsType[*failure](err); ok && f.code == codes.NotFound {
		return nil, Refusal(f.message)
	} else if len(flags.GetFlags()) != 1 {
		return nil, cmp.Or(err, errors.New("the VM did not answer with one flag"))
	}
	return flags.Flags[0], nil
}

func (g *govmd) SetFlag(ctx context.Context, name, value string) error {
	_, err := call(ctx, g, rpc.DiagnosticsClient.SetFlag, &rpc.SetFlagRequest{Name: name, Value: value})
	return err
}

func (g *govmd) Properties(ctx context.Context) (*pb.Properties, error) {
	return call(ctx, g, rpc.DiagnosticsClient.GetProperties, &rpc.GetPropertiesRequest{})
}

func (g *govmd) PrintThreads(ctx context.Context, w io.Writer, options ThreadOptions) error {
	return g.Execute(ctx, "Thread.print "+options.String(), w)
}

func (g *govmd) Execute(ctx context.Context, command string, w io.Writer) error {
	failed := false
	err := drain(ctx, g, rpc.DiagnosticsClient.Execute, &rpc.ExecuteRequest{Command: command}, func(piece *rpc.ExecuteResponse) error {
		failed = piece.Failed
		_, err := io.WriteString(w, piece.Output)
		return err
	})
	if err == nil && failed {
		return Refusal("")
	}
	return err
}
