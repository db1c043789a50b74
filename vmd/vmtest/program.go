// Package vmtest runs Java programs on the real govmd and on the JDK's java, for tests and benchmarks.
//
// A program is one file Name.java in the default package, with the main class Name. It runs in an empty folder.
// Its leading comment lines may say:
//
//	// flags: -Xss1m       options for both VMs
//	// args: a 'b c'       the program's arguments
//	// stdin: text         a line of standard input; may be repeated
//	// release: 21         the oldest JDK that compiles it
//	// until: 21           the newest JDK on which govmd is to behave as java does
//	// stderr: compare     standard error must match too
//	// timeout: 120        seconds allowed; 60 by default
//
// A folder's programs are compiled together; in one named core, without invokedynamic for string concatenation.
// A file with no main method is shared code, and so is ../../helpers. Binaries and classes are kept
// under build/ in the repository.
package vmtest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"govm/vmd/launcher"
)

// Program is a compiled Java program and its header.
type Program struct {
	Name, Classes  string
	Flags, Args    []string
	Stdin          string
	CompareStderr  bool
	Timeout        time.Duration
	release, until int
}

// Load compiles the programs of a folder that the JDK is new enough for.
func (w *Workspace) Load(folder string) ([]Program, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.java")) // the pattern is well-formed
	if len(paths) == 0 {
		return nil, fmt.Errorf("no Java programs in %s", folder)
	}
	helpers, _ := filepath.Glob(filepath.Join(folder, "../../helpers/*.java"))
	paths = append(paths, helpers...)
	javac := []string{
		"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-proc:none", "-nowarn", "-encoding", "UTF-8",
	}
	if filepath.Base(folder) == "core" {
		javac = append(javac, "-XDstringConcat=inline")
	}
	key := sha256.New()
	fmt.Fprintln(key, w.JDK, javac)
	var programs []Program
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		p := Program{Name: strings.TrimSuffix(filepath.Base(path), ".java"), Timeout: time.Minute, until: math.MaxInt}
		if err := p.readHeader(string(source)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if p.release > w.JDK.Feature || p.until < w.JDK.Feature {
			continue
		}
		fmt.Fprintf(key, "%s %q", p.Name, source)
		javac = append(javac, path)
		if at := slices.Index(p.Flags, "--add-modules"); at >= 0 {
			javac = append(javac, p.Flags[at:at+2]...)
		}
		if bytes.Contains(source, []byte("void main(")) {
			programs = append(programs, p)
		}
	}
	if len(programs) == 0 {
		return nil, nil
	}
	classes := filepath.Join(w.build, "classes", fmt.Sprintf("%x", key.Sum(nil)[:12]))
	for i := range programs {
		programs[i].Classes = classes
	}
	return programs, locked(classes, func() error {
		if _, err := os.Stat(classes); err == nil {
			return nil
		}
		if err := w.command(w.JDKTool("javac"), append([]string{"-d", classes + ".part"}, javac...)...); err != nil {
			return err
		}
		return os.Rename(classes+".part", classes)
	})
}

func (p *Program) readHeader(source string) error {
	for line := range strings.Lines(source) {
		comment, isComment := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "//")
		if !isComment && strings.TrimSpace(line) != "" {
			break
		}
		key, value, _ := strings.Cut(strings.TrimLeft(comment, " "), ":")
		var words []string
		var err error
		value = strings.TrimPrefix(value, " ")
		switch key {
		case "flags":
			words, err = launcher.SplitOptions(value)
			p.Flags = append(p.Flags, words...)
		case "args":
			words, err = launcher.SplitOptions(value)
			p.Args = append(p.Args, words...)
		case "stdin":
			p.Stdin += value + "\n"
		case "release":
			p.release, err = strconv.Atoi(value)
		case "until":
			p.until, err = strconv.Atoi(value)
		case "stderr":
			p.CompareStderr = value == "compare"
		case "timeout":
			p.Timeout, err = time.ParseDuration(value + "s")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// Result is how a run went.
type Result struct {
	Status         int
	Stdout, Stderr string
	Wall           time.Duration
	// Memory is the peak resident size in bytes.
	Memory int64
}

// Run runs a program on a VM, with flags in front of the program's own. A timeout is an error.
func (w *Workspace) Run(ctx context.Context, p Program, vm string, flags ...string) (Result, error) {
	folder, err := os.MkdirTemp("", "vmtest")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, vm, slices.Concat(flags, p.Flags, []string{"-cp", p.Classes, p.Name}, p.Args)...)
	cmd.Dir, cmd.Env = folder, w.Env
	cmd.Stdin = strings.NewReader(p.Stdin)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // a child of the program may hold the pipes
	began := time.Now()
	err = cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		return Result{}, fmt.Errorf("%s: %w\n%s%s", cmd, errors.Join(ctx.Err(), err), &stdout, &stderr)
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	status := cmd.ProcessState.ExitCode()
	return Result{status, stdout.String(), stderr.String(), time.Since(began), usage.Maxrss << 10}, nil
}
