// Package connect takes a tool from the word that names JVMs to an open target for each.
package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"govm/attach"
	"govm/attach/discover"
	"govm/tools/command"
)

// JVM is one that a tool works on.
type JVM struct {
	attach.Target
	// Process has only the pid and the host, for a VM behind a gojstatd.
	Process *discover.Process
	// Stdout is where a job streams an answer: the time that a write takes does not count against the VM.
	Stdout io.Writer
	// PID and Patience are set for a job.
	PID      int
	Patience *attach.Patience
}

// Answer runs a diagnostic command for a report. A failure that the VM tells only in its text is an error.
func (jvm JVM) Answer(ctx context.Context, line string) (string, error) {
	var text strings.Builder
	err := jvm.Execute(ctx, line, &text)
	if errors.Is(err, attach.Refusal("")) {
		err = errors.New(strings.TrimSpace(text.String()))
	}
	return text.String(), err
}

// Job is what a tool does with each JVM.
type Job struct {
	// Timeout holds unless the option is given.
	Timeout time.Duration
	// Heading, if set, is printed before each JVM's output. Otherwise "Pid:PID" is, when there are several.
	Heading string
	Run     func(ctx context.Context, jvm JVM) error
}

// Only runs the job on the JVMs that the tool's one argument names.
func Only(call *command.Call, job Job) error {
	if call.NArg() != 1 {
		return command.Usagef("give one pid")
	}
	return Each(call, call.Args().First(), job)
}

// Each runs the job on a pid, on each JVM whose main class contains a word, or for 0 on all.
// With @HOST:PORT after the word, they are those of that gojstatd.
// A failure is reported at once, and does not spare the other JVMs their turn.
func Each(call *command.Call, word string, job Job) (err error) {
	if job.Timeout, err = call.Time("timeout", job.Timeout); err != nil {
		return err
	}
	word, host, err := SplitHost(word)
	if err != nil {
		return err
	}
	pids, err := Match(call.Context.Context, word, host)
	if err != nil {
		return err
	}
	if job.Heading == "" && len(pids) > 1 {
		job.Heading = "Pid:%d\n"
	}
	runtime.GOMAXPROCS(1) // so that a fast stream cannot outrun Go's collector
	// The signal ends the job rather than the process, so that trigger files and drafts are removed.
	ctx, stop := signal.NotifyContext(call.Context.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(2 * time.Second) // the job is stuck, as in a write to a full pipe
		os.Exit(1)
	})()
	forScripts := call.IsSet("format") // standard output then has nothing but reports, each with its pid
	for _, pid := range pids {
		if job.Heading != "" && !forScripts {
			fmt.Fprintf(call.Stdout, job.Heading, pid)
		}
		failure := visit(ctx, call, pid, host, job)
		if failure == nil {
			continue
		}
		err = command.ErrReported
		if refusal, ok := errors.AsType[attach.Refusal](failure); !ok || forScripts && refusal != "" {
			fmt.Fprintf(call.Stderr, "%s: %v\n", Name(pid, host), failure)
		} else if refusal != "" {
			fmt.Fprintln(call.Stdout, refusal)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return err
}

// Open finds a process and opens it. The host is a gojstatd's address, or "" for this machine.
func Open(pid int, host string) (JVM, error) {
	if host != "" {
		target, err := attach.OpenRemote(host, pid)
		return JVM{Target: target, Process: &discover.Process{PID: pid, Host: host}}, err
	}
	process, err := discover.Find(pid)
	if err != nil {
		return JVM{}, err
	}
	target, err := attach.Open(process)
	return JVM{Target: target, Process: process}, err
}

func visit(ctx context.Context, call *command.Call, pid int, host string, job Job) error {
	jvm, err := Open(pid, host)
	if err != nil {
		return err
	}
	defer jvm.Close()
	ctx, patience := attach.WithPatience(ctx, jvm.Process, job.Timeout)
	defer patience.End()
	jvm.Stdout = patience.Output(call.Stdout)
	jvm.PID = pid
	jvm.Patience = patience
	return job.Run(ctx, jvm)
}

// Match lists the JVMs that a word names: a pid, part of a main class, or 0 for all.
func Match(ctx context.Context, word, host string) (pids []int, _ error) {
	pid, err := strconv.Atoi(word)
	switch {
	case word == "" || pid < 0 || errors.Is(err, strconv.ErrRange):
		return nil, command.Usagef("%q is not a pid", word)
	case pid > 0:
		return []int{pid}, nil
	}
	all := err == nil
	jvms, err := JVMs(ctx, host, false)
	if err != nil {
		return nil, err
	}
	for _, jvm := range jvms {
		if name, _ := jvm.Main(); jvm.Attachable() && (all || strings.Contains(name, word)) {
			pids = append(pids, jvm.PID)
		}
	}
	if pids == nil {
		return nil, fmt.Errorf("Could not find any processes matching : '%s'", word)
	}
	return pids, nil
}
