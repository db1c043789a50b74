package lang

import (
	"syscall"

	"govm/gc"
	"govm/runtime/env"
	"govm/runtime/thread"
)

func system(m env.Methods) {
	m.Empty("registerNatives()V")
	m.Add("setIn0(Ljava/io/InputStream;)V", setStream("in"))
	m.Add("setOut0(Ljava/io/PrintStream;)V", setStream("out"))
	m.Add("setErr0(Ljava/io/PrintStream;)V", setStream("err"))
	m.Add("currentTimeMillis()J", currentMillis)
	m.Add("nanoTime()J", func(*env.Thread, env.Args) env.Value { return env.Long(thread.Now()) })
	m.Add("arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", arrayCopy)
	identityHash(m, "identityHashCode(Ljava/lang/Object;)I")
	m.Add("mapLibraryName(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		return t.NewString("lib" + t.String(t.NonNull(a.Ref(0))) + ".so").Value()
	})
}

func setStream(name string) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		field := t.Static("java/lang/System", name)
		t.SetField(field, 0, a.Value(0))
		return env.Void
	}
}

func runtimeNatives(m env.Methods) {
	size := func(method string, of func(heap gc.Space) uintptr) {
		m.Add(method, func(t *env.Thread, _ env.Args) env.Value { return env.Long(of(t.VM.Collector.Usage().Heap)) })
	}
	size("freeMemory()J", func(heap gc.Space) uintptr { return heap.Capacity - heap.Used })
	size("totalMemory()J", func(heap gc.Space) uintptr { return heap.Capacity })
	size("maxMemory()J", func(heap gc.Space) uintptr { return heap.MaxCapacity })
	m.Add("availableProcessors()I", func(t *env.Thread, _ env.Args) env.Value { return env.Int(t.VM.Processors()) })
	m.Add("gc()V", func(t *env.Thread, _ env.Args) env.Value {
		if !t.VM.DisableExplicitGC && t.Criticals == 0 {
			t.VM.Events.CollectionRequested.Publish(t.Base())
			t.VM.Collector.Collect(&t.Mutator, gc.SystemGC)
		}
		return env.Void
	})
}

func shutdown(m env.Methods) {
	m.Empty("beforeHalt()V")
	m.Add("halt0(I)V", func(t *env.Thread, a env.Args) env.Value {
		t.Shutdown(int(a.Int(0)))
		return env.Void
	})
}

// currentMillis reads one clock, where time.Now would read two.
func currentMillis(*env.Thread, env.Args) env.Value {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // it fails only for a bad address
	return env.Long(now.Sec*1000 + now.Usec/1000)
}
