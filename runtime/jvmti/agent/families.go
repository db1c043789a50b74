package agent

import (
	"govm/runtime/jvmti"
	"govm/runtime/jvmti/classes"
	"govm/runtime/jvmti/debugger"
	"govm/runtime/jvmti/heapwalk"
	"govm/runtime/jvmti/profiler"
	"govm/runtime/jvmti/rawmonitor"
	"govm/runtime/jvmti/tags"
	"govm/runtime/jvmti/threads"
)

// families lists the families of functions and events.
func (l *Loader) families() []func(*jvmti.Table) {
	return []func(*jvmti.Table){
		tags.Register,
		l.registerPhases,
		l.options.Host.Register,
		classes.Register,
		rawmonitor.Register,
		threads.Register,
		debugger.Register,
		heapwalk.Register,
		profiler.Register,
	}
}
