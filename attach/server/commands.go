package server

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"govm/attach/dumpfile"
	"govm/attach/report"
	"govm/internal/dcmd"
)

// commands is the table of jcmd commands, in the order in which help lists them.
func commands() []command {
	const wholeHeap = "High: Depends on Java heap size and content."
	all := dcmd.Parameter{
		Name: "-all", Type: dcmd.Boolean, Help: "Include unreachable objects, and run no collection first",
	}
	parallel := dcmd.Parameter{Name: "-parallel", Type: dcmd.Integer, Help: "Accepted for HotSpot's sake and ignored"}
	row := func(name, summary, impact string, parameters []dcmd.Parameter, run runner) command {
		return command{dcmd.Command{Name: name, Summary: summary, Impact: impact, Parameters: parameters}, run}
	}
	return []command{
		row("GC.class_histogram", "Count the heap's objects by class.", wholeHeap, []dcmd.Parameter{all, parallel},
			func(s *service, a arguments) ([]byte, error) { return s.histogramText(!a.on("-all")) }),
		row("GC.finalizer_info", "Count the objects that wait for finalization.", "Medium", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Finalizers)(s.vm.Finalizers()) }),
		row("GC.heap_dump", "Write the heap to a file in the HPROF format.", wholeHeap, []dcmd.Parameter{
			{Name: "filename", Type: dcmd.Text, Help: "The file, relative to the VM's working folder", Required: true},
			all,
			{Name: "-gz", Type: dcmd.Integer, Help: "Compress with gzip, from 1 (fastest) to 9 (smallest)"},
			{Name: "-overwrite", Type: dcmd.Boolean, Help: "Replace an existing file once the dump is complete"},
			parallel,
		}, heapDumpCommand),
		row("GC.heap_info", "Print the size and use of each part of the heap.", "Medium", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.HeapInfo)(s.vm.Heap()) }),
		row("GC.run", "Run a full collection.", "Medium: Depends on Java heap size and content.", nil,
			func(s *service, _ arguments) ([]byte, error) { return nil, s.vm.Collect() }),
		row("GC.run_finalization", "Call java.lang.System.runFinalization().", "Medium: Depends on Java content.", nil,
			func(s *service, _ arguments) ([]byte, error) { return nil, s.vm.RunFinalization() }),
		row("JVMTI.agent_load", "Load an agent: a Java one from a jar, or a library.", "Low", []dcmd.Parameter{
			{Name: "library path", Type: dcmd.Text, Help: "The absolute path of the jar or library", Required: true},
			{Name: "agent option", Type: dcmd.Text, Help: "The options for the agent"},
		}, agentLoadCommand),
		row("JVMTI.data_dump", "Ask the agents to dump their data.", "High", nil,
			func(s *service, _ arguments) ([]byte, error) { return nil, s.vm.RequestDataDump() }),
		recorderRow("check", "List the flight recordings.", "Low"),
		recorderRow("configure", "Print or set Flight Recorder's options.", "Low"),
		recorderRow("dump", "Write what a flight recording holds to a file.", "Low"),
		recorderRow("start", "Start a flight recording.", "Medium: Depends on the recording's settings."),
		recorderRow("stop", "Stop a flight recording.", "Low"),
		recorderRow("view", "Print a table of recorded events. Needs JDK 21 or later.", "Medium"),
		row("ManagementAgent.start", "Start the JMX agent for remote clients.",
			"Low", agentOptions(), agentCommand("start")),
		row("ManagementAgent.start_local", "Start the JMX agent for clients on this machine.",
			"Low", nil, agentCommand("start_local")),
		row("ManagementAgent.status", "Print the JMX agent's addresses and settings.",
			"Low", nil, agentCommand("status")),
		row("ManagementAgent.stop", "Stop the JMX agent for remote clients.", "Low", nil, agentCommand("stop")),
		row("PerfCounter.print", "Print all performance counters.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Counters)(s.counters.Sample()) }),
		row("Thread.dump_to_file", "Write every thread, virtual ones too, to a file. Needs JDK 21 or later.",
			"Medium: Depends on the number of threads.", []dcmd.Parameter{
				{
					Name: "filepath", Type: dcmd.Text, Required: true,
					Help: "The file, relative to the VM's working folder",
				},
				{Name: "-format", Type: dcmd.Text, Help: "plain, the default, or json"},
				{Name: "-overwrite", Type: dcmd.Boolean, Help: "Replace an existing file"},
			}, func(s *service, a arguments) ([]byte, error) {
				reply, err := s.vm.DumpThreadsToFile(a["filepath"], a["-format"] == "json", a.on("-overwrite"))
				return []byte(reply), err
			}),
		row("Thread.print", "Print every thread with its stack, and any deadlocks.",
			"Medium: Depends on the number of threads.", []dcmd.Parameter{
				{Name: "-l", Type: dcmd.Boolean, Help: "List the java.util.concurrent locks that each thread holds"},
				{Name: "-e", Type: dcmd.Boolean, Help: "Add what each thread has allocated and defined"},
			}, func(s *service, a arguments) ([]byte, error) { return s.threadText(a.on("-l"), a.on("-e")) }),
		row("VM.classloader_stats", "Print the classes and metaspace of each class loader.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) {
				return rendered(report.ClassLoaders)(s.vm.ClassLoaders())
			}),
		row("VM.command_line", "Print the command line that started the VM.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return report.CommandLine(s.vm.Info()), nil }),
		row("VM.flags", "Print the flags that do not have their default value.", "Low",
			[]dcmd.Parameter{{Name: "-all", Type: dcmd.Boolean, Help: "Print every flag, with its type and origin"}},
			flagsCommand),
		row("VM.native_memory", "Print what the process's memory is used for.", "Medium", []dcmd.Parameter{
			{Name: "mode", Type: dcmd.Text, Help: "summary, the default, baseline or summary.diff"},
			{Name: "scale", Type: dcmd.Text, Help: "KB, the default, MB or GB"},
		}, nativeMemoryCommand),
		row("VM.set_flag", "Set a manageable flag.", "Low", []dcmd.Parameter{
			{Name: "flag name", Type: dcmd.Text, Help: "The flag to set", Required: true},
			{Name: "string value", Type: dcmd.Text, Help: "Its new value"},
		}, setFlagCommand),
		row("VM.start_java_debugging", "Start a debugger's agent that has the option onjcmd=y.", "High", nil,
			startDebuggingCommand),
		row("VM.system_properties", "Print the system properties.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return rendered(report.Properties)(s.properties()) }),
		row("VM.uptime", "Print how long the VM has run.", "Low",
			[]dcmd.Parameter{{Name: "-date", Type: dcmd.Boolean, Help: "Put the date and time first"}}, uptimeCommand),
		row("VM.version", "Print the versions of the VM and the JDK.", "Low", nil,
			func(s *service, _ arguments) ([]byte, error) { return report.Version(s.vm.Info()), nil }),
		row("help", "List the commands, or describe one.", "Low", []dcmd.Parameter{
			{Name: "command name", Type: dcmd.Text, Help: "The command to describe"},
			{Name: "-all", Type: dcmd.Boolean, Help: "Say what each command does"},
		}, helpCommand),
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

func helpCommand(s *service, a arguments) (out []byte, _ error) {
	if name, given := a["command name"]; given {
		c, found := findCommand(name)
		if action, isRecorder := strings.CutPrefix(name, recorderPrefix); found && isRecorder {
			options, err := s.recorderText("help", action)
			return fmt.Appendf(c.describe(), "\n%s", options), err
		}
		if found {
			return c.describe(), nil
		}
		return fmt.Appendf(nil, "Help unavailable : '%s' : No such command\n", name), errReported
	}
	if a.on("-all") {
		for _, c := range commands() {
			out = fmt.Appendf(out, "%s\n\t%s\n\n", c.Name, c.Summary)
		}
		return out, nil
	}
	out = []byte("The following commands are available:\n")
	for _, c := range commands() {
		out = fmt.Appendln(out, c.Name)
	}
	return append(out, "\nFor more information about a specific command use 'help <command>'.\n"...), nil
}
