// Package jstat prints a JVM's counters, once or at intervals.
package jstat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/discover"
	pb "govm/proto/govmv1"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/output"
)

// Tool is gojstat.
func Tool() *command.Tool {
	var options []command.Option
	for _, v := range views() {
		options = append(options, command.Option{Name: v.name, Help: v.help})
	}
	return &command.Tool{
		Name:    "gojstat",
		Purpose: "print a Java VM's counters and its collector's health",
		Summary: "Prints the counters of a Java VM, which may even be stopped. VMID is a pid or file:///PATH.\n" +
			"INTERVAL is in ms, or ends in ms or s. Without COUNT the rows go on until the VM ends.",
		Synopsis: []string{"-OPTION [-t] [-hN] VMID [INTERVAL [COUNT]]", "-report [-o FILE] GCLOG | PID [TIME]", "-options"},
		Options: append(options, []command.Option{
			{Name: "t", Help: "Put the VM's uptime in the first column"},
			{Name: "h", Value: "N", Help: "Repeat the header every N rows"},
			{Name: "options", Help: "List the usual options that choose columns"},
			{Name: "snap", Help: "Print each counter as name=value"},
			{Name: "list", Help: "Print the names of the counters"},
			{Name: "name", Value: " REGEX", Help: "Choose counters by the start of their name; alone, print them as columns"},
			{Name: "unsupported", Help: "With those three, include the sun.* counters"},
			{Name: "v", Help: "With -snap, add units and variability"},
			{Name: "a", Help: "Sort counters in ascending order (the default)"},
			{Name: "d", Help: "Sort counters in descending order"},
			{Name: "report", Help: "Say whether the collector is healthy, from a GC log or by watching for TIME (default: 10s)"},
			{Name: "o", Value: " FILE", Help: "With -report, also write a page with charts"},
			output.Option(),
		}...),
		Examples: []command.Example{
			{Line: "-gcutil 4711 1s", Does: "The heap's use, every second"},
			{Line: "-gccause -t -h20 4711 250 100", Does: "100 rows with uptime and causes"},
			{Line: "-snap -unsupported -name sun.gc 4711", Does: "The collector's raw counters"},
			{Line: "-report -o report.html gc.log", Does: "Rates, pauses and findings, with charts"},
		},
		HelpOnStdout: true,
		Aliases:      map[string]string{"-J-Djstat.showUnsupported=true": "-unsupported"},
		Run:          run,
	}
}

func run(call *command.Call) error {
	if call.NumFlags() == 0 && call.NArg() == 0 {
		return call.Help()
	}
	if call.Bool("options") {
		var out []byte
		for _, v := range views() {
			if !v.unlisted {
				out = append(out, "-"+v.name+"\n"...)
			}
		}
		return call.Print(out)
	}
	w, err := output.For(call)
	if err != nil {
		return err
	}
	names := []string{"report", "snap", "list"}
	for _, v := range views() {
		names = append(names, v.name)
	}
	option, err := call.OneOf(names...)
	switch {
	case err != nil:
		return err
	case option == "report":
		return health(call, w)
	case call.IsSet("o"):
		return command.Usagef("-o needs -report")
	case option == "" && !call.IsSet("name"):
		return command.Usagef("say what to show, such as -gcutil")
	}
	s, err := parseSchedule(call)
	if err != nil {
		return err
	}
	show, err := choosePrinter(call, w, option, s)
	if err != nil {
		return err
	}
	var printErr error
	rows := 0
	err = watch(call.Context.Context, call.Args().First(), s.interval, func(sample *pb.Counters) bool {
		rows++
		printErr = show(sample)
		return printErr == nil && rows != s.count
	})
	return cmp.Or(err, printErr, w.End())
}

// printer prints one sample.
type printer func(*pb.Counters) error

// plain prints the JDK's text.
func (s schedule) plain(call *command.Call, format layout) printer {
	rows := 0
	return func(sample *pb.Counters) error {
		header, body := format(sample)
		if rows == 0 && s.headerEvery >= 0 || s.headerEvery > 0 && rows%s.headerEvery == 0 {
			body = header + body
		}
		rows++
		return call.Print([]byte(body))
	}
}

func choosePrinter(call *command.Call, w *output.Writer, option string, when schedule) (_ printer, err error) {
	all := views()
	if i := slices.IndexFunc(all, func(v view) bool { return v.name == option }); i >= 0 {
		if _, err := call.OneOf(option, "name"); err != nil {
			return nil, err
		}
		columns := all[i].columns()
		if call.Bool("t") {
			columns = slices.Insert(columns, 0, timestamp())
		}
		if w.Format != output.Plain {
			return writeColumns(w, columns), nil
		}
		return when.plain(call, table(columns)), nil
	}
	s := selection{unsupported: call.Bool("unsupported"), descending: call.Bool("d"), verbose: call.Bool("v")}
	if call.IsSet("name") {
		if s.pattern, err = regexp.Compile("^(?:" + call.String("name") + ")"); err != nil {
			return nil, command.Usagef("-name: %v", err)
		}
	}
	if w.Format != output.Plain {
		return s.write(w, option), nil
	}
	return when.plain(call, map[string]layout{"snap": s.snapshot, "list": s.names, "": s.raw}[option]), nil
}

type schedule struct {
	interval time.Duration
	// count is no limit if it is 0 or less.
	count int
	// headerEvery is 0 for one header, and negative for none.
	headerEvery int
}

func parseSchedule(call *command.Call) (s schedule, err error) {
	args := call.Args()
	if args.Len() < 1 || args.Len() > 3 {
		return s, command.Usagef("give a VMID, and at most an interval and a count, after the options")
	}
	if s.headerEvery, err = strconv.Atoi(cmp.Or(call.String("h"), "0")); err != nil {
		return s, command.Usagef("-h takes a number of rows, not %q", call.String("h"))
	}
	if args.Len() == 1 {
		s.count = 1
		return s, nil
	}
	digits, unit := strings.TrimSuffix(args.Get(1), "ms"), time.Millisecond
	if whole, ok := strings.CutSuffix(digits, "s"); ok {
		digits, unit = whole, time.Second
	}
	number, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || number <= 0 {
		return s, command.Usagef("%q is not an interval such as 250, 250ms or 2s", args.Get(1))
	}
	s.interval = time.Duration(number) * unit
	if s.count, err = strconv.Atoi(cmp.Or(args.Get(2), "0")); err != nil {
		return s, command.Usagef("%q is not a count", args.Get(2))
	}
	return s, nil
}

func watch(ctx context.Context, vmid string, interval time.Duration, receive discover.Sampler) error {
	if name, ok := strings.CutPrefix(vmid, "file:"); ok {
		name = strings.TrimPrefix(name, "//")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		return about(vmid, discover.WatchFile(ctx, name, interval, receive))
	}
	digits, host, err := connect.SplitHost(strings.TrimPrefix(strings.TrimPrefix(vmid, "local:"), "//"))
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(digits)
	if err != nil || pid <= 0 {
		return command.Usagef("%q is neither a pid nor file:///PATH", vmid)
	}
	jvm, err := connect.Open(pid, host)
	if errors.Is(err, discover.ErrGone) {
		return fmt.Errorf("%d not found", pid)
	} else if err != nil {
		return about(vmid, err)
	}
	defer jvm.Close()
	return about(vmid, jvm.WatchCounters(ctx, interval, receive))
}

func about(vmid string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", vmid, err)
}
