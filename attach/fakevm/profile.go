package fakevm

import (
	"context"
	"time"

	pb "govm/proto/govmv1"
)

// Profile answers at once, with 60% of the weight in an inlined method, 30% in its caller and 10% in a native.
func (v *VM) Profile(_ context.Context, request *pb.ProfileRequest, send func(*pb.ProfileBatch) error) error {
	const weight = 10_000_000
	first := &pb.ProfileBatch{
		StartTimeNs: time.Now().UnixNano(), Interval: weight, Source: "the fake sampler",
		Threads: []*pb.ProfileThread{{Id: 1, Name: "left", JavaId: 2}, {Id: 2, Name: "right", JavaId: 3}},
		Frames: []*pb.ProfileFrame{
			{Id: 1, Kind: pb.ProfileFrame_JAVA, ClassName: "demo.Fake", Method: "run", File: "Fake.java", Line: 7},
			{Id: 2, Kind: pb.ProfileFrame_INLINED, ClassName: "demo.Fake", Method: "leaf", File: "Fake.java", Line: 9},
			{Id: 3, Kind: pb.ProfileFrame_NATIVE, ClassName: "demo.Fake", Method: "call"},
		},
	}
	if err := send(first); err != nil {
		return err
	}
	second := &pb.ProfileBatch{Stacks: []*pb.ProfileStack{
		{Id: 1, FrameIds: []uint32{2, 1}}, {Id: 2, FrameIds: []uint32{1}}, {Id: 3, FrameIds: []uint32{3, 1}},
	}}
	for i, stack := range []uint32{1, 1, 1, 1, 1, 1, 2, 2, 2, 3} {
		sample := &pb.ProfileSample{
			TimeNs: int64(i) * request.DurationNs / 10, ThreadId: 1, StackId: stack, Weight: weight,
		}
		switch request.Event {
		case pb.ProfileEvent_PROFILE_EVENT_ALLOC, pb.ProfileEvent_PROFILE_EVENT_LIVE:
			sample.ClassName = "[B"
		case pb.ProfileEvent_PROFILE_EVENT_LOCK:
			sample.ClassName, sample.OwnerThreadId = "demo.Fork", 2
		}
		second.Samples = append(second.Samples, sample)
	}
	return send(second)
}

// TraceMethod answers at once, with three calls of which one threw.
func (v *VM) TraceMethod(_ context.Context, request *pb.TraceRequest, send func(*pb.Trace) error) error {
	method := request.ClassName + "." + request.Method + "(int, java.lang.String)"
	slowest := []*pb.Trace_Call{
		{
			TimeNs: 1000, DurationNs: 3_000_000, Thread: "left", Method: method, Arguments: []string{"7", `"seven"`},
			Result: "true", Callees: []*pb.Trace_Callee{{Method: "demo.Fake.leaf", Calls: 2, TotalNs: 2_500_000}},
		},
		{
			TimeNs: 4_000_000, DurationNs: 1000, Thread: "right", Method: method, Arguments: []string{"0", "null"},
			Thrown: "java.lang.IllegalStateException: no fork",
		},
	}
	return send(&pb.Trace{
		Source: "the fake tracer", Methods: []string{method}, ElapsedNs: request.DurationNs,
		Calls: 3, TotalNs: 3_001_600, MinNs: 600, MaxNs: 3_000_000,
		Buckets: []*pb.Trace_Bucket{{BelowNs: 1 << 10, Calls: 2}, {BelowNs: 1 << 22, Calls: 1}},
		Thrown:  []*pb.Trace_Thrown{{ClassName: "java.lang.IllegalStateException", Calls: 1}},
		Slowest: slowest[:min(int(request.Slowest), len(slowest))],
	})
}
