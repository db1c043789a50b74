package misc

import (
	"golang.org/x/sys/unix"

	"govm/runtime/vm"
)

func cgroupMetrics(m vm.Methods) {
	m.Add("isUseContainerSupport()Z", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Bool(t.VM.ContainerSupport) })
	m.Add("isContainerized0()Z", func(t *vm.Thread, _ vm.Args) vm.Value {
		return vm.Bool(t.VM.Hooks.Containerized != nil && t.VM.Hooks.Containerized())
	})
	m.Add("getTotalMemorySize0()J", SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalram }))
	m.Add("getTotalSwapSize0()J", SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalswap }))
}

// SystemMemory returns a native that gives one of the machine's memory sizes, in bytes.
func SystemMemory(of func(*unix.Sysinfo_t) uint64) vm.Native {
	return func(t *vm.Thread, _ vm.Args) vm.Value {
		var info unix.Sysinfo_t
		t.Check(unix.Sysinfo(&info))
		return vm.Long(of(&info) * uint64(info.Unit))
	}
}
