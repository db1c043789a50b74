// Package doctor is gojdoctor. It chooses which evidence to gather next, and ranks the findings. The analyses
// themselves are those of the other tools.
//
// The Evidence (evidence.go) comes from files (files.go) or from a running VM: watch.go looks at its counters and
// threads, memory.go at its memory, and follow.go takes the profiles that these call for. diagnose.go has the evidence
// analysed, and rank.go orders the findings. report.go, page.go and save.go write the result.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"govm/attach/dumpfile"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/input"
	"govm/tools/output"
)

// Tool is gojdoctor.
func Tool() *command.Tool {
	return &command.Tool{
		Name:    "gojdoctor",
		Purpose: "say what is wrong with a Java VM",
		Summary: "Watches a Java VM, or reads its files, and prints what is wrong, the likeliest cause first. " +
			"Exits with 2 if there are findings.",
		Synopsis: []string{
			"[-heap] [-watch TIME] [-o FILE] [-save FILE] PID", "[-heap] [-o FILE] [-save FILE] FILE | FOLDER...",
		},
		Options: []command.Option{
			{Name: "heap", Help: "Allow full collections and a heap dump, which stop the program; and save the dump"},
			{Name: "watch", Value: " TIME", Help: "How long to watch (default: 10s)"},
			{Name: "o", Value: " FILE", Help: "Also write the report as an HTML page"},
			{Name: "save", Value: " FILE", Help: "Keep the evidence as a zip, with secrets masked"},
			output.Option(), connect.Timeout("10s, or 1h for the heap"),
		},
		Examples: []command.Example{
			{Line: "4711", Does: "What is safe in production"},
			{Line: "-heap -o report.html 4711", Does: "Also what holds the memory, and a page"},
			{Line: "-save ticket.zip 4711", Does: "Keep the evidence"},
			{Line: "gc.log threads.txt java.hprof", Does: "After the fact"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	w, err := output.For(call)
	if err != nil {
		return err
	}
	words := call.Args().Slice()
	pagePath := call.String("o")
	savePath := call.String("save")
	if pagePath != "" && pagePath == savePath {
		return command.Usagef("-o and -save need different files")
	}
	if err := cmp.Or(output.CheckWritable(pagePath, words...), output.CheckWritable(savePath, words...)); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the tool at once
	evidence, err := gather(ctx, call)
	if err != nil {
		return err
	}
	defer evidence.close()

	report := evidence.diagnose()
	failure := report.write(w)
	if pagePath != "" { // it may quote the heap's strings
		failure = errors.Join(failure, dumpfile.SaveBytes(pagePath, dumpfile.Private, report.page().Bytes()))
	}
	if savePath != "" {
		save := func(w io.Writer) error { return report.save(w, call.Bool("heap")) }
		failure = errors.Join(failure, dumpfile.Save(savePath, dumpfile.Private, save))
	}
	return cmp.Or(failure, report.status())
}

// namesFile holds for a file that is missing too, so that a slip is not taken for part of a main class.
func namesFile(word string) bool {
	info, err := os.Stat(word)
	isFolder := err == nil && info.IsDir() && !connect.IsPID(word)
	known := []string{".log", ".txt", ".hprof", ".jfr", ".zip", ".gz", ".out", ".json"}
	return input.IsFile(word) || isFolder || slices.Contains(known, filepath.Ext(word))
}

func gather(ctx context.Context, call *command.Call) (*Evidence, error) {
	words := call.Args().Slice()
	switch {
	case len(words) == 0, len(words) > 1 && slices.ContainsFunc(words, connect.IsPID):
		return nil, command.Usagef("give one pid, or files")
	case len(words) == 1 && !namesFile(words[0]):
		return gatherLive(ctx, call)
	case call.IsSet("watch"):
		return nil, command.Usagef("-watch needs a running VM")
	}
	return readFiles(ctx, words)
}

func gatherLive(ctx context.Context, call *command.Call) (_ *Evidence, err error) {
	p := plan{heap: call.Bool("heap"), draws: call.IsSet("o"), saves: call.IsSet("save")}
	if p.length, err = call.Time("watch", 10*time.Second); err != nil {
		return nil, err
	}
	if p.timeout, err = call.Time("timeout", 0); err != nil {
		return nil, err
	}
	word, host, err := connect.SplitHost(call.Args().First())
	if err != nil {
		return nil, err
	}
	pids, err := connect.Match(ctx, word, host)
	if err != nil {
		return nil, err
	}
	if len(pids) > 1 {
		return nil, fmt.Errorf("%q names the VMs %v: give one pid", word, pids)
	}
	evidence, err := watchVM(ctx, pids[0], host, p)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", connect.Name(pids[0], host), err)
	}
	return evidence, nil
}
