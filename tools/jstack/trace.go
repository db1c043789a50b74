package jstack

import (
	"bytes"
	"context"

	"govm/attach/dumpfile"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/output"
	"govm/tools/trace"
)

func runTrace(call *command.Call, w *output.Writer, most int) error {
	if call.NArg() != 2 {
		return command.Usagef("after the options, give a time and one pid")
	}
	length, err := command.ParseTime(call.Args().First())
	if err != nil {
		return err
	}
	request, err := trace.NewRequest(call.String("trace"), length, most)
	if err != nil {
		return command.Usagef("-trace: %v", err)
	}
	path := call.String("o")
	if err := output.CheckWritable(path); err != nil {
		return err
	}
	var saved bytes.Buffer
	toFile := output.New(&saved, w.Format)
	return connect.Each(call, call.Args().Get(1), connect.Job{
		Timeout: timeout,
		Run: func(ctx context.Context, jvm connect.JVM) error {
			calls, err := trace.Watch(ctx, jvm, request)
			if err != nil {
				return err
			}
			if path == "" {
				return trace.Write(w, jvm.PID, calls)
			}
			if err := trace.Write(toFile, jvm.PID, calls); err != nil {
				return err
			}
			return dumpfile.SaveBytes(path, dumpfile.Private, saved.Bytes())
		},
	})
}
