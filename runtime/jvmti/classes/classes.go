// Package classes has JVMTI's functions and events for classes, their members, modules and loaders, and for changing
// classes. Its functions may reach a safepoint.
package classes

import "govm/runtime/jvmti"

// Register adds the family.
func Register(t *jvmti.Table) {
	registerClasses(t)
	registerLists(t)
	registerFields(t)
	registerMethods(t)
	registerEvents(t)
	registerRedefinition(t)
	registerModules(t)
	registerSearch(t)
	registerPrefixes(t)
}

// query returns the row of a function that only reads, which an agent may call from the start phase on.
func query(index int, name string, needs jvmti.Capabilities, run func(*jvmti.Call)) jvmti.Function {
	return jvmti.Function{Index: index, Name: name, Needs: needs, Phases: jvmti.Start | jvmti.Live, Run: run}
}

// setUp returns the row of a function that an agent may call when it is loaded, at the start or later.
func setUp(index int, name string, run func(*jvmti.Call)) jvmti.Function {
	return jvmti.Function{Index: index, Name: name, Phases: jvmti.OnLoad | jvmti.Live, Run: run}
}
