package jstatd

import (
	"bytes"
	"context"
	"slices"
	"time"

	"govm/attach/server"
	pb "govm/proto/govmv1"
	"govm/proto/govmv1/rpc"
	"govm/tools/connect"
	"govm/tools/record"
	"govm/tools/trace"
)

// Profile tells no more than thread dumps do, so it takes no right. A client takes thread dumps itself.
func (d *diagnostics) Profile(request *pb.ProfileRequest, stream rpc.Diagnostics_ProfileServer) error {
	if err := server.CheckProfile(request); err != nil {
		return err
	}
	return d.watchVM(stream.Context(), reading, "", func(ctx context.Context, jvm connect.JVM) error {
		if !record.IsLocalHotSpot(jvm) {
			jvm.Patience.Extend(time.Duration(request.DurationNs))
			return jvm.Profile(ctx, request, stream.Send)
		}
		wanted := record.RequestOf(request)
		wanted.NoDumps = true
		p, err := record.Take(ctx, jvm, wanted)
		if err != nil {
			return err
		}
		return record.Send(p, stream.Send)
	})
}

// TraceMethod shows the program's values, as a heap dump does.
func (d *diagnostics) TraceMethod(request *pb.TraceRequest, stream rpc.Diagnostics_TraceMethodServer) error {
	if err := server.CheckTrace(request); err != nil {
		return err
	}
	return d.watchVM(stream.Context(), dumps, "traces", func(ctx context.Context, jvm connect.JVM) error {
		if !record.IsLocalHotSpot(jvm) {
			jvm.Patience.Extend(time.Duration(request.DurationNs))
			return jvm.TraceMethod(ctx, request, stream.Send)
		}
		calls, err := trace.Watch(ctx, jvm, request)
		if err != nil {
			return err
		}
		return stream.Send(calls)
	})
}

// Record may give the program's environment: a file has the events of all recordings that run meanwhile.
func (h *host) Record(request *pb.ProfileRequest, stream rpc.Host_RecordServer) error {
	if err := server.CheckProfile(request); err != nil {
		return err
	}
	return h.watchVM(stream.Context(), dumps, "recordings", func(ctx context.Context, jvm connect.JVM) error {
		var recording bytes.Buffer
		wanted := record.RequestOf(request)
		wanted.NoDumps, wanted.Recording = true, &recording
		if _, err := record.Take(ctx, jvm, wanted); err != nil {
			return err
		}
		for piece := range slices.Chunk(recording.Bytes(), 1<<20) {
			if err := stream.Send(&rpc.RecordResponse{Data: piece}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (g *gate) watchVM(
	ctx context.Context, needed right, what string, work func(context.Context, connect.JVM) error,
) error {
	return server.WatchStatus(g.visit(ctx, needed, what, work))
}
