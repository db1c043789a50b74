package recorder

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/vmd/flags"
	"govm/vmd/gclog"
)

// inLibrary returns the lines that a call of the library gives, or its complaint.
func (r *Recorder) inLibrary(t *env.Thread, call func() env.Value) (output string, err error) {
	if !r.daemon.Allowed {
		return "", errors.New("Flight Recorder is turned off by -XX:-FlightRecorder")
	}
	defer t.Release(t.Scope())
	failure := t.Try(func() {
		// A program that runs as a module may not have asked for this one.
		t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
			t.NewString("jdk.jfr"))
		for _, line := range textsOf(t, t.NonNull(call().Ref())) {
			output += line + "\n"
		}
	})
	switch {
	case failure.IsNull():
		return output, nil
	case class.Of(failure.Ref()).Name == "jdk/jfr/internal/dcmd/DCmdException":
		return "", errors.New(textOf(t, env.ThrowableMessage.Get(t, failure.Ref())))
	}
	return "", t.DescribeException(failure)
}

// newCommand takes a name such as "start".
func newCommand(t *env.Thread, name string) env.Handle {
	return t.New("jdk/jfr/internal/dcmd/DCmd"+strings.ToUpper(name[:1])+name[1:], "()V")
}

func (r *Recorder) execute(t *env.Thread, name, source, options string, separator rune) (string, error) {
	return r.inLibrary(t, func() env.Value {
		return t.CallVirtual(newCommand(t, name), "execute", "(Ljava/lang/String;Ljava/lang/String;C)"+texts,
			t.NewString(source), t.NewString(options), env.Int(separator))
	})
}

// Command runs JFR.check, configure, dump, start, stop or view, given the part after the dot. The command "help" takes
// one of those for its options.
func (r *Recorder) Command(t *env.Thread, name, options string) (string, error) {
	switch {
	case t.VM.Feature < 21 && (name == "view" || name == "help" && options == "view"):
		return "", errors.New("JFR.view needs JDK 21 or later")
	case name == "help" && options == "configure":
		return configureHelp, nil
	case name == "help":
		return r.inLibrary(t, func() env.Value {
			command, method := newCommand(t, options), "printHelp"
			if class.Of(command.Ref()).FindMethod(method, "()"+texts) == nil {
				method = "getHelp"
			}
			return t.CallVirtual(command, method, "()"+texts)
		})
	case name == "configure":
		return r.configure(t, splitOptions(options, ' '), true)
	}
	return r.execute(t, name, "attach", options, ' ')
}

// Start applies -XX:FlightRecorderOptions, and then each -XX:StartFlightRecording.
func (r *Recorder) Start(t *env.Thread, options string, recordings []string) error {
	if options != "" {
		if _, err := r.configure(t, splitOptions(options, ','), false); err != nil {
			return fmt.Errorf("-XX:FlightRecorderOptions: %w", err)
		}
	}
	for _, recording := range recordings {
		output, err := r.execute(t, "start", "internal", recording, ',')
		if err != nil {
			return fmt.Errorf("-XX:StartFlightRecording: %w", err)
		}
		r.daemon.Log.Recorder("JFR_START", gclog.RecorderInfo, output)
	}
	return nil
}

// splitOptions parts a text at the separators outside quotes, and drops the quotes.
func splitOptions(text string, separator rune) []string {
	var quote rune
	marked := strings.Map(func(c rune) rune {
		switch {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && c == separator:
			return 0
		default:
			return c
		}
		return -1
	}, text)
	return strings.FieldsFunc(marked, func(c rune) bool { return c == 0 })
}

