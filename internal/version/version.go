// Package version names the build, from what the go command records in each binary.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// Number is the tag, or else a version with the commit's time and hash. Only a git clone has either.
func Number() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-unversioned"
}

// Line is what a program prints for --version.
func Line(program string) string {
	return fmt.Sprintf("%s %s linux/%s %s\n", program, Number(), runtime.GOARCH, runtime.Version())
}
