package jstatd

import (
	"context"

	"govm/attach"
	"govm/attach/server"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
)

// Profile tells no more than thread dumps do, so it takes no right.
func (d *diagnostics) Profile(request *pb.ProfileRequest, stream rpc.Diagnostics_ProfileServer) error {
	if err := server.CheckProfile(request); err != nil {
		return err
	}
	_, err := ask(stream.Context(), d, reading, "", func(vm attach.Target, ctx context.Context) (struct{}, error) {
		return struct{}{}, vm.Profile(ctx, request, stream.Send)
	})
	return server.WatchStatus(err)
}

// TraceMethod shows the program's values, as a heap dump does.
func (d *diagnostics) TraceMethod(request *pb.TraceRequest, stream rpc.Diagnostics_TraceMethodServer) error {
	if err := server.CheckTrace(request); err != nil {
		return err
	}
	_, err := ask(stream.Context(), d, dumps, "traces", func(vm attach.Target, ctx context.Context) (struct{}, error) {
		return struct{}{}, vm.TraceMethod(ctx, request, stream.Send)
	})
	return server.WatchStatus(err)
}
