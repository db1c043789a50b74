// Package jstack prints thread dumps, and what they say is hot or stuck.
package jstack

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach"
	"govm/attach/report"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/input"
	"govm/tools/output"
	"govm/tools/threads"
)

// Tool is gojstack.
func Tool() *command.Tool {
	return &command.Tool{
		Name:    "gojstack",
		Purpose: "examine a Java VM's threads",
		Summary: "Prints the stack and locks of every thread of a Java VM, and any deadlocks, " +
			"or says what is hot or stuck.",
		Synopsis: []string{
			"[-l] [-e] [-virtual] PID", "-top [-interval TIME] [-nN] PID", "-group | -check PID | FILE",
			"-profile TIME [-event EVENT] [-interval TIME] [-diff FILE] [-nN] [-o FILE] PID",
			"-profile FILE [-event EVENT] [-diff FILE] [-nN] [-o FILE]",
			"-trace CLASS::METHOD [-nN] [-o FILE] TIME PID",
		},
		Options: []command.Option{
			{Name: "l", Help: "List the java.util.concurrent locks that each thread holds"},
			{Name: "e", Help: "Add what each thread has allocated and defined"},
			{Name: "virtual", Help: "Add the virtual threads"},
			{Name: "top", Help: "Rank the threads by their CPU time, with their stacks"},
			{Name: "group", Help: "Merge equal stacks, and show who blocks whom"},
			{Name: "check", Help: "Name hangs and lock convoys; exit with 2 on a hang"},
			{
				Name: "profile", Value: " TIME",
				Help: "Sample the stacks for this long, or read a .jfr file, and print the hottest methods",
			},
			{
				Name: "event", Value: " EVENT", Help: "What to profile: cpu (the default), wall, alloc, lock or live",
				Choices: []string{"-event=cpu", "-event=wall", "-event=alloc", "-event=lock", "-event=live"},
			},
			{Name: "wall", Help: "The same as -event wall: elapsed time, so that waits show"},
			{Name: "diff", Value: " FILE", Help: "Show the changes since the profile in a .jfr or .collapsed file"},
			{Name: "trace", Value: " METHOD", Help: "Time the calls of a method, and show the slowest"},
			{
				Name: "o", Value: " FILE",
				Help: "Save the trace, or the profile as .html, .svg, .pprof, .pb.gz, .collapsed or .jfr",
			},
			{
				Name: "interval", Value: " TIME",
				Help: "How long -top watches (default: 1s), or how often -profile samples",
			},
			{Name: "n", Value: "N", Help: "Print at most N threads, methods or calls (default: 10)"},
			output.Option(), connect.Timeout("10s"), connect.Debugger("F"), connect.Debugger("m"),
		},
		Examples: []command.Example{
			{Line: "4711", Does: "All threads"},
			{Line: "-l Bootstrap", Does: "With locks, of each VM whose main class contains Bootstrap"},
			{Line: "-top 4711", Does: "Which threads use the processors"},
			{Line: "-group catalina.out", Does: "The last dump in a log, each stack once"},
			{Line: "-profile 10s -o flame.html 4711", Does: "A flame graph"},
			{Line: "-profile 10s -event alloc 4711", Does: "Who allocates"},
			{Line: "-profile new.jfr -diff old.jfr", Does: "What has changed between two recordings"},
			{Line: "-trace shop.Cart::total 10s 4711", Does: "The calls of one method"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	if err := connect.RefuseDebugger(call, "F", "m"); err != nil {
		return err
	}
	mode, err := call.OneOf("top", "group", "check", "profile", "trace")
	if err != nil {
		return err
	}
	for option, modes := range map[string][]string{
		"o": {"profile", "trace"}, "wall": {"profile"}, "event": {"profile"}, "diff": {"profile"},
		"interval": {"top", "profile"}, "n": {"top", "profile", "trace"},
	} {
		if call.IsSet(option) && !slices.Contains(modes, mode) {
			return command.Usagef("-%s needs -%s", option, strings.Join(modes, " or -"))
		}
	}
	most, err := strconv.Atoi(cmp.Or(call.String("n"), "10"))
	if err != nil || most < 1 {
		return command.Usagef("-n takes a number of rows, not %q", call.String("n"))
	}
	w, err := output.For(call)
	if err != nil {
		return err
	}
	switch mode {
	case "top":
		return top(call, w, most)
	case "profile":
		return runProfile(call, w, most)
	case "trace":
		return runTrace(call, w, most)
	case "group", "check":
		return examine(call, w)
	}
	options := attach.ThreadOptions{Synchronizers: call.Bool("l"), Extended: call.Bool("e")}
	return each(call, func(ctx context.Context, jvm connect.JVM) error {
		if w.Format == output.Plain && !call.Bool("virtual") {
			return jvm.PrintThreads(ctx, jvm.Stdout, options)
		}
		dump, err := jvm.Threads(ctx, options)
		if err == nil && call.Bool("virtual") {
			err = threads.AddVirtual(ctx, jvm, dump)
		}
		if err != nil {
			return err
		}
		if w.Format == output.Plain {
			_, err = jvm.Stdout.Write(report.AppendThreads(nil, dump, options.Synchronizers))
			return err
		}
		return threads.WriteDump(w, jvm.PID, dump)
	})
}

const timeout = 10 * time.Second

func each(call *command.Call, run func(context.Context, connect.JVM) error) error {
	return connect.Only(call, connect.Job{Timeout: timeout, Run: run})
}

func top(call *command.Call, w *output.Writer, most int) error {
	interval, err := call.Time("interval", time.Second)
	if err != nil {
		return err
	}
	return each(call, func(ctx context.Context, jvm connect.JVM) error {
		ranking, err := threads.Rank(ctx, jvm, interval, most)
		if err != nil {
			return err
		}
		return ranking.Write(w)
	})
}

func examine(call *command.Call, w *output.Writer) error {
	var verdict error
	write := func(s *threads.Snapshot, err error) error {
		if err != nil {
			return err
		}
		if w.Format == output.CSV || w.Format == output.Tabular { // which have no place for them
			for _, note := range s.Notes {
				call.Warn("%s", note)
			}
		}
		if call.IsSet("group") {
			return s.WriteGroups(w)
		}
		if s.Hangs() {
			verdict = command.ErrFound
		}
		return s.WriteCheck(w)
	}
	var err error
	if call.NArg() != 1 || !input.IsFile(call.Args().First()) {
		err = each(call, func(ctx context.Context, jvm connect.JVM) error { return write(threads.Take(ctx, jvm)) })
	} else if source, failure := input.Open(call.Args().First()); failure != nil {
		err = failure
	} else {
		err = write(threads.Read(source))
	}
	return cmp.Or(verdict, err)
}
