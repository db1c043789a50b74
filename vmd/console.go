package vmd

import (
	"fmt"
	"io"
	"os"

	"govm/vmd/flags"
	"govm/vmd/launcher"
)

// console is where the VM's own words go: its output, such as thread dumps, and its warnings. The program's streams
// and the logs are no part of it.
var console struct{ output, warnings io.Writer }

func openConsole(f *flags.Values) {
	console.output, console.warnings = os.Stdout, os.Stderr
	switch {
	case !f.DisplayVMOutput:
		console.output = io.Discard
	case f.DisplayVMOutputToStdout:
		console.warnings = os.Stdout
	case f.DisplayVMOutputToStderr:
		console.output = os.Stderr
	}
	if !f.PrintWarnings {
		console.warnings = io.Discard
	}
}

func warn(subject, message string) {
	fmt.Fprintln(console.warnings, launcher.Warning(subject, message))
}
