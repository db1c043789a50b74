package jinfo

import (
	"context"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/output"
	"govm/tools/view"
)

// writeForScripts prints what an option asks for. A flag that has just been set is printed too.
func writeForScripts(ctx context.Context, w *output.Writer, jvm connect.JVM, option, word string) error {
	var parts []view.Part
	if option == "" || option == "sysprops" {
		all, err := jvm.Properties(ctx)
		if err != nil {
			return err
		}
		parts = append(parts, view.Properties(all))
	}
	if option != "sysprops" {
		all, err := jvm.Flags(ctx)
		if option == "flag" && err == nil {
			all, err = only(ctx, jvm, all, word)
		}
		if err != nil {
			return err
		}
		parts = append(parts, view.Flags(all, option == "flag"))
	}
	if option == "" {
		text, err := jvm.Answer(ctx, "VM.command_line")
		if err != nil {
			return err
		}
		parts = append(parts, view.CommandLine(text))
	}
	return view.Write(w, jvm.PID, parts...)
}

// only prefers the table of all flags, where HotSpot also gives type and origin.
func only(ctx context.Context, jvm connect.JVM, all []*pb.Flag, word string) ([]*pb.Flag, error) {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "+-"), "=")
	if i := slices.IndexFunc(all, func(f *pb.Flag) bool { return f.Name == name }); i >= 0 {
		return all[i : i+1], nil
	}
	flag, err := jvm.Flag(ctx, name)
	return []*pb.Flag{flag}, err
}
