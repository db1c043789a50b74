package agent

import (
	"govm/runtime/jvmti"
	"govm/runtime/jvmti/classes"
	"govm/runtime/jvmti/rawmonitor"
)

// families lists the families of functions and events.
func (l *Loader) families() []func(*jvmti.Table) {
	return []func(*jvmti.Table){
		l.registerPhases,
		l.options.Host.Register,
		classes.Register,
		rawmonitor.Register,
	}
}
