// Package launcher turns a java command line and its environment into a Launch: the work of the JDK's C launcher
// and of HotSpot's argument parsing. It starts nothing and prints nothing.
package launcher

import (
	"fmt"
	"strings"

	"govm/runtime/env"
	"govm/runtime/jvmti/agent"
	"govm/vmd/flags"
)

// Mode says how Launch.Main names the program.
type Mode int

// The values are those of sun.launcher.LauncherHelper.
const (
	NoProgram Mode = iota
	Class
	Jar
	Module
	Source
)

// Action is what the command line asks for.
type Action int

// Those from PrintHelp on need no VM.
const (
	RunMain Action = iota
	DryRun
	PrintVersion
	ListModules
	DescribeModule
	ValidateModules
	PrintHelp
	PrintExtraHelp
	PrintFullVersion
	MakeJavaHome
)

// Launch is a parsed command line.
type Launch struct {
	Action Action
	// Operand is the module of DescribeModule, or the folder of MakeJavaHome.
	Operand string
	// ToStdout is set by the GNU spellings, such as --version; the classic ones print on standard error.
	ToStdout bool
	// ShowVersion, ShowResolvedModules and ShowSettings (the whole option) print before the action.
	ShowVersion, ShowResolvedModules bool
	ShowSettings                     string

	Mode Mode
	Main string
	Args []string
	// Splash is the image file of -splash.
	Splash string

	// VMOptions are the options as RuntimeMXBean.getInputArguments reports them.
	VMOptions []string
	Flags     *flags.Set
	// LogOptions are the -Xlog options in order, each without that prefix.
	LogOptions   []string
	Assertions   env.Assertions
	BootAppend   []string
	PatchModules map[string][]string
	Agents       []agent.Agent
	Preview      bool
	// NoFinalization is --finalization=disabled.
	NoFinalization bool
	// Recordings has the value of each -XX:StartFlightRecording, and RecorderOptions that of -XX:FlightRecorderOptions.
	Recordings      []string
	RecorderOptions string

	// Notices are lines for standard error about options picked up from the environment.
	Notices []string
	// Warnings are lines about options that do not simply do what they say.
	Warnings []string

	// tuning are the options that one warning covers, and tuningWarning is that of the last.
	tuning        []string
	tuningWarning string
	properties    properties
}

// Parse reads the arguments that follow the program's name. The Launch is valid even with an error, for the sake
// of its Notices and Warnings.
func Parse(args []string, getenv func(string) string) (*Launch, error) {
	l := &Launch{Flags: flags.NewSet()}
	line := commandLine{launch: l, classPath: getenv("CLASSPATH")}
	if err := line.parse(args, getenv); err != nil {
		return l, err
	}
	if l.Action >= PrintHelp {
		return l, nil
	}
	l.properties.set("java.class.path", line.classPath)
	if err := l.applyVMOptions(line.options, getenv); err != nil {
		return l, err
	}
	if l.Mode == Jar {
		l.properties.set("java.class.path", l.Main)
		return l, checkJar(l.Main)
	}
	return l, nil
}

// LacksProgram reports that the command line names nothing to do. The answer is the usage text.
func (l *Launch) LacksProgram() bool {
	return l.Mode == NoProgram && l.Action <= DryRun
}

// Warning returns the line that warns of an option.
func Warning(option, message string) string {
	return "govmd: warning: " + option + ": " + message
}

func (l *Launch) warn(option, message string) {
	l.Warnings = append(l.Warnings, Warning(option, message))
}

// warnOfTuning gives all the ignored tuning one short line.
func (l *Launch) warnOfTuning() {
	const mostNamed = 5
	switch count := len(l.tuning); {
	case count == 1:
		l.warn(l.tuning[0], l.tuningWarning)
	case count > mostNamed:
		named := strings.Join(l.tuning[:mostNamed], " ")
		l.warn(fmt.Sprintf("%s and %d more", named, count-mostNamed), flags.NoSuchTuning)
	case count > 1:
		l.warn(strings.Join(l.tuning, " "), flags.NoSuchTuning)
	}
}
