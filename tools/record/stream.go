package record

import (
	"cmp"
	"context"
	"errors"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/profile"
)

// receiver builds a profile from the batches of the gRPC API.
type receiver struct {
	*profile.Profile
	frames  map[uint32]profile.FrameID
	stacks  map[uint32]profile.StackID
	threads map[uint32]profile.NameID
	lost    uint64
}

func newReceiver(event profile.Event, first *pb.ProfileBatch) *receiver {
	p := profile.New(event, cmp.Or(first.Source, "the VM's sampler"))
	p.Start, p.Interval = time.Unix(0, first.StartTimeNs), first.Interval
	return &receiver{
		Profile: p, frames: map[uint32]profile.FrameID{}, stacks: map[uint32]profile.StackID{},
		threads: map[uint32]profile.NameID{},
	}
}

// fromSampler returns what it has beside the error of a stream that breaks off.
func fromSampler(ctx context.Context, jvm connect.JVM, request Request) (*profile.Profile, error) {
	var r *receiver
	began := time.Now()
	jvm.Patience.Extend(request.Length + Allowance(jvm))
	err := jvm.Profile(ctx, request.wire(), func(batch *pb.ProfileBatch) error {
		if r == nil {
			r = newReceiver(request.Event, batch)
		}
		r.add(batch)
		return nil
	})
	jvm.Patience.Extend(0)
	if r == nil {
		return nil, cmp.Or(err, errNoAnswer)
	}
	r.Length = request.Length
	if err != nil {
		r.Length = min(r.Length, time.Since(began))
	}
	if r.lost > 0 {
		r.Note("%d samples were lost.", r.lost)
	}
	return r.Profile, err
}

var errNoAnswer = errors.New("the VM ended the profile without a word")

func (r *receiver) add(batch *pb.ProfileBatch) {
	for _, f := range batch.Frames {
		frame := profile.Frame{Method: f.Method, File: f.File, Line: f.Line, Kind: profile.Kind(f.Kind)}
		if f.ClassName != "" {
			frame.Method = profile.JavaMethod(f.ClassName, f.Method)
		}
		if frame.Kind > profile.VM { // of a later release
			frame.Kind = profile.Label
		}
		r.frames[f.Id] = r.Frame(frame)
	}
	for _, stack := range batch.Stacks {
		var frames []profile.FrameID
		for _, id := range stack.FrameIds {
			if frame, known := r.frames[id]; known {
				frames = append(frames, frame)
			}
		}
		if stack.Truncated {
			frames = append(frames, r.Label(profile.Truncated))
		}
		r.stacks[stack.Id] = r.Stack(frames...)
	}
	for _, thread := range batch.Threads {
		r.threads[thread.Id] = r.Name(thread.Name)
	}
	for _, s := range batch.Samples {
		stack, known := r.stacks[s.StackId]
		if !known {
			stack = r.Stack()
		}
		r.Add(time.Duration(s.TimeNs), profile.Context{
			Stack: stack, Thread: r.threads[s.ThreadId], Class: r.Class(s.ClassName), Owner: r.threads[s.OwnerThreadId],
		}, 1, s.Weight)
	}
	r.lost += batch.Lost
	for _, note := range batch.Notes {
		r.Note("%s", note)
	}
}

// Send streams a finished profile as the batches of the gRPC API.
func Send(p *profile.Profile, send func(*pb.ProfileBatch) error) error {
	batch := &pb.ProfileBatch{StartTimeNs: p.Start.UnixNano(), Interval: p.Interval, Source: p.Source, Notes: p.Notes}
	for id, f := range p.Frames {
		frame := &pb.ProfileFrame{
			Id: uint32(id + 1), Kind: pb.ProfileFrame_Kind(f.Kind), File: f.File, Line: f.Line,
		}
		frame.ClassName, frame.Method = f.Split()
		batch.Frames = append(batch.Frames, frame)
	}
	for id, frames := range p.Stacks {
		stack := &pb.ProfileStack{Id: uint32(id + 1)}
		for _, frame := range frames {
			stack.FrameIds = append(stack.FrameIds, uint32(frame+1))
		}
		batch.Stacks = append(batch.Stacks, stack)
	}
	isDefined := make([]bool, len(p.Names))
	thread := func(id profile.NameID) uint32 {
		if id != 0 && !isDefined[id] {
			isDefined[id] = true
			batch.Threads = append(batch.Threads, &pb.ProfileThread{Id: uint32(id), Name: p.Names[id]})
		}
		return uint32(id)
	}
	const batchSize = 10_000
	for _, s := range p.Samples {
		for weight := range s.Parts() {
			sample := &pb.ProfileSample{
				TimeNs: int64(p.Time(s)), ThreadId: thread(s.Thread), StackId: uint32(s.Stack + 1), Weight: weight,
				ClassName: p.Names[s.Class], OwnerThreadId: thread(s.Owner),
			}
			batch.Samples = append(batch.Samples, sample)
			if len(batch.Samples) < batchSize {
				continue
			}
			if err := send(batch); err != nil {
				return err
			}
			batch = &pb.ProfileBatch{}
		}
	}
	return send(batch)
}
