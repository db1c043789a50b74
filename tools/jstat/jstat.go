// Package jstat prints a JVM's counters, once or at intervals.
package jstat

import (
	"cmp"
	"regexp"
	"slices"

	pb "govm/proto/govmv1"
	"govm/tools/command"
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
		Synopsis: []string{
			"-OPTION [-t] [-hN] VMID [INTERVAL [COUNT]]", "-report [-o FILE] GCLOG | PID [TIME]", "-options",
		},
		Options: append(options, []command.Option{
			{Name: "t", Help: "Put the VM's uptime in the first column"},
			{Name: "h", Value: "N", Help: "Repeat the header every N rows"},
			{Name: "options", Help: "List the usual options that choose columns"},
			{Name: "snap", Help: "Print each counter as name=value"},
			{Name: "list", Help: "Print the names of the counters"},
			{
				Name: "name", Value: " REGEX",
				Help: "Choose counters by the start of their name; alone, print them as columns",
			},
			{Name: "unsupported", Help: "With those three, include the sun.* counters"},
			{Name: "v", Help: "With -snap, add units and variability"},
			{Name: "a", Help: "Sort counters in ascending order (the default)"},
			{Name: "d", Help: "Sort counters in descending order"},
			{
				Name: "report",
				Help: "Say whether the collector is healthy, from a GC log, a .jfr file, or watching for TIME (10s)",
			},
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
