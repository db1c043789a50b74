// Package jcmd sends diagnostic commands.
package jcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"govm/attach"
	"govm/attach/discover"
	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/jps"
	"govm/tools/output"
)

// printCounters is the one command that the tool runs itself.
const printCounters = "PerfCounter.print"

// Tool is gojcmd.
func Tool() *command.Tool {
	return &command.Tool{
		Name:         "gojcmd",
		Purpose:      "send diagnostic commands to a Java VM",
		Summary:      "Sends diagnostic commands to a Java VM. The command help lists those that the VM knows.",
		OptionsFirst: true,
		Synopsis:     []string{"PID COMMAND [ARGUMENT...]", "PID -f FILE", "[-l [HOST:PORT]]"},
		Options: []command.Option{
			{Name: "l", Help: "List the VMs that take commands"},
			output.Option(), connect.Timeout("10m"),
		},
		Examples: []command.Example{
			{Line: "4711 GC.heap_info", Does: "The heap's sizes"},
			{Line: "4711 help Thread.print", Does: "The options of one command"},
			{Line: "4711 -f commands.txt", Does: "One command a line, until the end or a line \"stop\""},
			{Line: "0 VM.version", Does: "Ask every VM"},
		},
		HelpOnStdout: true,
		Next: func() []string {
			return strings.Fields(printCounters + `
				-f help Thread.print GC.class_histogram GC.finalizer_info GC.heap_dump GC.heap_info GC.run
				GC.run_finalization JFR.check JFR.configure JFR.dump JFR.start JFR.stop JFR.view
				JVMTI.agent_load JVMTI.data_dump ManagementAgent.start ManagementAgent.start_local
				ManagementAgent.status ManagementAgent.stop Thread.dump_to_file VM.classloader_stats VM.command_line
				VM.flags VM.set_flag VM.start_java_debugging VM.system_properties VM.uptime VM.version
				VM.native_memory`)
		},
		Run: run,
	}
}

func run(call *command.Call) error {
	w, err := output.For(call)
	if err != nil {
		return err
	} else if call.NArg() == 0 || call.Bool("l") {
		return list(call, w)
	}
	commands, err := commandsOf(call.Args().Tail())
	if err != nil {
		return err
	}
	job := connect.Job{Timeout: 10 * time.Minute, Heading: "%d:\n"}
	job.Run = func(ctx context.Context, jvm connect.JVM) (refused error) {
		for _, line := range commands {
			// As in the JDK, a command that only reports a failure does not end a file of them.
			if err := execute(ctx, call, w, jvm, line); errors.Is(err, attach.Refusal("")) {
				refused = err
			} else if err != nil {
				return err
			}
		}
		return refused
	}
	return connect.Each(call, call.Args().First(), job)
}

func list(call *command.Call, w *output.Writer) error {
	jvms, err := connect.JVMs(call.Context.Context, call.Args().First(), false)
	if err != nil {
		return err
	}
	jvms = slices.DeleteFunc(jvms, func(jvm discover.JVM) bool { return !jvm.Attachable() })
	if w.Format != output.Plain {
		return jps.Write(w, jvms, call.NArg() == 0)
	}
	var out []byte
	for _, jvm := range jvms {
		out = fmt.Appendf(out, "%d %s\n", jvm.PID, jvm.Command())
	}
	return call.Print(out)
}

func commandsOf(args []string) (commands []string, err error) {
	switch {
	case len(args) == 0:
		return []string{"help"}, nil
	case args[0] != "-f":
		return []string{strings.Join(args, " ")}, nil
	case len(args) != 2:
		return nil, command.Usagef("-f takes one file")
	}
	file, err := os.Open(args[1])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const limit = 1 << 20
	script, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, err
	}
	if len(script) == limit || strings.Contains(string(script), "\x00") {
		return nil, fmt.Errorf("%s is not a file of commands: UTF-8 text of under 1 MB", args[1])
	}
	for line := range strings.Lines(strings.TrimPrefix(string(script), "\ufeff")) {
		line = strings.TrimSpace(line)
		if line == "stop" {
			break
		} else if line != "" && line[0] != '#' {
			commands = append(commands, line)
		}
	}
	return commands, nil
}

func countersOf(ctx context.Context, jvm connect.JVM) (*pb.Counters, error) {
	counters := &pb.Counters{}
	err := jvm.WatchCounters(ctx, 0, func(sample *pb.Counters) bool {
		counters = sample
		return false
	})
	return counters, err
}

func execute(ctx context.Context, call *command.Call, w *output.Writer, jvm connect.JVM, line string) error {
	if w.Format != output.Plain {
		return executeForScripts(ctx, w, jvm, line)
	} else if line == printCounters {
		sample, err := countersOf(ctx, jvm)
		return cmp.Or(err, call.Print(report.Counters(sample)))
	}
	out := &noting{Writer: jvm.Stdout}
	if err := jvm.Execute(ctx, line, out); err != nil || out.written {
		return err
	}
	return call.Print([]byte("Command executed successfully\n"))
}

// noting remembers whether anything was written.
type noting struct {
	io.Writer
	written bool
}

func (n *noting) Write(data []byte) (int, error) {
	n.written = n.written || len(data) > 0
	return n.Writer.Write(data)
}
