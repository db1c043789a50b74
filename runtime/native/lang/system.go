package lang

import (
	"time"

	"govm/gc"
	"govm/runtime/thread"
	"govm/runtime/vm"
)

func system(m vm.Methods) {
	m.Empty("registerNatives()V")
	m.Add("setIn0(Ljava/io/InputStream;)V", setStream("in"))
	m.Add("setOut0(Ljava/io/PrintStream;)V", setStream("out"))
	m.Add("setErr0(Ljava/io/PrintStream;)V", setStream("err"))
	m.Add("currentTimeMillis()J", func(*vm.Thread, vm.Args) vm.Value { return vm.Long(time.Now().UnixMilli()) })
	m.Add("nanoTime()J", func(*vm.Thread, vm.Args) vm.Value { return vm.Long(thread.Now()) })
	m.Add("arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V", arrayCopy)
	identityHash(m, "identityHashCode(Ljava/lang/Object;)I")
	m.Add("mapLibraryName(Ljava/lang/String;)Ljava/lang/String;", func(t *vm.Thread, a vm.Args) vm.Value {
		return t.NewString("lib" + t.String(t.NonNull(a.Ref(0))) + ".so").Value()
	})
}

func setStream(name string) vm.Native {
	return func(t *vm.Thread, a vm.Args) vm.Value {
		field := t.Static("java/lang/System", name)
		t.SetField(field, 0, a.Value(0))
		return vm.Void
	}
}

func runtimeNatives(m vm.Methods) {
	size := func(method string, of func(heap gc.Space) uintptr) {
		m.Add(method, func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Long(of(t.VM.Collector.Usage().Heap)) })
	}
	size("freeMemory()J", func(heap gc.Space) uintptr { return heap.Capacity - heap.Used })
	size("totalMemory()J", func(heap gc.Space) uintptr { return heap.Capacity })
	size("maxMemory()J", func(heap gc.Space) uintptr { return heap.MaxCapacity })
	m.Add("availableProcessors()I", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Int(t.VM.Processors()) })
	m.Add("gc()V", func(t *vm.Thread, _ vm.Args) vm.Value {
		if !t.VM.DisableExplicitGC {
			t.VM.Collector.Collect(&t.Mutator, gc.SystemGC)
		}
		return vm.Void
	})
}

func shutdown(m vm.Methods) {
	m.Empty("beforeHalt()V")
	m.Add("halt0(I)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.Halt(int(a.Int(0)))
		return vm.Void
	})
}
