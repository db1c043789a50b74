package threads

import (
	"context"
	"errors"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
)

// Series is the dumps of one VM, oldest first, with what each thread used between them.
type Series struct{ steps []step }

// Dumps has the oldest first.
func (s *Series) Dumps() (dumps []*pb.ThreadDump) {
	for _, step := range s.steps {
		dumps = append(dumps, step.dump)
	}
	return dumps
}

// Findings names what is stuck or hot.
func (s *Series) Findings() []finding.Finding {
	if len(s.steps) < 2 {
		return nil
	}
	return rank(0, s.steps[1:], 0).Findings
}

// Watcher adds the dumps of a running VM to a series.
type Watcher struct {
	Series
	sampler *sampler
}

// NewWatcher takes no dump yet.
func NewWatcher(jvm connect.JVM) *Watcher { return &Watcher{sampler: newSampler(jvm)} }

// Look takes a dump. Only the last one asks for the owners of locks, and only if they are needed.
func (w *Watcher) Look(ctx context.Context, isLast bool) error {
	needsOwners := isLast && len(w.steps) > 0 && lacksOwners(w.steps[len(w.steps)-1].dump)
	next, err := w.sampler.next(ctx, attach.ThreadOptions{Extended: true, Synchronizers: needsOwners})
	if err != nil && !errors.Is(err, errNoCPUTimes) {
		return err
	}
	w.steps = append(w.steps, next)
	return nil
}
