package jstat

import (
	"cmp"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/gchealth"
	"govm/tools/gclog"
	"govm/tools/input"
	"govm/tools/output"
)

// health is -report.
func health(call *command.Call, w *output.Writer) error {
	source, path := call.Args().First(), call.String("o")
	isLog := !connect.IsPID(source) || input.IsFile(source)
	if call.NArg() < 1 || call.NArg() > 2 || isLog && call.NArg() > 1 {
		return command.Usagef("give a GC log, or a pid and at most a time")
	}
	if err := output.CheckWritable(path, source); err != nil {
		return err
	}
	gather := watchCollections
	if isLog {
		gather = readLog
	}
	history, err := gather(call)
	if err != nil {
		return err
	}
	report := gchealth.Examine(source, history)
	if path != "" {
		err = report.Page().WriteFile(path)
	}
	return cmp.Or(err, report.Write(w))
}

func readLog(call *command.Call) (*gclog.History, error) {
	source, err := input.Open(call.Args().First())
	if err != nil {
		return nil, err
	}
	return gclog.Read(source)
}

// watchCollections ends early, with what it has, on Ctrl-C or when the VM ends.
func watchCollections(call *command.Call) (*gclog.History, error) {
	length, err := command.ParseTime(cmp.Or(call.Args().Get(1), "10s"))
	if err != nil {
		return nil, err
	}
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	var watcher gclog.Watcher
	var began time.Time
	if pid, err := strconv.Atoi(call.Args().First()); err == nil {
		watcher.WatchProcess(pid)
	}
	err = watch(ctx, call.Args().First(), gclog.SampleEvery, func(sample *pb.Counters) bool {
		if began.IsZero() {
			began = time.Now()
		}
		watcher.Add(sample, time.Since(began).Seconds())
		return time.Since(began) < length
	})
	if began.IsZero() || err != nil && ctx.Err() == nil {
		return nil, cmp.Or(err, about(call.Args().First(), os.ErrProcessDone))
	}
	if ctx.Err() == nil && time.Since(began) < length {
		watcher.Note("The VM ended during the watch.")
	}
	return watcher.Finish(), nil
}
