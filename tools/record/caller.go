package record

import (
	"context"
	"io"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/jfr"
	"govm/tools/profile"
)

// AwaitCollectionCaller has a local HotSpot record who calls System.gc(), which it can from release 17 on. The result
// is as that of CollectionCaller.
func AwaitCollectionCaller(ctx context.Context, jvm connect.JVM, length time.Duration) (dump *pb.ThreadDump, _ error) {
	err := attach.Record(ctx, jvm.Target, jvm.Process, jvm.Patience, attach.Recording{
		Settings: attach.Settings{"jdk.SystemGC": {"stackTrace": "true", "threshold": "0 ns"}}, Length: length,
		Read: func(file io.Reader, _ attach.Span) error {
			dump = CollectionCaller(file)
			return nil
		},
	})
	return dump, err
}

// CollectionCaller returns a recording's last call of System.gc() as a dump of one thread, or nil.
func CollectionCaller(recording io.Reader) (dump *pb.ThreadDump) {
	p := profile.New(profile.CPU, "")
	subscribe := func(chunk *jfr.Chunk) {
		known := newConstants(p)
		known.begin(chunk)
		chunk.On("jdk.SystemGC", func(event jfr.Value) {
			thread := &pb.Thread{Id: 1, Name: ThreadName(event.Get("eventThread")), State: pb.Thread_RUNNABLE}
			stack := known.stack(event.Get("stackTrace"))
			for _, id := range p.Stacks[stack] {
				frame := &pb.Frame{File: "Unknown Source", Line: p.Frames[id].Line}
				frame.ClassName, frame.Method = p.Frames[id].Split()
				thread.Frames = append(thread.Frames, frame)
			}
			dump = &pb.ThreadDump{Vm: "one thread of a VM (Flight Recorder)", Threads: []*pb.Thread{thread}}
		})
	}
	_, _ = jfr.Read(recording, subscribe) // nil says enough
	return dump
}
