// Package profile turns the VM's samples and waits into the API's profiles.
//
// Subscribers only add to a batch in memory, which another goroutine sends. So no Java thread waits for a client.
package profile

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"govm/internal/topic"
	pb "govm/proto/govmv1"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/sampler"
	"govm/runtime/thread"
)

// The default intervals.
const (
	cpuInterval        = 10 * time.Millisecond
	wallInterval       = 20 * time.Millisecond
	allocationInterval = 512 << 10
)

// The first samples are sent soon, and later ones in larger batches.
const firstBatchAfter, longestBatch = time.Millisecond, 200 * time.Millisecond

// Take is server.VM's Profile, for a VM that has booted.
func Take(ctx context.Context, vm *env.VM, request *pb.ProfileRequest, send func(*pb.ProfileBatch) error) error {
	first := &pb.ProfileBatch{StartTimeNs: time.Now().UnixNano(), Source: "govmd's sampler"}
	s := &session{vm: vm, batches: newBatches()}
	defer s.live.drop()
	stop, err := s.start(request, first)
	if err != nil {
		return err
	}
	// A client that does not read must not keep the sampling on.
	stop = sync.OnceFunc(stop)
	defer stop()
	sampling, cancel := context.WithTimeout(ctx, time.Duration(request.DurationNs))
	defer cancel()
	context.AfterFunc(sampling, stop)

	if err := send(first); err != nil {
		return err
	}
	for wait := firstBatchAfter; sampling.Err() == nil; wait = min(wait+wait/4, longestBatch) {
		select {
		case <-sampling.Done():
		case <-time.After(wait):
		}
		if err := s.batches.flush(send); err != nil {
			return err
		}
	}
	stop()
	if err := ctx.Err(); err != nil {
		return err
	}
	if request.Event == pb.ProfileEvent_PROFILE_EVENT_LIVE {
		s.live.report(s.batches)
	}
	return s.batches.flush(send)
}

// session is one client's profile.
type session struct {
	vm       *env.VM
	interval int64
	batches  *batches
	live     liveSamples
}

// start begins to sample, and says in the first batch how.
func (s *session) start(request *pb.ProfileRequest, first *pb.ProfileBatch) (stop func(), err error) {
	defer func() { first.Interval = s.interval }()
	events := s.vm.Events
	timeOr := func(usual time.Duration) int64 {
		return max(cmp.Or(request.Interval, int64(usual)), int64(sampler.ShortestTime))
	}
	switch request.Event {
	case pb.ProfileEvent_PROFILE_EVENT_WALL:
		s.interval = timeOr(wallInterval)
		return s.sampleTime(sampler.Wall, &events.WallSampled)
	case pb.ProfileEvent_PROFILE_EVENT_ALLOC, pb.ProfileEvent_PROFILE_EVENT_LIVE:
		s.interval = cmp.Or(request.Interval, allocationInterval)
		onlyLive := request.Event == pb.ProfileEvent_PROFILE_EVENT_LIVE
		cancel := events.AllocationSampled.Subscribe(func(a event.Allocation) { s.allocated(a, onlyLive) })
		return s.sample(sampler.Allocation, cancel)
	case pb.ProfileEvent_PROFILE_EVENT_LOCK:
		s.interval = request.Interval
		first.Notes = []string{"Only waits that began and ended during the profile are counted."}
		monitors, parks := events.MonitorEntered.Subscribe(s.waited), events.Parked.Subscribe(s.parked)
		return func() {
			monitors()
			parks()
		}, nil
	default:
		s.interval = timeOr(cpuInterval)
		return s.sampleTime(sampler.CPU, &events.CPUSampled)
	}
}

// sample starts the sampler for a subscription, which ends with it.
func (s *session) sample(kind sampler.Kind, cancel func()) (stop func(), err error) {
	stopSampler, err := sampler.Start(s.vm, kind, s.interval)
	if err != nil {
		cancel()
		return nil, err
	}
	return func() {
		stopSampler()
		cancel()
	}, nil
}

func (s *session) sampleTime(kind sampler.Kind, samples *topic.Topic[event.Sample]) (stop func(), err error) {
	s.batches.countLost(sampler.Lost)
	return s.sample(kind, samples.Subscribe(func(e event.Sample) {
		if weight := e.Thin(time.Duration(s.interval)); weight > 0 {
			s.batches.add(sample{time: e.Time, weight: int64(weight), thread: e.Thread, stack: e.Stack})
		}
	}))
}

// usualDepth is room for most stacks.
const usualDepth = 128

var frameBuffers = sync.Pool{New: func() any { return new([usualDepth]event.Frame) }}

// here completes a sample with the calling thread and its stack, for use.
func here(base *thread.Thread, partial sample, use func(sample)) {
	t := env.ThreadOf(&base.Mutator)
	buffer, _ := frameBuffers.Get().(*[usualDepth]event.Frame)
	defer frameBuffers.Put(buffer)
	partial.thread, partial.stack = env.CurrentIdentity(t), sampler.StackOf(t, buffer[:])
	use(partial)
}

func (s *session) allocated(a event.Allocation, onlyLive bool) {
	weight := a.Thin(s.interval)
	if weight == 0 {
		return
	}
	use := s.batches.add
	if onlyLive {
		use = func(whole sample) { s.live.add(s.batches, whole, a.Object) }
	}
	here(a.Thread, sample{time: thread.Now(), weight: weight, class: a.Class}, use)
}

func (s *session) waited(w event.Wait) {
	if length := thread.Now() - w.Since; length >= s.interval && w.Since >= s.batches.start {
		here(w.Thread, sample{time: w.Since, weight: length, class: class.Of(w.Object), owner: w.Owner}, s.batches.add)
	}
}

// parked leaves out the parks for conditions, queues and futures, in which a thread waits for work and not for a lock.
func (s *session) parked(w event.Wait) {
	if w.Object == 0 {
		return
	}
	name := class.Of(w.Object).Name
	isLock := strings.HasPrefix(name, "java/util/concurrent/locks/") && !strings.HasSuffix(name, "$ConditionObject")
	if isLock || w.Owner != nil || strings.HasPrefix(name, "java/util/concurrent/Semaphore$") {
		s.waited(w)
	}
}
