package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"govm/attach/server"
	pb "govm/proto/govmv1"
	"govm/runtime/tracer"
)

func (s *Service) TraceMethod(ctx context.Context, request *pb.TraceRequest, send func(*pb.Trace) error) error {
	<-s.booted
	trace, err := tracer.Start(s.vm, request.ClassName, request.Method, int(request.Slowest))
	if err != nil {
		return fmt.Errorf("%w: %w", server.ErrNoMethod, err)
	}
	// The trace ends in time even while a send waits for a client that has stopped reading.
	ctx, cancel := context.WithTimeout(ctx, time.Duration(request.DurationNs))
	defer cancel()
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		trace.Stop()
		close(stopped)
	})
	for {
		if err := send(traceMessage(trace.Summary())); err != nil {
			return err
		}
		select {
		case <-stopped:
			return send(traceMessage(trace.Summary()))
		case <-time.After(time.Second):
		}
	}
}

func traceMessage(s tracer.Summary) *pb.Trace {
	trace := &pb.Trace{
		Source: "govmd's tracer", Methods: s.Methods, Notes: s.Notes, ElapsedNs: int64(s.Elapsed),
		Calls: s.Calls, TotalNs: int64(s.Total), MinNs: int64(s.Least), MaxNs: int64(s.Most),
	}
	for power, calls := range s.Buckets {
		if calls > 0 {
			trace.Buckets = append(trace.Buckets, &pb.Trace_Bucket{BelowNs: 1 << power, Calls: calls})
		}
	}
	for name, calls := range s.Thrown {
		trace.Thrown = append(trace.Thrown, &pb.Trace_Thrown{ClassName: name, Calls: calls})
	}
	slices.SortFunc(trace.Thrown, func(a, b *pb.Trace_Thrown) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.ClassName, b.ClassName))
	})
	for _, call := range s.Slowest {
		trace.Slowest = append(trace.Slowest, callMessage(call))
	}
	return trace
}

func callMessage(call tracer.Call) *pb.Trace_Call {
	message := &pb.Trace_Call{
		TimeNs: int64(call.Began), DurationNs: int64(call.Duration), Thread: call.Thread, Method: call.Method,
		Arguments: call.Arguments, Result: call.Result, Thrown: call.Thrown,
	}
	for _, c := range call.Callees {
		callee := &pb.Trace_Callee{Method: c.Method, Calls: c.Calls, TotalNs: int64(c.Total)}
		message.Callees = append(message.Callees, callee)
	}
	return message
}
