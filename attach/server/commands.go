package server

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"govm/attach/dumpfile"
	"govm/attach/report"
)

// commands is the table of jcmd commands, in the order in which help lists them.
func commands() []command {
	const wholeHeap = "High: Depends on Java heap size and content."
	all := parameter{name: "-all", kind: boolean, help: "Include unreachable objects, and run no collection first"}
	parallel := parameter{name: "-parallel", kind: integer, help: "Accepted for HotSpot's sake and ignored"}
	return []command{
		{"GC.class_histogram", "Count the heap's objects by class.", wholeHeap, []parameter{all, parallel},
			func(s *service, a arguments) ([]byte, error) { return s.histogramText(!a.on("-all")) }},
		{"GC.finalizer_info", "Count the objects that wait for finalization.", "Medium", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Finalizers)(s.vm.Finalizers()) }},
		{"GC.heap_dump", "Write the heap to a file in the HPROF format.", wholeHeap, []parameter{
			{name: "filename", kind: text, help: "The file, relative to the VM's working folder", required: true},
			all,
			{name: "-gz", kind: integer, help: "Compress with gzip, from 1 (fastest) to 9 (smallest)"},
			{name: "-overwrite", kind: boolean, help: "Replace an existing file once the dump is complete"},
			parallel,
		}, heapDumpCommand},
		{"GC.heap_info", "Print the size and use of each part of the heap.", "Medium", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.HeapInfo)(s.vm.Heap()) }},
		{"GC.run", "Run a full collection.", "Medium: Depends on Java heap size and content.", nil,
			func(s *service, _ arguments) ([]byte, error) { return nil, s.vm.Collect() }},
		{"GC.run_finalization", "Call java.lang.System.runFinalization().", "Medium: Depends on Java content.", nil,
			func(s *service, _ arguments) ([]byte, error) { return nil, s.vm.RunFinalization() }},
		{"ManagementAgent.start", "Start the JMX agent for remote clients.", "Low", agentOptions(), agentCommand("start")},
		{"ManagementAgent.start_local", "Start the JMX agent for clients on this machine.", "Low", nil, agentCommand("start_local")},
		{"ManagementAgent.status", "Print the JMX agent's addresses and settings.", "Low", nil, agentCommand("status")},
		{"ManagementAgent.stop", "Stop the JMX agent for remote clients.", "Low", nil, agentCommand("stop")},
		{"PerfCounter.print", "Print all performance counters.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Counters)(s.counters.Sample()) }},
		{"Thread.dump_to_file", "Write every thread, virtual ones too, to a file. Needs JDK 21 or later.", "Medium: Depends on the number of threads.", []parameter{
			{name: "filepath", kind: text, help: "The file, relative to the VM's working folder", required: true},
			{name: "-format", kind: text, help: "plain, the default, or json"},
			{name: "-overwrite", kind: boolean, help: "Replace an existing file"},
		}, func(s *service, a arguments) ([]byte, error) {
			reply, err := s.vm.DumpThreadsToFile(a["filepath"], a["-format"] == "json", a.on("-overwrite"))
			return []byte(reply), err
		}},
		{"Thread.print", "Print every thread with its stack, and any deadlocks.", "Medium: Depends on the number of threads.", []parameter{
			{name: "-l", kind: boolean, help: "List the java.util.concurrent locks that each thread holds"},
			{name: "-e", kind: boolean, help: "Add what each thread has allocated and defined"},
		}, func(s *service, a arguments) ([]byte, error) { return s.threadText(a.on("-l"), a.on("-e")) }},
		{"VM.classloader_stats", "Print the classes and metaspace of each class loader.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) {
				return rendered(report.ClassLoaders)(s.vm.ClassLoaders())
			}},
		{"VM.command_line", "Print the command line that started the VM.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return report.CommandLine(s.vm.Info()), nil }},
		{"VM.flags", "Print the flags that do not have their default value.", "Low",
			[]parameter{{name: "-all", kind: boolean, help: "Print every flag, with its type and origin"}}, flagsCommand},
		{"VM.set_flag", "Set a manageable flag.", "Low", []parameter{
			{name: "flag name", kind: text, help: "The flag to set", required: true},
			{name: "string value", kind: text, help: "Its new value"},
		}, setFlagCommand},
		{"VM.system_properties", "Print the system properties.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Properties)(s.properties()) }},
		{"VM.uptime", "Print how long the VM has run.", "Low",
			[]parameter{{name: "-date", kind: boolean, help: "Put the date and time first"}}, uptimeCommand},
		{"VM.version", "Print the versions of the VM and the JDK.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return report.Version(s.vm.Info()), nil }},
		{"help", "List the commands, or describe one.", "Low", []parameter{
			{name: "command name", kind: text, help: "The command to describe"},
			{name: "-all", kind: boolean, help: "Say what each command does"},
		}, helpCommand},
	}
}

func heapDumpCommand(s *service, a arguments) ([]byte, error) {
	level := 0
	if word, given := a["-gz"]; given {
		level, _ = strconv.Atoi(word)
		if err := dumpfile.CheckLevel(level); err != nil {
			return fmt.Appendln(nil, err), errReported
		}
	}
	return s.dumpText(a["filename"], !a.on("-all"), a.on("-overwrite"), level)
}

func flagsCommand(s *service, a arguments) ([]byte, error) {
	if a.on("-all") {
		return report.FlagTable(s.flags()), nil
	}
	return report.ChangedFlags(s.flags()), nil
}

func setFlagCommand(s *service, a arguments) ([]byte, error) {
	value, given := a["string value"]
	if !given {
		return []byte("flag value is missing\n"), errReported
	}
	switch err := s.setFlag(a["flag name"], value); {
	case errors.Is(err, errFixedFlag):
		return []byte("only 'writeable' flags can be set\n"), errReported
	case err != nil:
		return fmt.Appendln(nil, err), errReported
	}
	return nil, nil
}

func uptimeCommand(s *service, a arguments) (out []byte, _ error) {
	now := time.Now()
	if a.on("-date") {
		out = now.AppendFormat(out, "2006-01-02T15:04:05.000-0700: ")
	}
	return fmt.Appendf(out, "%.3f s\n", now.Sub(time.UnixMilli(s.vm.Info().StartTimeMs)).Seconds()), nil
}

func helpCommand(_ *service, a arguments) (out []byte, _ error) {
	if name, given := a["command name"]; given {
		if c, found := findCommand(name); found {
			return c.describe(), nil
		}
		return fmt.Appendf(nil, "Help unavailable : '%s' : No such command\n", name), errReported
	}
	if a.on("-all") {
		for _, c := range commands() {
			out = fmt.Appendf(out, "%s\n\t%s\n\n", c.name, c.summary)
		}
		return out, nil
	}
	out = []byte("The following commands are available:\n")
	for _, c := range commands() {
		out = fmt.Appendln(out, c.name)
	}
	return append(out, "\nFor more information about a specific command use 'help <command>'.\n"...), nil
}
