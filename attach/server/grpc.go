package server

import (
	"context"
	"net"
	"strings"
	"sync"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/reflection"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"

	"govm/proto/govmv1/rpc"
)

// NewGRPC returns a server with reflection that repairs the strings of its answers.
func NewGRPC(options ...grpc.ServerOption) *grpc.Server {
	server := grpc.NewServer(append(options, grpc.ForceServerCodecV2(repairingCodec{encoding.GetCodecV2(protocodec.Name)}))...)
	reflection.Register(server)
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
		d.server = NewGRPC()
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

// repairingCodec keeps one Java string with a lone surrogate from failing a whole answer: protobuf insists on UTF-8.
type repairingCodec struct{ encoding.CodecV2 }

func (c repairingCodec) Marshal(value any) (mem.BufferSlice, error) {
	data, err := c.CodecV2.Marshal(value)
	message, ok := value.(proto.Message)
	if err == nil || !ok {
		return data, err
	}
	if err := protorange.Range(message.ProtoReflect(), repairString); err != nil {
		return nil, err
	}
	return c.CodecV2.Marshal(value)
}

func repairString(path protopath.Values) error {
	last := path.Index(-1)
	text, ok := last.Value.Interface().(string)
	if !ok || utf8.ValidString(text) {
		return nil
	}
	repaired, parent := protoreflect.ValueOfString(strings.ToValidUTF8(text, "\ufffd")), path.Index(-2).Value
	if last.Step.Kind() == protopath.ListIndexStep {
		parent.List().Set(last.Step.ListIndex(), repaired)
	} else {
		parent.Message().Set(last.Step.FieldDescriptor(), repaired)
	}
	return nil
}
