package profile

import (
	"slices"
	"sync"

	"govm/gc/heap"
	pb "govm/proto/govmv1"
	"govm/runtime/sampler"
)

// mostLive bounds the objects that a profile follows.
const mostLive = 1 << 18

// liveSamples are the samples whose objects may still be alive.
type liveSamples struct {
	mu      sync.Mutex
	samples []liveSample
	// sinceSweep counts the samples added since the dead ones were last taken out.
	sinceSweep int
	// anyCollected is set once an object was found dead, and done when no more are to be followed.
	anyCollected, done bool
}

type liveSample struct {
	sample *pb.ProfileSample
	object *sampler.Follower
}

func (l *liveSamples) add(to *batches, s sample, object heap.Ref) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sinceSweep++
	if l.sinceSweep > len(l.samples)/2 {
		l.sweep()
	}
	switch {
	case l.done:
	case len(l.samples) == mostLive:
		to.countOneLost()
	default:
		l.samples = append(l.samples, liveSample{to.define(s), sampler.Follow(object)})
	}
}

func (l *liveSamples) sweep() {
	before := len(l.samples)
	l.samples = slices.DeleteFunc(l.samples, func(s liveSample) bool { return s.object.Fate() == sampler.Collected })
	l.anyCollected, l.sinceSweep = l.anyCollected || len(l.samples) < before, 0
}

// report leaves out the objects that no collection has seen, most of which are garbage, unless that would be all.
func (l *liveSamples) report(to *batches) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep()
	var survived, untested []*pb.ProfileSample
	for _, s := range l.samples {
		switch s.object.Fate() {
		case sampler.Survived:
			survived = append(survived, s.sample)
		case sampler.Untested:
			untested = append(untested, s.sample)
		default:
		}
	}
	if len(survived) == 0 && !l.anyCollected {
		to.addDefined(untested, "No collection has seen the sampled objects, so they may be garbage.")
		return
	}
	to.addDefined(survived, "These objects were allocated during the profile, and have survived a collection. "+
		"Those allocated after the last collection are left out.")
}

func (l *liveSamples) drop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.samples {
		s.object.Drop()
	}
	l.samples, l.done = nil, true
}
