package jvmti

import "govm/runtime/env"

// Each environment may keep one pointer for each thread.

func registerStorage(t *Table) {
	t.Add(
		Function{Index: 102, Name: "GetThreadLocalStorage", Phases: Start | Live, Run: getThreadStorage},
		Function{Index: 103, Name: "SetThreadLocalStorage", Phases: Start | Live, Run: setThreadStorage},
	)
}

// storageThread takes the caller for alive even while it starts or ends.
func (c *Call) storageThread() env.Handle {
	if c.Pointer(1) == 0 {
		return c.Thread.Handle(c.Thread.Current)
	}
	return c.LiveThread(1)
}

func getThreadStorage(c *Call) {
	stored, _ := c.Env.threadStorage.Load(KeyOf(c.storageThread().Ref()))
	*Out[uintptr](c, 2), _ = stored.(uintptr)
}

func setThreadStorage(c *Call) {
	c.Env.threadStorage.Store(c.keyToKeep(c.storageThread()), c.Pointer(2))
}
