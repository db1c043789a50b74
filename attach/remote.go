package attach

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	"govm/attach/discover"
	"govm/attach/mtls"
	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

// PIDKey is the gRPC metadata with which a call to gojstatd names its VM.
const PIDKey = "govm-pid"

// KeepAlive is how often each end of a silent connection to gojstatd asks whether the other is still there.
const KeepAlive = 15 * time.Second

// remoteHost is a gojstatd.
type remoteHost struct{ *grpc.ClientConn }

// OpenHost returns the gojstatd at HOST:PORT. It connects at the first call, and again after a loss.
func OpenHost(address string) (Host, error) { return dialHost(address) }

func dialHost(address string) (remoteHost, error) {
	config, err := mtls.Client()
	if err != nil {
		return remoteHost{}, err
	}
	retry := backoff.DefaultConfig
	retry.MaxDelay = 5 * time.Second
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxAnswer)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: connectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: KeepAlive, Timeout: KeepAlive}))
	return remoteHost{conn}, err
}

func (h remoteHost) List(ctx context.Context, commandLines bool) ([]*rpc.JVM, error) {
	list, err := rpc.NewHostClient(h).ListJVMs(ctx, &rpc.ListJVMsRequest{CommandLines: commandLines})
	return list.GetJvms(), plain(ctx, err, lostHost)
}

func lostHost(detail string) error {
	if _, quoted, ok := strings.Cut(detail, "desc = "); ok {
		detail = strings.NewReplacer(`\"`, `"`, `"`, "", "transport: ", "", "Error while dialing: ", "").Replace(quoted)
	}
	return fmt.Errorf("no connection to gojstatd: %s", detail)
}

// remote is a VM behind gojstatd.
type remote struct {
	client
	io.Closer
}

// RemoteRecorder is a Target whose recordings gojstatd makes.
type RemoteRecorder interface {
	// Record delivers a profile as a file of Flight Recorder.
	Record(ctx context.Context, request *pb.ProfileRequest, w io.Writer) error
}

func (r *remote) Record(ctx context.Context, request *pb.ProfileRequest, w io.Writer) error {
	conn, err := r.connect(ctx)
	if err != nil {
		return err
	}
	record := func(
		_ rpc.DiagnosticsClient, ctx context.Context, request *pb.ProfileRequest, options ...grpc.CallOption,
	) (grpc.ServerStreamingClient[rpc.RecordResponse], error) {
		return rpc.NewHostClient(conn).Record(ctx, request, options...)
	}
	return drain(ctx, &r.client, record, request, func(piece *rpc.RecordResponse) error {
		_, err := w.Write(piece.Data)
		return err
	})
}

// OpenRemote returns the target for a process of the gojstatd at HOST:PORT, without connecting.
func OpenRemote(address string, pid int) (Target, error) {
	host, err := dialHost(address)
	if err != nil {
		return nil, err
	}
	connect := func(context.Context) (grpc.ClientConnInterface, error) {
		return addressed{host, strconv.Itoa(pid)}, nil
	}
	return &remote{client{connect, lostHost}, host}, nil
}

func (r *remote) WatchCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) error {
	return r.streamCounters(ctx, interval, receive)
}

// PrintHistogram renders the rows here, because the command's own text varies by release.
func (r *remote) PrintHistogram(ctx context.Context, w io.Writer, options HistogramOptions) error {
	histogram, err := r.Histogram(ctx, options)
	if err == nil {
		_, err = w.Write(report.Histogram(histogram))
	}
	return err
}

// addressed adds the pid to each call.
type addressed struct {
	conn grpc.ClientConnInterface
	pid  string
}

func (a addressed) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	return a.conn.Invoke(metadata.AppendToOutgoingContext(ctx, PIDKey, a.pid), method, request, response, options...)
}

func (a addressed) NewStream(
	ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	return a.conn.NewStream(metadata.AppendToOutgoingContext(ctx, PIDKey, a.pid), desc, method, options...)
}
