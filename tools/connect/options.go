package connect

import (
	"govm/tools/command"
)

// Timeout is the option that changes a tool's deadline.
func Timeout(usual string) command.Option {
	return command.Option{
		Name: "timeout", Value: " TIME",
		Help: "Give up if the VM is silent this long, such as 90s or 5m (default: " + usual + ")",
	}
}

// Debugger returns an option of JDK 8 that needed its debugger, for RefuseDebugger to explain.
func Debugger(name string) command.Option {
	return command.Option{Name: name, Help: "Refused: it needs a debugger, such as the JDK's jhsdb"}
}

// RefuseDebugger fails if one of the options was given.
func RefuseDebugger(call *command.Call, names ...string) error {
	for _, name := range names {
		if call.IsSet(name) {
			return command.Usagef("-%s needs a debugger; use the JDK's jhsdb", name)
		}
	}
	return nil
}
