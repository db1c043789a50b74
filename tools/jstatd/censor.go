package jstatd

// A client without the right to read properties must learn nothing that the user typed on a command line, but for
// the main class and for flags that are numbers or switches. So this file passes on only what it knows to be harmless.

import (
	"context"
	"io"
	"slices"
	"strings"

	"govm/attach"
	"govm/attach/perfdata"
	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/vitals"
)

// hidden stands for the value of a flag that holds free text.
const hidden = "<hidden>"

// censor takes the command line and the properties out of a sample, but for the main class and the VM's names
// and versions.
func (g *gate) censor(sample *pb.Counters) *pb.Counters {
	if g.allowed.has(properties) || sample == nil {
		return sample
	}
	main := vitals.MainOf(perfdata.NewIndex(sample))
	sample.Counters = slices.DeleteFunc(sample.Counters, func(counter *pb.Counter) bool {
		text, isText := counter.Value.(*pb.Counter_Text)
		if isText && counter.Name == "sun.rt.javaCommand" {
			text.Text = main
		}
		return isText && text.Text != main && !slices.ContainsFunc([]string{
			"sun.gc.", "sun.ci.", "sun.rt.jvmCapabilities", "sun.rt.internalVersion",
			"java.property.java.version", "java.property.java.vm.",
		}, func(harmless string) bool { return strings.HasPrefix(counter.Name, harmless) })
	})
	return sample
}

func holdsText(flag *pb.Flag) bool { return flag.Type == "ccstr" || flag.Type == "ccstrlist" }

func holdsNumber(flag *pb.Flag) bool {
	return slices.Contains([]string{"bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t", "double"}, flag.Type)
}

// hideText blanks a flag's value unless it is a number, or one of a few words that the VM defines.
func hideText(flag *pb.Flag) {
	choices := []string{"NativeMemoryTracking", "CompilationMode", "ShenandoahGCMode", "ShenandoahGCHeuristics"}
	if flag.Value != "" && !holdsNumber(flag) && !slices.Contains(choices, flag.Name) {
		flag.Value = hidden
	}
}

// allFlags returns the VM's flags as the client may see them.
func (g *gate) allFlags(ctx context.Context, vm attach.Target) ([]*pb.Flag, error) {
	all, err := vm.Flags(ctx)
	if g.allowed.has(properties) {
		return all, err
	}
	// In HotSpot's table, the second line of a text may look like a flag.
	all = slices.DeleteFunc(all, func(flag *pb.Flag) bool { return !holdsNumber(flag) && !holdsText(flag) })
	for _, flag := range all {
		hideText(flag)
	}
	return all, err
}

// flag returns one flag as the client may see it.
func (g *gate) flag(ctx context.Context, vm attach.Target, name string) (*pb.Flag, error) {
	flag, err := vm.Flag(ctx, name)
	if err != nil || g.allowed.has(properties) {
		return flag, err
	}
	if flag.Type == "" { // HotSpot tells the type only in its table
		all, err := vm.Flags(ctx)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(listed *pb.Flag) bool { return listed.Name == name }); i >= 0 {
			flag.Type = all[i].Type
		}
	}
	hideText(flag)
	return flag, nil
}

// printFlags answers VM.flags from the censored flags. In the VM's own text, nothing shows where a value ends.
func (g *gate) printFlags(ctx context.Context, vm attach.Target, options []string, w io.Writer) error {
	all, err := g.allFlags(ctx, vm)
	if err != nil {
		return err
	}
	var text []byte
	if slices.Contains(options, "-all") || slices.Contains(options, "-all=true") {
		text = report.FlagTable(all)
	} else {
		for _, flag := range all {
			if flag.Origin != pb.Flag_DEFAULT { // JDK 8 tells no more of the origin than that
				text = append(text, report.Flag(flag)+" "...)
			}
		}
		text = append(text, '\n')
	}
	_, err = w.Write(text)
	return err
}
