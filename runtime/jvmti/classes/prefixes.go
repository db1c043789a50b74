package classes

import (
	"sync"

	"govm/runtime/cc"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

// prefixes has what each environment puts before the names of the native methods that it wraps.
var prefixes struct {
	sync.Mutex
	jvmti.Local[[]string]
}

func registerPrefixes(t *jvmti.Table) {
	row := func(index int, name string, run func(*jvmti.Call)) jvmti.Function {
		return jvmti.Function{
			Index: index, Name: name, Needs: jvmti.CanSetNativeMethodPrefix, Phases: jvmti.AnyPhase, Heapless: true,
			Run: run,
		}
	}
	t.Offer(jvmti.CanSetNativeMethodPrefix)
	t.Add(row(73, "SetNativeMethodPrefix", setPrefix), row(74, "SetNativeMethodPrefixes", setPrefixes))
	t.OnDispose(func(c *jvmti.Call) { replacePrefixes(c.Env, nil) })
}

func setPrefix(c *jvmti.Call) {
	var own []string
	if c.Pointer(1) != 0 {
		own = []string{c.Text(1)}
	}
	replacePrefixes(c.Env, own)
}

func setPrefixes(c *jvmti.Call) {
	var own []string
	for _, text := range jvmti.List[uintptr](c, 1, 2) {
		jvmti.Require(text != 0, jvmti.ErrNullPointer)
		own = append(own, cc.GoString(text))
	}
	replacePrefixes(c.Env, own)
}

func replacePrefixes(e *jvmti.Environment, own []string) {
	prefixes.Lock()
	defer prefixes.Unlock()
	*prefixes.Of(e) = own
	var all []string
	for _, each := range jvmti.Environments() {
		all = append(all, *prefixes.Of(each)...)
	}
	loader.SetNativePrefixes(all)
}
