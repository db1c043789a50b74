// Package misc has the natives of jdk.internal: Unsafe, signals, system properties and the library's other
// questions to the VM.
package misc

import (
	"os"
	"time"
	"unsafe"

	"govm/runtime/class"
	"govm/runtime/env"
)

// Register adds the package's natives.
func Register(table env.Natives) {
	table["jdk/internal/misc/Unsafe"] = func(m env.Methods) {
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
	table["jdk/internal/misc/PreviewFeatures"] = func(m env.Methods) {
		m.Add("isPreviewEnabled()Z", func(t *env.Thread, _ env.Args) env.Value { return env.Bool(t.VM.Preview) })
	}
	table["jdk/internal/platform/CgroupMetrics"] = cgroupMetrics
	table["java/util/concurrent/atomic/AtomicLong"] = func(m env.Methods) {
		m.Add("VMSupportsCS8()Z", env.Constant(env.Bool(true)))
	}
	table["jdk/internal/jimage/NativeImageBuffer"] = func(m env.Methods) {
		m.Add("getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;", imageBuffer)
	}
}

func vmNatives(m env.Methods) {
	m.Empty("initialize()V")
	for name, id := range map[string]func() int{
		"getuid": os.Getuid, "geteuid": os.Geteuid, "getgid": os.Getgid, "getegid": os.Getegid,
	} {
		m.Add(name+"()J", func(*env.Thread, env.Args) env.Value { return env.Long(id()) })
	}
	m.Add("getNanoTimeAdjustment(J)J", func(_ *env.Thread, a env.Args) env.Value {
		const limit = 1 << 32
		now := time.Now()
		seconds := now.Unix() - a.Long(0)
		if seconds >= limit || seconds <= -limit {
			return env.Long(-1)
		}
		return env.Long(seconds*int64(time.Second) + int64(now.Nanosecond()))
	})
	m.Add("getRuntimeArguments()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewLaunchStrings(t.VM.Arguments).Value()
	})
	m.Add("latestUserDefinedLoader0()Ljava/lang/ClassLoader;", func(t *env.Thread, _ env.Args) env.Value {
		for caller := range t.Callers() {
			if l := caller.Class.Loader; !l.Privileged && !l.IsReflection {
				return env.Ref(l.Object)
			}
		}
		return env.Null
	})
}

// sharing says that there is no archive of classes.
func sharing(m env.Methods) {
	for _, method := range [...]string{"isDumpingClassList0()Z", "isDumpingArchive0()Z", "isSharingEnabled0()Z"} {
		m.Add(method, env.Constant(env.Bool(false)))
	}
	m.Add("getCDSConfigStatus()I", env.Constant(env.Int(0)))
	m.Add("getRandomSeedForDumping()J", env.Constant(env.Long(0)))
	m.Empty("initializeFromArchive(Ljava/lang/Class;)V")
}

// vectorSupport names no features of the processor, so the Vector API loads no library of C for its mathematics.
func vectorSupport(m env.Methods) {
	m.Add("registerNatives()I", env.Constant(env.Int(0)))
	m.Add("getCPUFeatures()Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewString("").Value()
	})
	m.Add("getMaxLaneCount(Ljava/lang/Class;)I", func(t *env.Thread, a env.Args) env.Value {
		element := class.ForMirror(a.Ref(0))
		if element == nil || element.Primitive == 0 || t.VM.Compiler.VectorSize() == 0 {
			return env.Int(-1)
		}
		return env.Int(t.VM.Compiler.VectorSize() / int(class.SizeOf(string(element.Primitive))))
	})
}

// NewDirectBuffer returns a ByteBuffer over memory that never moves and is never freed.
func NewDirectBuffer(t *env.Thread, memory []byte) env.Value {
	return env.NewDirectBuffer(t, uintptr(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)).Value()
}

func imageBuffer(t *env.Thread, a env.Args) env.Value {
	if t.String(a.Ref(0)) != t.VM.JavaHome+"/lib/modules" {
		return env.Null
	}
	return NewDirectBuffer(t, t.VM.Image.Bytes())
}
