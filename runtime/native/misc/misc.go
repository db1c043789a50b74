// Package misc has the natives of jdk.internal: Unsafe, signals, system properties and the library's other
// questions to the VM.
package misc

import (
	"os"
	"time"
	"unsafe"

	"govm/runtime/vm"
)

// Register adds the package's natives.
func Register(table vm.Natives) {
	table["jdk/internal/misc/Unsafe"] = func(m vm.Methods) {
		unsafeAccess(m)
		unsafeMemory(m)
		unsafeRuntime(m)
	}
	table["jdk/internal/misc/ScopedMemoryAccess"] = scopedMemoryAccess
	table["jdk/internal/misc/VM"] = vmNatives
	table["jdk/internal/misc/CDS"] = sharing
	table["jdk/internal/vm/vector/VectorSupport"] = vectorSupport
	table["jdk/internal/misc/Signal"] = signalNatives
	table["jdk/internal/util/SystemProps$Raw"] = properties
	table["jdk/internal/loader/NativeLibraries"] = nativeLibraries
	table["jdk/internal/loader/NativeLibrary"] = func(m vm.Methods) { m.Add("findEntry0(JLjava/lang/String;)J", noSymbol) }
	table["jdk/internal/loader/RawNativeLibraries"] = func(m vm.Methods) {
		m.Add("load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z", vm.Constant(vm.Bool(false)))
	}
	table["jdk/internal/vm/ForeignLinkerSupport"] = func(m vm.Methods) { m.Add("isSupported0()Z", vm.Constant(vm.Bool(false))) }
	table["jdk/internal/misc/PreviewFeatures"] = func(m vm.Methods) {
		m.Add("isPreviewEnabled()Z", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Bool(t.VM.Preview) })
	}
	table["jdk/internal/platform/CgroupMetrics"] = cgroupMetrics
	table["java/util/concurrent/atomic/AtomicLong"] = func(m vm.Methods) { m.Add("VMSupportsCS8()Z", vm.Constant(vm.Bool(true))) }
	table["jdk/internal/jimage/NativeImageBuffer"] = func(m vm.Methods) { m.Add("getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", imageBuffer) }
}

func vmNatives(m vm.Methods) {
	m.Empty("initialize()V")
	for name, id := range map[string]func() int{"getuid": os.Getuid, "geteuid": os.Geteuid, "getgid": os.Getgid, "getegid": os.Getegid} {
		m.Add(name+"()J", func(*vm.Thread, vm.Args) vm.Value { return vm.Long(id()) })
	}
	m.Add("getNanoTimeAdjustment(J)J", func(_ *vm.Thread, a vm.Args) vm.Value {
		const limit = 1 << 32
		now := time.Now()
		seconds := now.Unix() - a.Long(0)
		if seconds >= limit || seconds <= -limit {
			return vm.Long(-1)
		}
		return vm.Long(seconds*int64(time.Second) + int64(now.Nanosecond()))
	})
	m.Add("getRuntimeArguments()[Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value { return t.NewStrings(t.VM.Arguments).Value() })
	m.Add("latestUserDefinedLoader0()Ljava/lang/ClassLoader;", func(t *vm.Thread, _ vm.Args) vm.Value {
		for caller := range t.Callers() {
			if l := caller.Class.Loader; !l.Privileged && !l.IsReflection {
				return vm.Ref(l.Object)
			}
		}
		return vm.Null
	})
}

// sharing says that there is no archive of classes.
func sharing(m vm.Methods) {
	for _, method := range [...]string{"isDumpingClassList0()Z", "isDumpingArchive0()Z", "isSharingEnabled0()Z"} {
		m.Add(method, vm.Constant(vm.Bool(false)))
	}
	m.Add("getCDSConfigStatus()I", vm.Constant(vm.Int(0)))
	m.Add("getRandomSeedForDumping()J", vm.Constant(vm.Long(0)))
	m.Empty("initializeFromArchive(Ljava/lang/Class;)V")
}

// vectorSupport says that no vector size is faster than another, so the Vector API runs its Java code.
func vectorSupport(m vm.Methods) {
	m.Add("registerNatives()I", vm.Constant(vm.Int(0)))
	m.Add("getCPUFeatures()Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value { return t.NewString("").Value() })
	m.Add("getMaxLaneCount(Ljava/lang/Class;)I", vm.Constant(vm.Int(-1)))
}

// NewDirectBuffer returns a ByteBuffer over memory that never moves and is never freed.
func NewDirectBuffer(t *vm.Thread, memory []byte) vm.Value {
	const buffer = "java/nio/DirectByteBuffer"
	descriptor := "(JJ)V"
	if t.Class(buffer).Method("<init>", descriptor) == nil {
		descriptor = "(JI)V"
	}
	return t.New(buffer, descriptor, vm.Long(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))), vm.Long(len(memory))).Value()
}

func imageBuffer(t *vm.Thread, a vm.Args) vm.Value {
	if t.String(a.Ref(0)) != t.VM.JavaHome+"/lib/modules" {
		return vm.Null
	}
	return NewDirectBuffer(t, t.VM.Image.Bytes())
}
