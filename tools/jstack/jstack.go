// Package jstack prints thread dumps.
package jstack

import (
	"context"
	"time"

	"govm/attach"
	"govm/tools/command"
	"govm/tools/connect"
)

// Tool is gojstack.
func Tool() *command.Tool {
	return &command.Tool{
		Name:     "gojstack",
		Summary:  "Prints the stack and locks of every thread of a Java VM, and any deadlocks.",
		Synopsis: []string{"[-l] [-e] PID"},
		Options: []command.Option{
			{Name: "l", Help: "List the java.util.concurrent locks that each thread holds"},
			{Name: "e", Help: "Add what each thread has allocated and defined"},
			connect.Timeout("10s"), connect.Debugger("F"), connect.Debugger("m"),
		},
		Examples: []command.Example{{Line: "4711", Does: "All threads"}, {Line: "-l Bootstrap", Does: "With locks, of each VM whose main class contains Bootstrap"}},
		Run:      run,
	}
}

func run(call *command.Call) error {
	if err := connect.RefuseDebugger(call, "F", "m"); err != nil {
		return err
	}
	options := attach.ThreadOptions{Synchronizers: call.Bool("l"), Extended: call.Bool("e")}
	return connect.Only(call, connect.Job{Timeout: 10 * time.Second, Run: func(ctx context.Context, jvm connect.JVM) error {
		return jvm.PrintThreads(ctx, jvm.Stdout, options)
	}})
}
