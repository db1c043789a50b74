// Package jps lists JVMs.
package jps

import (
	"errors"
	"strconv"
	"strings"

	"govm/attach/discover"
	"govm/tools/command"
	"govm/tools/output"
)

// Tool is gojps.
func Tool() *command.Tool { return ToolWith(listOrHandOver) }

// ToolWith is gojps with a way to list the JVMs of a host.
func ToolWith(list Lister) *command.Tool {
	return &command.Tool{
		Name:     "gojps",
		Purpose:  "list Java VMs",
		Summary:  "Lists the Java VMs that you may inspect, also those in containers.",
		Synopsis: []string{"[-q] [-mlvV] [HOST:PORT]"},
		Options: []command.Option{
			{Name: "q", Help: "Print only the pids"},
			{Name: "m", Help: "Add the program's arguments"},
			{Name: "l", Help: "Print the main class with its package, or the jar with its folder"},
			{Name: "v", Help: "Add the VM's options"},
			{Name: "V", Help: "Add the options from a flags file"},
			output.Option(),
		},
		Examples: []command.Example{
			{Line: "-l", Does: "Pids and main classes"},
			{Line: "-mv", Does: "With all arguments and options"},
		},
		Run: func(call *command.Call) error { return run(call, list) },
	}
}

func run(call *command.Call, list Lister) error {
	if call.NArg() > 1 {
		return command.Usagef("unexpected argument %q", call.Args().Get(1))
	}
	w, err := output.For(call)
	if err != nil {
		return err
	}
	commandLines := call.Bool("m") || call.Bool("v") || call.Bool("V")
	jvms, err := list(call.Context.Context, call.Args().First(), commandLines)
	if err != nil {
		return err
	} else if w.Format != output.Plain {
		return Write(w, jvms, commandLines || call.NArg() == 0 && w.Format != output.Tabular)
	}
	var out []byte
	for _, jvm := range jvms {
		if errors.Is(jvm.Err, discover.ErrNoCounters) { // the JDK does not see it either
			if jvm.Age() > discover.StartUp/2 {
				call.Warn("%d is not listed: %v", jvm.PID, jvm.Err)
			}
			continue
		}
		out = append(out, strconv.Itoa(jvm.PID)+describe(call, jvm)+"\n"...)
	}
	return call.Print(out)
}

func describe(call *command.Call, jvm discover.JVM) string {
	if call.Bool("q") {
		return ""
	}
	if jvm.Err != nil {
		return " -- process information unavailable"
	}
	name, arguments := jvm.Main()
	if !call.Bool("l") {
		name = shortName(name)
	}
	line := " " + name
	for _, part := range [...]struct{ option, text string }{
		{"m", arguments}, {"v", jvm.Text("java.rt.vmArgs")}, {"V", jvm.Text("java.rt.vmFlags")},
	} {
		if call.Bool(part.option) && part.text != "" {
			line += " " + part.text
		}
	}
	return line
}

// shortName drops the folder or module, and the package.
func shortName(name string) string {
	name = name[strings.LastIndexByte(name, '/')+1:]
	if strings.HasSuffix(name, ".jar") {
		return name
	}
	return name[strings.LastIndexByte(name, '.')+1:]
}
