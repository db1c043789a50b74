// Package vmd is govmd: it joins the launcher, the flags, the logs and the counters to the runtime and a collector.
package vmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"govm/attach/report"
	"govm/internal/completion"
	"govm/internal/limits"
	"govm/internal/version"
	"govm/runtime/signals"
	"govm/runtime/vm"
	"govm/vmd/flags"
	"govm/vmd/gclog"
	"govm/vmd/launcher"
)

var errUsage = errors.New("nothing to run")

// Main runs a java command line, given without the program's name. It returns the exit status if no VM starts;
// a VM ends the process itself.
func Main(args []string) int {
	signals.Start()
	releaseProgram() // Go's initialisers lie all over it
	if len(args) > 0 && args[0] == completion.Flag {
		fmt.Print(completion.Answer(args[1:], launcher.Propose))
		return 0
	}
	switch err := run(args, time.Now()); {
	case errors.Is(err, errUsage):
		fmt.Fprint(os.Stderr, launcher.Help)
		return 1
	case err != nil:
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	return 0
}

func run(args []string, start time.Time) error {
	launch, err := launcher.Parse(launcher.AsCalled(os.Args[0], args, os.Getenv))
	for _, notice := range launch.Notices {
		fmt.Fprintln(os.Stderr, notice)
	}
	openConsole(&launch.Flags.Values)
	for _, warning := range launch.Warnings {
		fmt.Fprintln(console.warnings, warning)
	}
	switch {
	case err != nil:
		return err
	case launch.Flags.PrintFlagsInitial:
		return printDefaults()
	case slices.Contains(launch.LogOptions, "help"):
		fmt.Printf("%s", gclog.XlogHelp)
		return nil
	case launch.Action == launcher.PrintHelp:
		fmt.Fprint(streamOf(launch), launcher.Help)
		return nil
	case launch.Action == launcher.PrintExtraHelp:
		fmt.Fprint(streamOf(launch), launcher.ExtraHelp)
		return nil
	}

	jdk, err := launcher.FindJDK(os.Getenv)
	if err != nil {
		printBuild(launch)
		return err
	}
	launch.UseJDK(jdk)
	switch launch.Action {
	case launcher.PrintFullVersion:
		format := "openjdk full version %q\n"
		if launch.ToStdout {
			format = "openjdk %s\n"
		}
		fmt.Fprintf(streamOf(launch), format, jdk.RuntimeVersion)
		return nil
	case launcher.MakeJavaHome:
		return launcher.MakeHome(launch.Operand, jdk, "/proc/self/exe")
	}

	groups := limits.FindCgroups(os.DirFS("/"))
	launch.Flags.UseRelease(jdk.Feature)
	if err := launch.Flags.Resolve(groups); err != nil {
		return err
	}
	printFlags(launch)
	if launch.Flags.DumpSharedSpaces {
		return dump(launch, jdk, start)
	}
	if launch.Flags.PrintSharedArchiveAndExit {
		return listCache(console.output)
	}
	if launch.LacksProgram() {
		return errUsage
	}
	if launch.Flags.MaxFDLimit {
		limits.RaiseOpenFiles()
	} else {
		limits.RestoreOpenFiles()
	}
	paceGoCollector()
	d, err := newDaemon(launch, jdk, groups, start)
	if err != nil {
		return err
	}
	vm.Run(d.vm, d.main)
	return nil
}

// printFlags prints the lists that the flags ask for.
func printFlags(launch *launcher.Launch) {
	f := launch.Flags
	for _, option := range launch.VMOptions {
		if setting, isFlag := strings.CutPrefix(option, "-XX:"); isFlag && f.PrintVMOptions {
			fmt.Fprintf(console.output, "VM option '%s'\n", setting)
		}
	}
	if f.PrintCommandLineFlags {
		fmt.Fprintf(console.output, "%s", report.ChangedFlags(f.Settings()))
	}
	if f.PrintFlagsFinal {
		fmt.Fprintf(console.output, "%s", report.FlagTable(f.Settings()))
	}
}

func printDefaults() error {
	defaults := flags.NewSet()
	if err := defaults.Resolve(limits.FindCgroups(os.DirFS("/"))); err != nil {
		return err
	}
	_, err := console.output.Write(report.FlagTable(defaults.Settings()))
	return err
}

// printBuild ends the answer to --version. The lines of -version, which scripts parse, are only the library's.
func printBuild(launch *launcher.Launch) {
	if launch.Action == launcher.PrintVersion && launch.ToStdout {
		fmt.Print(version.Line("govmd"))
	}
}

func streamOf(launch *launcher.Launch) io.Writer {
	if launch.ToStdout {
		return os.Stdout
	}
	return os.Stderr
}
