//go:build cgo

package prestart

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// Environ returns the environment, of which nothing is hidden.
func Environ() []string { return os.Environ() }

// WasIgnored knows only what Go's runtime has kept: SIGHUP and SIGINT.
func WasIgnored(s unix.Signal) bool { return signal.Ignored(s) }
