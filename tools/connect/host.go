package connect

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"govm/attach"
	"govm/attach/discover"
	"govm/attach/perfdata"
	"govm/proto/govmv1/rpc"
	"govm/tools/command"
)

// SplitHost parts PID@HOST:PORT. The host is "" for this machine.
func SplitHost(word string) (vm, host string, err error) {
	vm, host, hasHost := strings.Cut(word, "@")
	if hasHost && host == "" {
		return "", "", command.Usagef("HOST:PORT must follow the @ of %q", word)
	}
	host, err = ParseHost(host)
	return vm, host, err
}

// IsPID tells a pid, with or without a host, from a file. Where both are taken, a mistyped file must
// never pick a VM by its main class.
func IsPID(word string) bool {
	number, _, _ := strings.Cut(word, "@")
	pid, err := strconv.Atoi(number)
	return err == nil && pid > 0
}

// ParseHost checks HOST:PORT, and gives "" for the JDK's ways to say this machine.
func ParseHost(word string) (string, error) {
	word = strings.TrimPrefix(word, "//")
	if word == "" || word == "localhost" {
		return "", nil
	}
	name, port, _ := net.SplitHostPort(word)
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || name == "" || strings.ContainsAny(name, "/@ ") {
		return "", command.Usagef("%q is not the HOST:PORT of a gojstatd; jstatd's RMI protocol is not spoken", word)
	}
	return word, nil
}

// Name is the word for a JVM on a command line.
func Name(pid int, host string) string {
	return strings.TrimSuffix(strconv.Itoa(pid)+"@"+host, "@")
}

// OpenHost opens a gojstatd, or for "" this machine.
func OpenHost(host string) (attach.Host, error) {
	if host == "" {
		return attach.Local{}, nil
	}
	return attach.OpenHost(host)
}

// List asks a host for its JVMs, and gives up on a silent one.
func List(ctx context.Context, host attach.Host, commandLines bool, patience time.Duration) ([]*rpc.JVM, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer within %v", patience))
	defer cancel()
	return host.List(ctx, commandLines)
}

// JVMs lists those of this machine or of a gojstatd. Of a process on another host, only the pid is known.
// With commandLines it fails where those are withheld.
func JVMs(ctx context.Context, word string, commandLines bool) (jvms []discover.JVM, _ error) {
	address, err := ParseHost(word)
	if err != nil {
		return nil, err
	} else if address == "" {
		return discover.JVMs()
	}
	host, err := attach.OpenHost(address)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	listed, err := List(ctx, host, commandLines, 30*time.Second)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	for _, l := range listed {
		jvm := discover.JVM{
			Process:  &discover.Process{PID: int(l.Pid), Host: address},
			Sample:   l.Counters,
			Counters: perfdata.NewIndex(l.Counters),
		}
		if l.Error != "" {
			jvm.Err = errors.New(l.Error)
		}
		jvms = append(jvms, jvm)
	}
	return jvms, nil
}
