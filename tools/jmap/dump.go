package jmap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach"
	"govm/attach/dumpfile"
	"govm/attach/report"
	"govm/internal/limits"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/dumps"
	"govm/tools/output"
)

func dump(ctx context.Context, call *command.Call, jvm connect.JVM, r request) error {
	r.local = r.local || jvm.Process.Host != "" // a dump from another host is wanted here
	meter := newProgress(call.Stderr)
	defer meter.clear()
	options := attach.DumpOptions{Live: r.live, GzipLevel: r.gzipLevel}
	if output.IsTerminal(call.Stderr) {
		options.Progress = meter.show
	}
	if r.file == stdout {
		if output.IsTerminal(call.Stdout) {
			return errors.New("a dump is binary: send standard output to a file or a pipe")
		}
		return dumps.Stream(ctx, jvm, jvm.Stdout, options)
	}

	if err := checkRoom(call, jvm, r, options); err != nil {
		return err
	}
	if err := call.Print([]byte(report.DumpStarted(r.file))); err != nil {
		return err
	}
	size, err := store(ctx, jvm, r, options)
	meter.clear()
	if !r.local && !jvm.Process.SharesFolder(filepath.Dir(r.file)) {
		if err == nil {
			call.Warn("the dump is in the VM's own file system: %s", jvm.Process.ProcPath("root"+r.file))
		} else if _, missing := os.Stat(filepath.Dir(r.file)); missing == nil {
			call.Warn("the VM has its own file system; -dump:local,file=... writes the dump on this side")
		}
	}
	if err != nil {
		return err
	}
	return call.Print([]byte(report.DumpFinished(size, time.Since(meter.began))))
}

func store(ctx context.Context, jvm connect.JVM, r request, options attach.DumpOptions) (int64, error) {
	if !r.local {
		return jvm.DumpHeap(ctx, r.file, options)
	}
	var streamErr error
	size, err := dumpfile.Write(r.file, false, func(w io.Writer) error {
		streamErr = jvm.StreamHeap(ctx, w, options)
		return streamErr
	})
	if err != nil {
		return 0, cmp.Or[error](streamErr, attach.Refusal(err.Error()))
	}
	return size, nil
}

// checkRoom leaves a folder that cannot be opened for the dump itself to report.
func checkRoom(call *command.Call, jvm connect.JVM, r request, options attach.DumpOptions) error {
	open := jvm.Process.OpenFolder
	if r.local {
		open = os.Open
	}
	var fs unix.Statfs_t
	if folder, err := open(filepath.Dir(r.file)); err == nil {
		_ = unix.Fstatfs(int(folder.Fd()), &fs)
		_ = folder.Close()
	}
	free, hasSize := limits.FreeSpace(&fs)
	if !hasSize {
		return nil
	}
	if err := attach.CheckFreeSpace(jvm.Process, free, options); err != nil {
		return fmt.Errorf("no room for %s: %w", r.file, err)
	}
	if used := attach.HeapInUse(jvm.Process); free < used {
		call.Warn("the dump may not fit: the heap holds %d MB and %d MB are free", used>>20, free>>20)
	}
	return nil
}
