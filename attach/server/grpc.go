package server

import (
	"context"
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"

	"govm/attach/admit"
	"govm/proto/govmv1/rpc"
)

// NewGRPC returns a server with reflection, whose calls pass the gate, and which repairs the strings of its answers.
func NewGRPC(gate *admit.Gate, options ...grpc.ServerOption) *grpc.Server {
	codec := grpc.ForceServerCodecV2(repairingCodec{encoding.GetCodecV2(protocodec.Name)})
	server := grpc.NewServer(append(slices.Concat(gate.GRPC(), options), codec)...)
	registerReflection(server)
	return server
}

// grpcDoor builds the gRPC server when the first client comes, and is the listener that feeds it.
type grpcDoor struct {
	service *service
	once    sync.Once
	server  *grpc.Server
	conns   chan net.Conn
	closed  context.Context
	close   context.CancelFunc
}

func (d *grpcDoor) serve(conn net.Conn) {
	d.once.Do(func() {
		d.conns = make(chan net.Conn)
		d.closed, d.close = context.WithCancel(context.Background())
		d.server = NewGRPC(d.service.gate, grpc.WriteBufferSize(256<<10))
		rpc.RegisterDiagnosticsServer(d.server, &diagnostics{service: d.service})
		go d.server.Serve(d) //nolint:errcheck // it fails only when the door closes
	})
	if d.server != nil {
		select {
		case d.conns <- conn:
			return
		case <-d.closed.Done():
		}
	}
	_ = conn.Close()
}

func (d *grpcDoor) stop() {
	d.once.Do(func() {})
	if d.server != nil {
		go d.server.Stop() // it would wait for a client that never finishes its greeting
	}
}

func (d *grpcDoor) Accept() (net.Conn, error) {
	select {
	case conn := <-d.conns:
		return conn, nil
	case <-d.closed.Done():
		return nil, net.ErrClosed
	}
}

func (d *grpcDoor) Close() error {
	d.close()
	return nil
}

func (d *grpcDoor) Addr() net.Addr { return &net.UnixAddr{Net: "unix"} }
