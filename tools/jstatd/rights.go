package jstatd

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"govm/attach"
	"govm/tools/command"
)

// right is a word of -allow.
type right string

const (
	reading    right = ""
	properties right = "properties"
	dumps      right = "dumps"
	collecting right = "gc"
	flags      right = "flags"
	everything right = "all"
	// loadingAgents is given to no client: an agent runs any code as the VM's user.
	loadingAgents right = "agents"
)

type rightHelp struct {
	right
	help string
}

func knownRights() []rightHelp {
	return []rightHelp{
		{properties, "read system properties and command lines"},
		{dumps, "fetch heap dumps, recordings and traces, with every secret in them"},
		{collecting, "force collections, as -histo:live does"},
		{flags, "set manageable flags"},
		{everything, "run any command but JVMTI.agent_load, also those that write files"},
	}
}

func rightsHelp() (text string) {
	for _, known := range knownRights() {
		text += fmt.Sprintf("\n%-11s %s", known.right, known.help)
	}
	return text
}

type rights []right

func parseRights(list string) (allowed rights, _ error) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.ContainsFunc(knownRights(), func(known rightHelp) bool { return known.right == right(word) }) {
			return nil, command.Usagef("-allow takes properties, dumps, gc, flags or all, not %q", word)
		}
		allowed = append(allowed, right(word))
	}
	return allowed, nil
}

func (r rights) has(needed right) bool {
	isCovered := needed != loadingAgents && slices.Contains(r, everything)
	return needed == reading || slices.Contains(r, needed) || isCovered
}

func (r rights) String() string { return strings.Trim(fmt.Sprint([]right(r)), "[]") }

// gate decides what a client may do, and logs all that goes beyond reading.
type gate struct {
	allowed rights
	log     *slog.Logger
}

func (g *gate) admit(ctx context.Context, needed right, what string) error {
	if needed == reading {
		return nil
	}
	log := g.log.With("request", what, "pid", strings.Join(metadata.ValueFromIncomingContext(ctx, attach.PIDKey), ","))
	if p, ok := peer.FromContext(ctx); ok {
		log = log.With("from", p.Addr.String())
		if info, ok := p.AuthInfo.(credentials.TLSInfo); ok && len(info.State.PeerCertificates) > 0 {
			log = log.With("client", info.State.PeerCertificates[0].Subject.String())
		}
	}
	if !g.allowed.has(needed) {
		log.Warn("refused", "needs", needed)
		if needed == loadingAgents {
			return status.Error(codes.PermissionDenied, "gojstatd never loads an agent: run gojcmd on the VM's machine")
		}
		return status.Errorf(codes.PermissionDenied, "this gojstatd does not allow %s: that takes -allow %s",
			what, needed)
	}
	log.Info("allowed")
	return nil
}

// rightFor knows the harmless commands with each of their options. Anything else, even an unknown option of
// a harmless command, might write a file.
func rightFor(line string) right {
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(line)
	if strings.Contains(unquoted, "JVMTI.agent_load") && line != "help JVMTI.agent_load" { // on any line of it
		return loadingAgents
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	isUnprintable := func(r rune) bool { return r < ' ' || r > '~' } // a line break starts another command
	if len(words) == 0 || strings.ContainsFunc(line, isUnprintable) {
		return everything
	}
	name, options := words[0], words[1:]
	given := func(needed right, known ...string) right {
		for _, option := range options {
			if !slices.Contains(known, strings.TrimSuffix(strings.TrimSuffix(option, "=true"), "=false")) {
				return everything
			}
		}
		return needed
	}
	switch name {
	case "help":
		return reading
	case "Thread.print":
		return given(reading, "-l", "-e")
	case "VM.flags":
		return given(reading, "-all")
	case "VM.uptime":
		return given(reading, "-date")
	case "VM.metaspace":
		return given(reading, "basic", "show-loaders")
	case "VM.native_memory":
		return given(reading, "summary", "detail", "scale=KB", "scale=MB", "scale=GB")
	case "VM.version", "VM.classloader_stats", "VM.classloaders", "GC.heap_info", "GC.finalizer_info",
		"Compiler.codecache", "Compiler.queue":
		return given(reading)
	case "GC.class_histogram":
		if len(options) == 1 && (options[0] == "-all" || options[0] == "-all=true") {
			return reading
		}
		return given(collecting, "-all")
	case "GC.run", "GC.run_finalization":
		return given(collecting)
	case "VM.system_properties", "VM.command_line", "VM.info", "PerfCounter.print":
		return given(properties)
	case "VM.set_flag":
		return flags
	}
	return everything
}
