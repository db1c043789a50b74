package management

import (
	"strings"

	"govm/internal/dcmd"
	"govm/runtime/env"
)

const (
	commandInfoClass  = "com/sun/management/internal/DiagnosticCommandInfo"
	argumentInfoClass = "com/sun/management/internal/DiagnosticCommandArgumentInfo"
)

func (b *Beans) commandNatives(m env.Methods) {
	m.Empty("setNotificationEnabled(Z)V") // it would announce new commands, and the table never changes
	m.Add("getDiagnosticCommands()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		commands := b.daemon.Commands()
		name := func(i int) env.Arg { return t.NewString(commands[i].Name) }
		return t.NewObjects("java/lang/String", len(commands), name).Value()
	})
	const infos = "[L" + commandInfoClass + ";"
	m.Add("getDiagnosticCommandInfo([Ljava/lang/String;)"+infos, func(t *env.Thread, a env.Args) env.Value {
		commands, names := b.daemon.Commands(), stringsIn(t, a.Handle(1))
		return t.NewObjects(commandInfoClass, len(names), func(i int) env.Arg {
			return newCommandInfo(t, named(t, commands, names[i], func(c dcmd.Command) string { return c.Name }))
		}).Value()
	})
	m.Add("executeDiagnosticCommand(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		line := t.String(t.NonNull(a.Ref(1)))
		var output string
		orThrow(t, illegalArgument, func() (err error) {
			output, err = b.daemon.Execute(line)
			return err
		})
		return t.NewString(output).Value()
	})
}

// permissionFor returns what a security manager must grant for a command.
func permissionFor(command string) (class, name, action string) {
	const management, property = "java.lang.management.ManagementPermission", "java.util.PropertyPermission"
	switch command {
	case "help", "GC.run", "GC.run_finalization", "VM.uptime":
		return "", "", ""
	case "VM.system_properties":
		return property, "*", "read"
	case "VM.version":
		return property, "java.vm.version", "read"
	case "VM.set_flag":
		return management, "control", ""
	default:
		return management, "monitor", ""
	}
}

// texts makes a string of each text, and null of an empty one.
func texts(t *env.Thread, all ...string) (args []env.Arg, descriptor string) {
	for _, text := range all {
		if text == "" {
			args = append(args, env.Null)
		} else {
			args = append(args, t.NewString(text))
		}
	}
	return args, strings.Repeat("Ljava/lang/String;", len(all))
}

func newCommandInfo(t *env.Thread, c dcmd.Command) env.Handle {
	positions := 0
	parameters := t.NewObjects(argumentInfoClass, len(c.Parameters), func(i int) env.Arg {
		p, position := c.Parameters[i], -1
		if !p.IsOption() {
			position, positions = positions, positions+1
		}
		args, descriptor := texts(t, p.Name, p.Help, p.Type, p.Default())
		args = append(args, env.Bool(p.Required), env.Bool(p.IsOption()), env.Bool(false), env.Int(position))
		return t.New(argumentInfoClass, "("+descriptor+"ZZZI)V", args...)
	})
	const asList = "([Ljava/lang/Object;)Ljava/util/List;"
	list := t.Handle(t.CallStatic("java/util/Arrays", "asList", asList, parameters).Ref())
	class, name, action := permissionFor(c.Name)
	args, descriptor := texts(t, c.Name, c.Summary, c.Impact, class, name, action)
	if t.Class(commandInfoClass).FieldNamed("permissionClass") == nil { // it went with the security manager
		args, descriptor = texts(t, c.Name, c.Summary, c.Impact)
	}
	return t.New(commandInfoClass, "("+descriptor+"ZLjava/util/List;)V", append(args, env.Bool(true), list)...)
}
