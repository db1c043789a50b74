package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"govm/attach/endpoint"
)

// hang is how long anything may take.
const hang = time.Minute

// process is govmd or gojstatd. Both its streams go to one log.
type process struct {
	*exec.Cmd
	input io.Closer
	log   string
	// announced is what it said when it was ready: its addresses.
	announced []string
	levels    levels
}

// start returns when the process has printed what ready matches.
func (s *soak) start(ctx context.Context, folder, name, ready string, args ...string) (*process, error) {
	p := &process{Cmd: exec.CommandContext(ctx, s.Command(name), args...), log: filepath.Join(folder, name+".log")}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.Dir = folder
	p.Env = s.Env
	p.Stdout = log
	p.Stderr = log
	if p.input, err = p.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	for began := time.Now(); time.Since(began) < hang && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if match := regexp.MustCompile(ready).FindStringSubmatch(p.output()); match != nil {
			p.announced = match[1:]
			return p, nil
		}
	}
	p.kill()
	return nil, fmt.Errorf("%s did not start:\n%s", name, p.output())
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// complaints looks in the VM's log, which should have only the port and thread dumps.
func (p *process) complaints() error {
	complaint := regexp.MustCompile(`(?m)^(SEVERE|Exception|panic|fatal|#|.*warning:).*(\n.*){0,10}`)
	if found := complaint.FindString(p.output()); found != "" {
		return fmt.Errorf("the VM printed:\n%s", found)
	}
	return nil
}

// finish lets the VM end, which it must do cleanly.
func (p *process) finish() error {
	defer time.AfterFunc(hang, func() { _ = p.Process.Kill() }).Stop()
	err := errors.Join(p.input.Close(), p.Wait(), p.complaints())
	if _, missing := os.Lstat(filepath.Join(endpoint.Tmp, endpoint.AttachSocket(p.Process.Pid))); missing == nil {
		return errors.Join(err, errors.New("the VM left its socket behind"))
	}
	return err
}
