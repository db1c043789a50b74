package misc

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
)

func cgroupMetrics(m env.Methods) {
	m.Add("isUseContainerSupport()Z", func(t *env.Thread, _ env.Args) env.Value {
		return env.Bool(t.VM.ContainerSupport)
	})
	m.Add("isContainerized0()Z", IsContainerized)
	m.Add("getTotalMemorySize0()J", SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalram }))
	m.Add("getTotalSwapSize0()J", SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalswap }))
}

// IsContainerized is a native that tells whether a control group limits the process.
func IsContainerized(t *env.Thread, _ env.Args) env.Value {
	return env.Bool(t.VM.Hooks.Containerized != nil && t.VM.Hooks.Containerized())
}

// SystemMemory returns a native that gives one of the machine's memory sizes, in bytes.
func SystemMemory(of func(*unix.Sysinfo_t) uint64) env.Native {
	return func(t *env.Thread, _ env.Args) env.Value {
		var info unix.Sysinfo_t
		t.Check(unix.Sysinfo(&info))
		return env.Long(of(&info) * uint64(info.Unit))
	}
}
