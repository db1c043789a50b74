package management

import (
	"strings"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const agentClass = "jdk/internal/agent/Agent"

// CallAgent calls a static method of the JDK's JMX agent. It first adds the agent's module, which is not among those
// that a program starts with.
func CallAgent(t *env.Thread, name, descriptor string, args ...env.Arg) env.Value {
	module := t.NewString("jdk.management.agent")
	t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", module)
	return t.CallStatic(agentClass, name, descriptor, args...)
}

func supportNatives(m env.Methods) {
	m.Add("getVMTemporaryDirectory()Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewString("/tmp").Value()
	})
	m.Add("initAgentProperties(Ljava/util/Properties;)Ljava/util/Properties;", initAgentProperties)
}

func initAgentProperties(t *env.Thread, a env.Args) env.Value {
	put := func(key, value string) {
		t.CallVirtual(a.Handle(0), "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
			t.NewString(key), t.NewLaunchString(value))
	}
	for _, p := range t.VM.Properties {
		if p.Key == "sun.java.command" {
			put(p.Key, p.Value)
		}
	}
	put("sun.jvm.args", strings.Join(t.VM.Arguments, " "))
	put("sun.jvm.flags", "") // those of a .hotspotrc file
	return a.Value(0)
}

func agentFileNatives(m env.Methods) {
	m.Add("isAccessUserOnly0(Ljava/lang/String;)Z", func(t *env.Thread, a env.Args) env.Value {
		const othersReadOrWrite = 0o066
		var info unix.Stat_t
		path := t.PlatformString(a.Ref(0))
		sys.CheckIO(t, sys.Do(t, func() error { return unix.Stat(path, &info) }))
		return env.Bool(info.Mode&othersReadOrWrite == 0)
	})
}
