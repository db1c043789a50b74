// Package jinfo reads and sets flags, and reads system properties.
package jinfo

import (
	"bytes"
	"context"
	"strings"
	"time"

	"govm/attach/report"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/output"
)

// Tool is gojinfo.
func Tool() *command.Tool {
	return &command.Tool{
		Name:     "gojinfo",
		Purpose:  "print or set a Java VM's flags and properties",
		Summary:  "Prints the system properties, flags and command line of a Java VM, or sets a flag.",
		Synopsis: []string{"[-flags | -sysprops] PID", "-flag NAME | +NAME | -NAME | NAME=VALUE PID"},
		Options: []command.Option{
			{Name: "flag", Value: " FLAG", Help: "Print a flag, switch it on or off, or give it a value"},
			{Name: "flags", Help: "Print the flags that do not have their default value"},
			{Name: "sysprops", Help: "Print the system properties"},
			output.Option(), connect.Timeout("10s"), connect.Debugger("F"),
		},
		Examples: []command.Example{
			{Line: "4711", Does: "Properties, flags and command line"},
			{Line: "-flag MaxHeapSize 4711", Does: "One flag"},
			{Line: "-flag +HeapDumpOnOutOfMemoryError 4711", Does: "Switch a flag on"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	if err := connect.RefuseDebugger(call, "F"); err != nil {
		return err
	}
	option, err := call.OneOf("flag", "flags", "sysprops")
	if err != nil {
		return err
	}
	w, err := output.For(call)
	if err != nil {
		return err
	}
	parts := map[string][]part{
		"":         {properties, flags, commandLine},
		"flags":    {flags},
		"sysprops": {properties},
		"flag":     {oneFlag(call.String("flag"))},
	}[option]
	show := func(ctx context.Context, jvm connect.JVM) error {
		var out bytes.Buffer
		if w.Format != output.Plain {
			if option == "flag" {
				if err := parts[0](ctx, jvm, &out); err != nil {
					return err
				}
			}
			return writeForScripts(ctx, w, jvm, option, call.String("flag"))
		}
		for i, write := range parts {
			if i > 0 {
				out.WriteByte('\n')
			}
			if err := write(ctx, jvm, &out); err != nil {
				return err
			}
		}
		return call.Print(out.Bytes())
	}
	return connect.Only(call, connect.Job{Timeout: 10 * time.Second, Run: show})
}

type part func(context.Context, connect.JVM, *bytes.Buffer) error

func properties(ctx context.Context, jvm connect.JVM, out *bytes.Buffer) error {
	all, err := jvm.Properties(ctx)
	if err == nil {
		out.WriteString("Java System Properties:\n")
		out.Write(report.Properties(all))
	}
	return err
}

func flags(ctx context.Context, jvm connect.JVM, out *bytes.Buffer) error {
	out.WriteString("VM Flags:\n")
	return jvm.Execute(ctx, "VM.flags", out)
}

func commandLine(ctx context.Context, jvm connect.JVM, out *bytes.Buffer) error {
	return jvm.Execute(ctx, "VM.command_line", out)
}

func oneFlag(word string) part {
	return func(ctx context.Context, jvm connect.JVM, out *bytes.Buffer) error {
		if name, value, ok := strings.Cut(word, "="); ok {
			return jvm.SetFlag(ctx, name, value)
		} else if name, ok := strings.CutPrefix(word, "+"); ok {
			return jvm.SetFlag(ctx, name, "1")
		} else if name, ok := strings.CutPrefix(word, "-"); ok {
			return jvm.SetFlag(ctx, name, "0")
		}
		flag, err := jvm.Flag(ctx, word)
		if err == nil {
			out.WriteString(report.Flag(flag) + "\n")
		}
		return err
	}
}