const configureHelp = `Options:

  repositorypath       The folder that holds the chunks of recordings on disk
  dumppath             The folder in which a crash leaves the recording (the working folder)
  stackdepth           The most frames in a stack, up to 2048 (64)
  memorysize           The memory for events that are not on disk (10m)
  globalbuffersize     How much of that is written or dropped at a time (512k)
  globalbuffercount    The memory, as a count of those buffers (20)
  thread_buffer_size   The room that a thread keeps for one event (8k)
  maxchunksize         The size at which a new chunk is begun (12m)
  samplethreads        Whether threads are sampled. JDK 17 only. (true)
  preserve-repository  Whether the chunks stay when the VM exits. JDK 21 and later. (false)
`

// The parameters of DCmdConfigure.execute, after the first.
const (
	repositoryPath = iota
	dumpPath
	stackDepth
	bufferCount
	bufferSize
	threadBufferSize
	memorySize
	maxChunkSize
	// lastSwitch is samplethreads on JDK 17, and preserve-repository later.
	lastSwitch
	ignored
)

// parameterFor knows the names of both JFR.configure and -XX:FlightRecorderOptions.
func parameterFor(name string, feature int) (int, error) {
	switch name {
	case "repositorypath", "repository":
		return repositoryPath, nil
	case "dumppath":
		return dumpPath, nil
	case "stackdepth":
		return stackDepth, nil
	case "globalbuffercount", "numglobalbuffers":
		return bufferCount, nil
	case "globalbuffersize":
		return bufferSize, nil
	case "thread_buffer_size", "threadbuffersize":
		return threadBufferSize, nil
	case "memorysize":
		return memorySize, nil
	case "maxchunksize":
		return maxChunkSize, nil
	case "samplethreads", "preserve-repository":
		if (name == "samplethreads") == (feature < 21) {
			return lastSwitch, nil
		}
		return ignored, nil
	case "old-object-queue-size", "retransform":
		return ignored, nil
	}
	return 0, fmt.Errorf("Unknown argument '%s' in diagnostic command.", name)
}

func parseOption(t *env.Thread, parameter int, value string) (env.Handle, error) {
	switch parameter {
	case repositoryPath, dumpPath:
		return t.NewString(value), nil
	case lastSwitch:
		isOn, err := strconv.ParseBool(value)
		return t.Box('Z', env.Bool(isOn)), err
	}
	size, err := flags.ParseSize(value)
	if parameter == stackDepth {
		return t.Box('I', env.Int(int(min(size, deepestStack)))), err
	}
	return t.Box('J', env.Long(min(size, math.MaxInt64))), err
}

func (r *Recorder) configure(t *env.Thread, options []string, isVerbose bool) (string, error) {
	var values [ignored]env.Handle
	var notes string
	for _, option := range options {
		name, value, hasValue := strings.Cut(option, "=")
		parameter, err := parameterFor(name, t.VM.Feature)
		switch {
		case err != nil:
			return "", err
		case parameter == ignored:
			notes += "The option " + name + " is ignored, as govmd has no use for it.\n"
			continue
		case parameter == lastSwitch && !hasValue:
			value = "true"
		}
		values[parameter], err = parseOption(t, parameter, value)
		if err != nil || value == "" {
			return "", fmt.Errorf("Could not parse the value of '%s': '%s'.", name, value)
		}
	}
	if !isVerbose {
		r.daemon.Log.Recorder("JFR_START", gclog.RecorderWarning, notes)
	}
	output, err := r.inLibrary(t, func() env.Value {
		args := []env.Arg{env.Bool(isVerbose)}
		for _, value := range values {
			args = append(args, value)
		}
		descriptor := "(ZLjava/lang/String;Ljava/lang/String;Ljava/lang/Integer;" +
			strings.Repeat("Ljava/lang/Long;", lastSwitch-bufferCount) + "Ljava/lang/Boolean;)" + texts
		return t.CallVirtual(newCommand(t, "configure"), "execute", descriptor, args...)
	})
	if err == nil && t.VM.Feature < 21 && !values[dumpPath].IsNull() { // later releases tell the VM themselves
		r.setDumpFolder(t, values[dumpPath].Ref())
	}
	return notes + output, err
}
