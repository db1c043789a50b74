// Package jstack prints thread dumps, and what they say is hot or stuck.
package jstack

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach"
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
			"[-l] [-e] PID", "-top [-interval TIME] [-nN] PID", "-group | -check PID | FILE",
			"-profile TIME [-interval TIME] [-wall] [-nN] [-o FILE] PID",
		},
		Options: []command.Option{
			{Name: "l", Help: "List the java.util.concurrent locks that each thread holds"},
			{Name: "e", Help: "Add what each thread has allocated and defined"},
			{Name: "top", Help: "Rank the threads by their CPU time, with their stacks"},
			{Name: "group", Help: "Merge equal stacks, and show who blocks whom"},
			{Name: "check", Help: "Name deadlocks and lock convoys; exit with 2 on a deadlock"},
			{Name: "profile", Value: " TIME", Help: "Sample the stacks for this long, and print the hottest methods"},
			{Name: "o", Value: " FILE", Help: "Save the profile: a flame graph if FILE ends in .html, else for pprof"},
			{Name: "wall", Help: "Weigh the profile by elapsed time, not CPU time, so that waits show"},
			{
				Name: "interval", Value: " TIME",
				Help: "How long -top watches (default: 1s), or how often -profile samples (20ms)",
			},
			{Name: "n", Value: "N", Help: "Print at most N threads or methods (default: 10)"},
			output.Option(), connect.Timeout("10s"), connect.Debugger("F"), connect.Debugger("m"),
		},
		Examples: []command.Example{
			{Line: "4711", Does: "All threads"},
			{Line: "-l Bootstrap", Does: "With locks, of each VM whose main class contains Bootstrap"},
			{Line: "-top 4711", Does: "Which threads use the processors"},
			{Line: "-group catalina.out", Does: "The last dump in a log, each stack once"},
			{Line: "-profile 10s -o flame.html 4711", Does: "A flame graph"},
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	if err := connect.RefuseDebugger(call, "F", "m"); err != nil {
		return err
	}
	mode, err := call.OneOf("top", "group", "check", "profile")
	if err != nil {
		return err
	}
	for option, modes := range map[string][]string{
		"o": {"profile"}, "wall": {"profile"}, "interval": {"top", "profile"}, "n": {"top", "profile"},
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
		return profile(call, w, most)
	case "group", "check":
		return examine(call, w)
	}
	options := attach.ThreadOptions{Synchronizers: call.Bool("l"), Extended: call.Bool("e")}
	return each(call, func(ctx context.Context, jvm connect.JVM) error {
		if w.Format == output.Plain {
			return jvm.PrintThreads(ctx, jvm.Stdout, options)
		}
		dump, err := jvm.Threads(ctx, options)
		if err != nil {
			return err
		}
		return threads.WriteDump(w, jvm.PID, dump)
	})
}

func each(call *command.Call, run func(context.Context, connect.JVM) error) error {
	return connect.Only(call, connect.Job{Timeout: 10 * time.Second, Run: run})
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
		if s.Deadlocked() {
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

func profile(call *command.Call, w *output.Writer, most int) error {
	length, err := call.Time("profile", 0)
	if err != nil {
		return err
	}
	interval, err := call.Time("interval", 20*time.Millisecond)
	if err != nil {
		return err
	}
	path, saved := call.String("o"), 0
	if err := output.CheckWritable(path); err != nil {
		return err
	}
	return each(call, func(ctx context.Context, jvm connect.JVM) error {
		if saved != 0 {
			return fmt.Errorf("%s already holds the profile of %d: give one pid", path, saved)
		}
		p, err := threads.Sample(ctx, jvm, length, interval)
		if err != nil {
			return err
		}
		p.Wall = call.Bool("wall")
		if p.Ended != nil {
			call.Warn("the profile ends early: %v", p.Ended)
		}
		if path != "" {
			encode := p.Pprof
			if extension := strings.ToLower(filepath.Ext(path)); extension == ".html" || extension == ".htm" {
				encode = p.FlameGraph().Bytes
			}
			err, saved = os.WriteFile(path, encode(), 0o666), jvm.PID
		}
		return cmp.Or(err, p.Write(w, most))
	})
}
