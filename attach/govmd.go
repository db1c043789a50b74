package attach

import (
	"context"
	"errors"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"govm/attach/discover"
	"govm/attach/endpoint"
	pb "govm/proto/govmv1"
)

// govmd speaks gRPC. It never signals: govmd listens from the start, and makes a lost socket again by itself.
type govmd struct {
	Process *discover.Process
	client
	conn *grpc.ClientConn
}

func newGovmd(process *discover.Process) *govmd {
	g := &govmd{Process: process}
	g.lost = func(string) error {
		if g.ends(context.Background()) {
			return errEnded
		}
		return errors.New("the VM hung up before its answer was complete: it is ending, or has too many connections")
	}
	g.connect = func(ctx context.Context) (grpc.ClientConnInterface, error) {
		err := g.dial(ctx)
		return g.conn, err
	}
	return g
}

func (g *govmd) Close() error {
	if g.conn == nil {
		return nil
	}
	return g.conn.Close()
}

func (g *govmd) dial(ctx context.Context) error {
	if err := checkRunning(g.Process); err != nil || g.conn != nil {
		return err
	}
	if err := g.awaitDescriptor(ctx); err != nil {
		return err
	}
	socket := make(chan net.Conn, 1)
	err := awaitSocket(ctx, g.Process, func() error {
		conn, err := g.Process.Dial(endpoint.GRPCSocket(g.Process.OwnUID(), g.Process.OwnPID))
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
		// Bounds the memory that a dump takes.
		grpc.WithStaticStreamWindowSize(512<<10), grpc.WithStaticConnWindowSize(512<<10),
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			if conn, ok := <-socket; ok {
				return conn, nil
			}
			return nil, net.ErrClosed
		}))
	return err
}

// awaitDescriptor spares the tool its whole timeout, in a queue from which the VM can take nothing.
func (g *govmd) awaitDescriptor(ctx context.Context) error {
	err := poll(ctx, time.Second, func() error {
		if g.Process.OutOfDescriptors() {
			return errNotYet
		}
		return nil
	})
	if errors.Is(err, errNotYet) {
		return errors.New("the VM has run out of file descriptors, and can take no connection; " +
			"kill -QUIT still prints its threads, and gojstat works")
	}
	return err
}

// WatchCounters streams, and reads the same counters from their file where that serves better: it costs
// the VM nothing when samples come fast, and it goes on when the VM is stopped.
func (g *govmd) WatchCounters(ctx context.Context, interval time.Duration, receive discover.Sampler) error {
	const fast = 100 * time.Millisecond
	if interval > 0 && interval < fast {
		if err := g.Process.WatchCounters(ctx, interval, receive); !errors.Is(err, discover.ErrNoCounters) {
			return err
		}
	}
	received, err := g.streamUntilSilent(ctx, interval, receive)
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if received && g.ends(ctx) {
		return nil
	}
	now, err := discover.Find(g.Process.PID)
	if err != nil {
		return err
	}
	return now.WatchCounters(ctx, interval, receive)
}

// ends tells a VM that closed its socket on the way out from one that only fell silent.
func (g *govmd) ends(ctx context.Context) bool {
	return poll(ctx, time.Second, func() error {
		if _, err := discover.Status(g.Process.PID); err == nil {
			return errNotYet
		}
		return nil
	}) == nil
}

func (g *govmd) streamUntilSilent(
	ctx context.Context, interval time.Duration, receive discover.Sampler,
) (received bool, err error) {
	const grace = time.Second
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(grace, cancel)
	defer silence.Stop()
	err = g.streamCounters(ctx, interval, func(sample *pb.Counters) bool {
		silence.Stop()
		defer silence.Reset(interval + grace)
		received = true
		return receive(sample)
	})
	return received, err
}
