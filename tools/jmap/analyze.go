package jmap

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"govm/attach"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/hprof"
	"govm/tools/leaks"
	"govm/tools/output"
)

func analyze(call *command.Call, w *output.Writer) error {
	if call.NArg() != 1 {
		return command.Usagef("give one pid or heap dump")
	}
	word, pagePath := call.Args().First(), call.String("o")
	if err := checkPage(pagePath); err != nil {
		return err
	}
	meter := newProgress(call.Stderr)
	defer meter.clear()
	var dump *hprof.Dump
	if connect.IsPID(word) {
		file, err := temporaryFile()
		if err != nil {
			return err
		}
		defer file.Close()
		if dump, err = takeDump(call, file, meter); err != nil {
			return err
		}
		word = "pid " + word
	} else {
		s, err := openSource(word)
		if err != nil {
			return err
		}
		defer s.close()
		if !s.isDump() {
			return s.text().NotA("heap dump")
		}
		if dump, err = s.dump(meter); err != nil {
			return err
		}
	}
	report, err := leaks.Analyze(dump, meter.bar)
	meter.clear()
	if err != nil {
		return fmt.Errorf("%s: %w", word, err)
	}
	report.Source = word
	if report.Incomplete != nil && (w.Format == output.CSV || w.Format == output.Tabular) {
		call.Warn("%s", report.Caveat())
	}
	if pagePath != "" {
		if err := os.WriteFile(pagePath, report.Page().Bytes(), 0o600); err != nil { // it quotes the heap's strings
			return err
		}
	}
	return report.Write(w)
}

// checkPage fails before the work is done, and keeps a slip of the arguments from costing a dump.
func checkPage(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if s, err := openSource(path); err == nil {
			defer s.close()
			if s.isDump() {
				return fmt.Errorf("-o would replace the heap dump %s", path)
			}
		}
	}
	return output.CheckWritable(path)
}

func takeDump(call *command.Call, file *os.File, meter *progress) (*hprof.Dump, error) {
	err := connect.Only(call, connect.Job{Timeout: time.Hour, Run: func(ctx context.Context, jvm connect.JVM) error {
		defer meter.clear()
		return streamDump(ctx, jvm, file, attach.DumpOptions{Live: true, Progress: meter.show})
	}})
	if err != nil {
		return nil, err
	}
	runtime.SetDefaultGOMAXPROCS()
	return readDump(file, meter)
}
