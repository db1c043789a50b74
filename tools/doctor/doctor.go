// Package doctor is gojdoctor. It chooses which evidence to gather next, and ranks the findings. The analyses
// themselves are those of the other tools.
//
// watch.go gathers the Evidence (evidence.go) from a running VM, and memory.go its part on memory. rank.go has the
// evidence analysed, and report.go prints the result.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/output"
)

// Tool is gojdoctor.
func Tool() *command.Tool {
	return &command.Tool{
		Name:    "gojdoctor",
		Purpose: "say what is wrong with a Java VM",
		Summary: "Watches a Java VM and prints what is wrong with it, the likeliest cause first. " +
			"Exits with 2 if there are findings.",
		Synopsis: []string{"[-heap] [-watch TIME] PID"},
		Options: []command.Option{
			{Name: "heap", Help: "Allow full collections and a heap dump, which stop the program"},
			{Name: "watch", Value: " TIME", Help: "How long to watch (default: 10s)"},
			output.Option(), connect.Timeout("10s, or 1h for the heap"),
		},
		Examples: []command.Example{
			{Line: "4711", Does: "What is safe in production"},
			{Line: "-heap 4711", Does: "Also what holds the memory"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	w, err := output.For(call)
	if err != nil {
		return err
	}
	if call.NArg() != 1 {
		return command.Usagef("give one pid")
	}
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the tool at once
	evidence, err := gatherLive(ctx, call)
	if err != nil {
		return err
	}
	report := evidence.diagnose()
	return cmp.Or(report.write(w), report.status())
}

func gatherLive(ctx context.Context, call *command.Call) (_ *Evidence, err error) {
	p := plan{heap: call.Bool("heap")}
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
