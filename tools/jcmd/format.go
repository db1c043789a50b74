package jcmd

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"govm/attach/report"
	"govm/attach/threaddump"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/output"
	"govm/tools/threads"
	"govm/tools/view"
)

// executeForScripts gives the answer's fields for the commands that govmd and HotSpot share, and its
// lines for all others.
func executeForScripts(ctx context.Context, w *output.Writer, jvm connect.JVM, line string) error {
	if line == printCounters {
		sample, err := countersOf(ctx, jvm)
		if err != nil {
			return err
		}
		slices.SortFunc(sample.Counters, func(a, b *pb.Counter) int { return strings.Compare(a.Name, b.Name) })
		return view.Write(w, jvm.PID, view.Object("counters", view.Values(sample.Counters)))
	}
	answer, err := jvm.Answer(ctx, line)
	if err != nil {
		return err
	}
	name, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
	if name == "Thread.print" {
		dump, err := threaddump.Parse(answer)
		if err != nil {
			return err
		}
		return threads.WriteDump(w, jvm.PID, dump)
	}
	part, err := partOf(ctx, jvm, name, arguments, answer)
	if err != nil {
		return err
	}
	return view.Write(w, jvm.PID, part)
}

func viewed[M any](show func(M) view.Part) func(M, error) (view.Part, error) {
	return func(message M, err error) (view.Part, error) {
		if err != nil {
			return view.Part{}, err
		}
		return show(message), nil
	}
}

func partOf(ctx context.Context, jvm connect.JVM, name, arguments, text string) (view.Part, error) {
	switch name {
	case "GC.class_histogram":
		return viewed(view.Histogram)(report.ParseHistogram(text))
	case "GC.heap_info":
		return viewed(view.Heap)(jvm.Heap(ctx))
	case "VM.system_properties":
		return viewed(view.Properties)(report.ParseProperties(text))
	case "VM.flags":
		flags, err := jvm.Flags(ctx)
		return view.Flags(flags, arguments == "-all" || arguments == "-all=true"), err
	case "VM.command_line":
		return view.CommandLine(text), nil
	case "VM.classloader_stats":
		return loaders(text), nil
	case "VM.version":
		vm, version, jdk := view.ParseVersion(text)
		return view.Object("version", output.Record{
			{Name: "vm_name", Value: vm}, {Name: "vm_version", Value: version}, {Name: "jdk", Value: jdk},
		}), nil
	case "VM.uptime":
		digits := strings.TrimSuffix(strings.TrimSpace(text), " s")
		lastWord := digits[strings.LastIndexByte(digits, ' ')+1:]
		seconds, err := strconv.ParseFloat(strings.Replace(lastWord, ",", ".", 1), 64)
		field := output.Field{Name: "uptime_seconds", Value: seconds}
		return view.Part{Field: field, Table: output.Record{field}.Table()}, err
	}
	lines, table := []string{}, output.Table{Columns: []string{"output"}}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
		table.Rows = append(table.Rows, []output.Cell{lines[len(lines)-1]})
	}
	return view.Part{Field: output.Field{Name: "output", Value: lines}, Table: table}, nil
}

type loader struct {
	Loader    string `json:"loader"`
	Address   string `json:"address"`
	Parent    string `json:"parent"`
	Classes   uint64 `json:"classes"`
	Committed uint64 `json:"committed_bytes"`
	Used      uint64 `json:"used_bytes"`
}

// loaders adds the line of a loader's hidden classes to the loader.
func loaders(text string) view.Part {
	var rows []loader
	for line := range strings.Lines(text) {
		var l loader
		var data, plus string
		_, err := fmt.Sscan(line, &l.Address, &l.Parent, &data, &l.Classes, &l.Committed, &l.Used)
		if err == nil && strings.HasPrefix(line, "0x") {
			l.Loader = strings.Join(strings.Fields(line)[6:], " ")
			rows = append(rows, l)
			continue
		}
		_, err = fmt.Sscan(line, &l.Classes, &l.Committed, &l.Used, &plus)
		if err == nil && plus == "+" && rows != nil {
			last := &rows[len(rows)-1]
			last.Classes += l.Classes
			last.Committed += l.Committed
			last.Used += l.Used
		}
	}
	return view.List("loaders", rows)
}
