// Package agent loads agents, at start and into a running VM, and leads them through the VM's phases.
package agent

import "govm/runtime/jvmti"

// Families lists the families of functions and events.
func Families() []func(*jvmti.Table) {
	return []func(*jvmti.Table){}
}
