package jvmti

// Each environment may keep one pointer for each thread.

func registerStorage(t *Table) {
	t.Add(
		Function{Index: 102, Name: "GetThreadLocalStorage", Phases: Start | Live, Run: getThreadStorage},
		Function{Index: 103, Name: "SetThreadLocalStorage", Phases: Start | Live, Run: setThreadStorage},
	)
}

func (c *Call) storageKey() ThreadKey {
	if c.Pointer(1) == 0 {
		return KeyOf(c.Thread.Current)
	}
	return KeyOf(c.LiveThread(1).Ref())
}

func getThreadStorage(c *Call) {
	stored, _ := c.Env.threadStorage.Load(c.storageKey())
	*Out[uintptr](c, 2), _ = stored.(uintptr)
}

func setThreadStorage(c *Call) { c.Env.threadStorage.Store(c.storageKey(), c.Pointer(2)) }
