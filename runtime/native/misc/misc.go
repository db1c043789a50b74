// Package misc has the natives of jdk.internal: Unsafe, signals, system properties and the library's other
// questions to the VM.
package misc

import (
	"os"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/thread"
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
	table["jdk/internal/misc/Signal"] = signals
	table["jdk/internal/util/SystemProps$Raw"] = properties
	table["jdk/internal/loader/NativeLibraries"] = nativeLibraries
	table["jdk/internal/perf/Perf"] = perf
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
	m.Add("getRandomSeedForDumping()J", vm.Constant(vm.Long(0)))
	m.Empty("initializeFromArchive(Ljava/lang/Class;)V")
}

// NewDirectBuffer returns a ByteBuffer over memory that never moves and is never freed.
func NewDirectBuffer(t *vm.Thread, memory []byte) vm.Value {
	return t.New("java/nio/DirectByteBuffer", "(JI)V", vm.Long(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))), vm.Int(len(memory))).Value()
}

func imageBuffer(t *vm.Thread, a vm.Args) vm.Value {
	if t.String(a.Ref(0)) != t.VM.JavaHome+"/lib/modules" {
		return vm.Null
	}
	return NewDirectBuffer(t, t.VM.Image.Bytes())
}

// perf gives the library's counters memory of their own.
func perf(m vm.Methods) {
	counter := func(t *vm.Thread, size int) []byte {
		memory := unsafe.Slice((*byte)(unsafe.Add(nil, allocate(t, int64(size)))), size)
		clear(memory)
		return memory
	}
	m.Empty("registerNatives()V")
	m.Add("createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", func(t *vm.Thread, a vm.Args) vm.Value {
		memory := counter(t, 8)
		*(*int64)(unsafe.Pointer(&memory[0])) = a.Long(4)
		return NewDirectBuffer(t, memory)
	})
	m.Add("createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", func(t *vm.Thread, a vm.Args) vm.Value {
		memory := counter(t, max(1, int(a.Int(5))))
		copy(memory, heap.Elements[byte](t.NonNull(a.Ref(4))))
		return NewDirectBuffer(t, memory)
	})
	m.Add("highResCounter()J", func(*vm.Thread, vm.Args) vm.Value { return vm.Long(thread.Now()) })
	m.Add("highResFrequency()J", vm.Constant(vm.Long(time.Second)))
}

func cgroupMetrics(m vm.Methods) {
	m.Add("isUseContainerSupport()Z", vm.Constant(vm.Bool(true)))
	size := func(method string, of func(*unix.Sysinfo_t) uint64) {
		m.Add(method, func(t *vm.Thread, _ vm.Args) vm.Value {
			var info unix.Sysinfo_t
			t.Check(unix.Sysinfo(&info))
			return vm.Long(of(&info) * uint64(info.Unit))
		})
	}
	size("getTotalMemorySize0()J", func(info *unix.Sysinfo_t) uint64 { return info.Totalram })
	size("getTotalSwapSize0()J", func(info *unix.Sysinfo_t) uint64 { return info.Totalswap })
}

const libraryClass = "jdk/internal/loader/NativeLibraries$NativeLibraryImpl"

var (
	libraryHandle  = vm.Field[int64]{Class: libraryClass, Name: "handle"}
	libraryVersion = vm.Field[int32]{Class: libraryClass, Name: "jniVersion"}
)

// builtinLibraries are the JDK's libraries whose natives are in the table.
var builtinLibraries = [...]string{"net", "nio", "zip", "jimage", "extnet", "prefs", "management", "management_ext"}

func nativeLibraries(m vm.Methods) {
	const library, jni8 = "L" + libraryClass + ";", 0x10008
	m.Add("findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;", func(t *vm.Thread, a vm.Args) vm.Value {
		name := strings.TrimSuffix(strings.TrimPrefix(t.String(a.Ref(0)), "lib"), ".so")
		if !slices.Contains(builtinLibraries[:], name) {
			return vm.Null
		}
		return t.NewString(name).Value()
	})
	load := func(t *vm.Thread, a vm.Args) vm.Value {
		if !a.Bool(2) {
			t.Throw("java/lang/UnsatisfiedLinkError", t.String(a.Ref(1))+": govm does not load JNI libraries")
		}
		*libraryHandle.At(a.Ref(0)), *libraryVersion.At(a.Ref(0)) = 1, jni8
		return vm.Bool(true)
	}
	m.Add("load("+library+"Ljava/lang/String;ZZ)Z", load)
	m.Add("load("+library+"Ljava/lang/String;ZZZ)Z", load)
	m.Empty("unload(Ljava/lang/String;ZZJ)V")
	// A built-in library has no symbols to find.
	m.Add("findEntry0("+library+"Ljava/lang/String;)J", vm.Constant(vm.Long(0)))
}
