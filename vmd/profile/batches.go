package profile

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "govm/proto/govmv1"
	"govm/runtime/class"
	"govm/runtime/event"
	"govm/runtime/thread"
)

const (
	// mostWaiting is how many samples may wait for a slow client.
	mostWaiting = 1 << 17
	// mostRemembered bounds the tables of a long profile. What they forget is defined again, with a new id.
	mostRemembered = 1 << 17
	// batchSize keeps a message well below gRPC's limit.
	batchSize = 1 << 20
)

// sample is a sample of any event.
type sample struct {
	time, weight int64
	thread       event.Identity
	stack        event.Stack
	class        *class.Class
	owner        *event.Identity
}

// ids numbers things from 1.
type ids[Key comparable] struct {
	known map[Key]uint32
	last  uint32
}

func (table *ids[Key]) of(key Key) (id uint32, isNew bool) {
	if id, found := table.known[key]; found {
		return id, false
	}
	if table.known == nil || len(table.known) == mostRemembered {
		table.known = make(map[Key]uint32)
	}
	table.last++
	table.known[key] = table.last
	return table.last, true
}

// batches holds what is yet to be sent.
type batches struct {
	// start is by thread.Now.
	start int64

	mu      sync.Mutex
	waiting []*pb.ProfileBatch
	// size is about that of the last batch in bytes, and samples counts those in all.
	size, samples int
	lost          uint64
	// lostBySampler returns how many more samples the sampler has lost, if the event is one that it can lose.
	lostBySampler func() uint64
	frames        ids[event.Frame]
	stacks        ids[string]
	threads       ids[event.Identity]
	frameIDs      []uint32
	key           []byte
}

func newBatches() *batches { return &batches{start: thread.Now()} }

// countLost adds what a counter gains from now on to the samples lost.
func (b *batches) countLost(counter func() uint64) {
	last := counter()
	b.lostBySampler = func() uint64 {
		gained := counter() - last
		last += gained
		return gained
	}
}

// room returns the batch to add so many bytes to.
func (b *batches) room(size int) *pb.ProfileBatch {
	if len(b.waiting) == 0 || b.size > batchSize {
		b.waiting, b.size = append(b.waiting, &pb.ProfileBatch{}), 0
	}
	b.size += size
	return b.waiting[len(b.waiting)-1]
}

func (b *batches) add(s sample) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.samples >= mostWaiting {
		b.lost++
		return
	}
	b.queue(b.convert(s))
}

func (b *batches) queue(s *pb.ProfileSample) {
	const numbers = 40
	batch := b.room(numbers + len(s.ClassName))
	batch.Samples = append(batch.Samples, s)
	b.samples++
}

// define sends what a sample refers to, and returns the sample for later.
func (b *batches) define(s sample) *pb.ProfileSample {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.convert(s)
}

// addDefined adds samples from define, and a note about them.
func (b *batches) addDefined(samples []*pb.ProfileSample, note string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range samples {
		b.queue(s)
	}
	batch := b.room(len(note))
	batch.Notes = append(batch.Notes, note)
}

func (b *batches) countOneLost() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lost++
}

func (b *batches) convert(s sample) *pb.ProfileSample {
	converted := &pb.ProfileSample{
		TimeNs: max(0, s.time-b.start), Weight: s.weight, ThreadId: b.threadID(s.thread), StackId: b.stackID(s.stack),
	}
	if s.class != nil {
		converted.ClassName = valid(s.class.String())
	}
	if s.owner != nil {
		converted.OwnerThreadId = b.threadID(*s.owner)
	}
	return converted
}

// valid makes a name fit for a message. Java's may hold half of a surrogate pair.
func valid(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func (b *batches) threadID(t event.Identity) uint32 {
	t.SystemID = 0 // the VM's own threads count by their work
	id, isNew := b.threads.of(t)
	if isNew {
		defined := &pb.ProfileThread{Id: id, Name: valid(t.Name), JavaId: t.JavaID}
		batch := b.room(proto.Size(defined))
		batch.Threads = append(batch.Threads, defined)
	}
	return id
}

func (b *batches) stackID(s event.Stack) uint32 {
	if len(s.Frames) == 0 {
		return 0
	}
	b.frameIDs, b.key = b.frameIDs[:0], b.key[:0]
	for _, f := range s.Frames {
		id := b.frameID(f)
		b.frameIDs, b.key = append(b.frameIDs, id), binary.AppendUvarint(b.key, uint64(id))
	}
	if s.Truncated {
		b.key = append(b.key, 0)
	}
	id, isNew := b.stacks.of(string(b.key))
	if isNew {
		const numbers = 16
		batch := b.room(numbers + len(b.key))
		defined := &pb.ProfileStack{Id: id, FrameIds: slices.Clone(b.frameIDs), Truncated: s.Truncated}
		batch.Stacks = append(batch.Stacks, defined)
	}
	return id
}

var frameKinds = [...]pb.ProfileFrame_Kind{
	event.InterpretedFrame: pb.ProfileFrame_JAVA,
	event.CompiledFrame:    pb.ProfileFrame_JAVA,
	event.InlinedFrame:     pb.ProfileFrame_INLINED,
	event.NativeFrame:      pb.ProfileFrame_NATIVE,
	event.CFrame:           pb.ProfileFrame_C,
	event.VMFrame:          pb.ProfileFrame_VM,
}

func (b *batches) frameID(f event.Frame) uint32 {
	id, isNew := b.frames.of(f)
	if !isNew {
		return id
	}
	defined := &pb.ProfileFrame{Id: id, Kind: frameKinds[f.Kind], Method: valid(f.Symbol), File: valid(f.Library)}
	if m := f.Method; m != nil {
		_, line := f.Position()
		defined.ClassName, defined.Method = valid(m.Class.String()), valid(m.Name)
		defined.File, defined.Line = valid(m.Class.File.SourceFile()), int32(max(0, line))
	}
	batch := b.room(proto.Size(defined))
	batch.Frames = append(batch.Frames, defined)
	return id
}

func (b *batches) take() []*pb.ProfileBatch {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lostBySampler != nil {
		b.lost += b.lostBySampler()
	}
	if b.lost > 0 {
		b.room(0).Lost = b.lost
	}
	taken := b.waiting
	b.waiting = nil
	b.samples, b.lost = 0, 0
	return taken
}

func (b *batches) flush(send func(*pb.ProfileBatch) error) error {
	for _, batch := range b.take() {
		if err := send(batch); err != nil {
			return err
		}
	}
	return nil
}
