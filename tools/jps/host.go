package jps

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"govm/attach/discover"
	"govm/internal/prestart"
)

// Lister lists the JVMs of a gojstatd, or for "" of this machine.
type Lister func(ctx context.Context, host string, commandLines bool) ([]discover.JVM, error)

// HandedOver is the program name under which gojcmd acts as gojps.
const HandedOver = "gojps (remote)"

// listOrHandOver leaves other hosts to gojcmd: linking gRPC and TLS would slow each start of gojps by a fifth.
func listOrHandOver(_ context.Context, host string, _ bool) ([]discover.JVM, error) {
	if name := strings.TrimPrefix(host, "//"); name == "" || name == "localhost" {
		return discover.JVMs()
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	gojcmd := filepath.Join(filepath.Dir(self), "gojcmd")
	err = syscall.Exec(gojcmd, append([]string{HandedOver}, os.Args[1:]...), prestart.Environ())
	return nil, fmt.Errorf("gojps needs %s to reach another host: %w", gojcmd, err)
}
