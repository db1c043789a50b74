package attach

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"govm/attach/discover"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

// client makes a Target's calls over gRPC, to govmd or to gojstatd.
type client struct {
	connect func(context.Context) (grpc.ClientConnInterface, error)
	// lost words the failure of the connection.
	lost func(detail string) error
}

// call connects, makes one call, and turns its status into the errors that a Target gives.
func call[Request, Response any](ctx context.Context, c *client,
	method func(rpc.DiagnosticsClient, context.Context, Request, ...grpc.CallOption) (Response, error), request Request,
) (response Response, err error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return response, err
	}
	response, err = method(rpc.NewDiagnosticsClient(conn), ctx, request)
	return response, plain(ctx, err, c.lost)
}

// drain makes a streaming call and hands each message to use.
func drain[Request, Message any](ctx context.Context, c *client,
	method func(
		rpc.DiagnosticsClient, context.Context, Request, ...grpc.CallOption,
	) (grpc.ServerStreamingClient[Message], error),
	request Request, use func(*Message) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := call(ctx, c, method, request)
	for err == nil {
		var message *Message
		if message, err = stream.Recv(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = use(message)
		}
	}
	return plain(ctx, err, c.lost)
}

func plain(ctx context.Context, err error, lost func(detail string) error) error {
	s, isStatus := status.FromError(err)
	switch {
	case err == nil || !isStatus:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case s.Code() == codes.Unavailable:
		return lost(s.Message())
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

// Is makes a call that the VM lacks match errors.ErrUnsupported.
func (f *failure) Is(target error) bool {
	return f.code == codes.Unimplemented && target == errors.ErrUnsupported
}

// GRPCStatus lets gojstatd pass the VM's own status on.
func (f *failure) GRPCStatus() *status.Status { return status.New(f.code, f.message) }

// streamCounters returns nil when receive has had enough or the stream ends.
func (c *client) streamCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) error {
	enough := errors.New("enough samples")
	request := &rpc.WatchCountersRequest{IntervalMs: uint32(min(interval.Milliseconds(), 1<<32-1))}
	err := drain(ctx, c, rpc.DiagnosticsClient.WatchCounters, request, func(sample *pb.Counters) error {
		if !receive(sample) {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

func (c *client) Threads(ctx context.Context, options ThreadOptions) (*pb.ThreadDump, error) {
	request := &rpc.GetThreadsRequest{Synchronizers: options.Synchronizers, Extended: options.Extended}
	return call(ctx, c, rpc.DiagnosticsClient.GetThreads, request)
}

func (c *client) Histogram(ctx context.Context, options HistogramOptions) (*pb.Histogram, error) {
	return call(ctx, c, rpc.DiagnosticsClient.GetHistogram, &rpc.GetHistogramRequest{Live: options.Live})
}

func (c *client) PrintHistogram(ctx context.Context, w io.Writer, options HistogramOptions) error {
	return c.Execute(ctx, "GC.class_histogram -all="+strconv.FormatBool(!options.Live), w)
}

func (c *client) DumpHeap(ctx context.Context, path string, options DumpOptions) (int64, error) {
	return c.dump(ctx, path, io.Discard, options)
}

func (c *client) StreamHeap(ctx context.Context, w io.Writer, options DumpOptions) error {
	_, err := c.dump(ctx, "", w, options)
	return err
}

func (c *client) dump(ctx context.Context, path string, w io.Writer, options DumpOptions) (size int64, err error) {
	request := &rpc.DumpHeapRequest{Live: options.Live, GzipLevel: int32(options.GzipLevel), Path: path}
	err = drain(ctx, c, rpc.DiagnosticsClient.DumpHeap, request, func(piece *rpc.DumpHeapResponse) error {
		size = int64(piece.Size)
		options.report(size)
		_, err := w.Write(piece.Data)
		return err
	})
	return size, err
}

func (c *client) Heap(ctx context.Context) (*pb.HeapSummary, error) {
	return call(ctx, c, rpc.DiagnosticsClient.GetHeapSummary, &rpc.GetHeapSummaryRequest{})
}

func (c *client) Flags(ctx context.Context) ([]*pb.Flag, error) {
	flags, err := call(ctx, c, rpc.DiagnosticsClient.GetFlags, &rpc.GetFlagsRequest{})
	return flags.GetFlags(), err
}

func (c *client) Flag(ctx context.Context, name string) (*pb.Flag, error) {
	flags, err := call(ctx, c, rpc.DiagnosticsClient.GetFlags, &rpc.GetFlagsRequest{Names: []string{name}})
	if f, ok := errors.AsType[*failure](err); ok && f.code == codes.NotFound {
		return nil, Refusal(f.message)
	} else if len(flags.GetFlags()) != 1 {
		return nil, cmp.Or(err, errors.New("the VM did not answer with one flag"))
	}
	return flags.Flags[0], nil
}

func (c *client) SetFlag(ctx context.Context, name, value string) error {
	_, err := call(ctx, c, rpc.DiagnosticsClient.SetFlag, &rpc.SetFlagRequest{Name: name, Value: value})
	return err
}

func (c *client) Properties(ctx context.Context) (*pb.Properties, error) {
	return call(ctx, c, rpc.DiagnosticsClient.GetProperties, &rpc.GetPropertiesRequest{})
}

func (c *client) PrintThreads(ctx context.Context, w io.Writer, options ThreadOptions) error {
	return c.Execute(ctx, "Thread.print "+options.String(), w)
}

func (c *client) Execute(ctx context.Context, command string, w io.Writer) error {
	failed := false
	request := &rpc.ExecuteRequest{Command: command}
	err := drain(ctx, c, rpc.DiagnosticsClient.Execute, request, func(piece *rpc.ExecuteResponse) error {
		failed = piece.Failed
		_, err := io.WriteString(w, piece.Output)
		return err
	})
	if err == nil && failed {
		return Refusal("")
	}
	return err
}

func (c *client) Profile(ctx context.Context, request *pb.ProfileRequest, receive func(*pb.ProfileBatch) error) error {
	return drain(ctx, c, rpc.DiagnosticsClient.Profile, request, receive)
}

func (c *client) TraceMethod(ctx context.Context, request *pb.TraceRequest, receive func(*pb.Trace) error) error {
	return drain(ctx, c, rpc.DiagnosticsClient.TraceMethod, request, receive)
}
