package vmd

import (
	"govm/runtime/env"
	"govm/runtime/thread"
)

// noteCollectionRequest keeps the caller of System.gc() in the counters: no thread dump comes in time to show it.
func (d *daemon) noteCollectionRequest(caller *thread.Thread) {
	const deepest = 8
	t := env.ThreadOf(&caller.Mutator)
	var methods []string
	for frame := range t.Frames() {
		m := frame.Location().Method()
		methods = append(methods, m.Class.String()+"."+m.Name)
		if len(methods) == deepest {
			break
		}
	}
	d.counters.SetRequester(t.Name(), methods)
}
