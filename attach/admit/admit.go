// Package admit bounds what clients can make a server hold and do. Past a limit it refuses at once, and never queues.
package admit

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 64 << 10

// MaxSlowest is the most calls that a trace keeps.
const MaxSlowest = 1000

// Limits are those of one server.
type Limits struct {
	// Server is its name in refusals.
	Server                        string
	Connections, Calls, PerSecond int
}

// Gate keeps a server within its limits.
type Gate struct {
	Limits
	connections, calls atomic.Int32
	rate               *rate.Limiter
}

// New returns a gate that lets a whole second's calls come at once.
func New(limits Limits) *Gate {
	return &Gate{Limits: limits, rate: rate.NewLimiter(rate.Limit(limits.PerSecond), limits.PerSecond)}
}

func (g *Gate) take(count *atomic.Int32, limit int, what string) error {
	if int(count.Add(1)) > limit {
		count.Add(-1)
		return fmt.Errorf("%s has %d %s already, which is its limit", g.Server, limit, what)
	}
	return nil
}

// Call runs serve, or says why not.
func (g *Gate) Call(serve func()) error {
	if err := g.take(&g.calls, g.Calls, "requests in progress"); err != nil {
		return err
	}
	defer g.calls.Add(-1)
	if !g.rate.Allow() {
		return fmt.Errorf("%s gets more than %d requests a second, which is its limit", g.Server, g.PerSecond)
	}
	serve()
	return nil
}

// Connect counts a connection until it is closed.
func (g *Gate) Connect(conn net.Conn) (net.Conn, error) {
	if err := g.take(&g.connections, g.Connections, "connections"); err != nil {
		return nil, err
	}
	return counted{conn, sync.OnceFunc(func() { g.connections.Add(-1) })}, nil
}

type counted struct {
	net.Conn
	release func()
}

func (c counted) Close() error {
	c.release()
	return c.Conn.Close()
}

// Listener closes the connections that are past the limit, and tells refused.
func (g *Gate) Listener(inner net.Listener, refused func(error)) net.Listener {
	return listener{inner, g, refused}
}

type listener struct {
	net.Listener
	gate    *Gate
	refused func(error)
}

func (l listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		admitted, err := l.gate.Connect(conn)
		if err == nil {
			return admitted, nil
		}
		l.refused(err)
		_ = conn.Close()
	}
}

// GRPC returns the options that put a server's calls through the gate.
func (g *Gate) GRPC() []grpc.ServerOption {
	call := func(serve func() error) (err error) {
		if refusal := g.Call(func() { err = serve() }); refusal != nil {
			return status.Error(codes.ResourceExhausted, refusal.Error())
		}
		return err
	}
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(MaxRequest), grpc.MaxHeaderListSize(MaxRequest),
		grpc.UnaryInterceptor(func(
			ctx context.Context, request any, _ *grpc.UnaryServerInfo, serve grpc.UnaryHandler,
		) (response any, _ error) {
			err := call(func() (err error) {
				response, err = serve(ctx, request)
				return err
			})
			return response, err
		}),
		grpc.StreamInterceptor(func(
			service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, serve grpc.StreamHandler,
		) error {
			return call(func() error { return serve(service, stream) })
		}),
	}
}
