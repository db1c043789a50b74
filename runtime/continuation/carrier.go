package continuation

import (
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/thread"
)

// carrier is what a thread keeps once it has run a continuation.
type carrier struct {
	t      *env.Thread
	survey stackSurvey
}

// ThawAt implements stack.Thawer.
func (c *carrier) ThawAt(barrier thread.Frame) (fp thread.Frame, pc heap.Meta) {
	return thawAt(c.t, barrier)
}

// surveyOf returns the thread's one survey.
func surveyOf(t *env.Thread) *stackSurvey {
	c, ok := t.Thawer.(*carrier)
	if !ok {
		c = &carrier{t: t}
		t.Thawer = c
	}
	return &c.survey
}
