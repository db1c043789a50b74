package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/discover"
	"govm/attach/endpoint"
)

// Settings has the events that a recording enables, by their names, each with its further settings.
type Settings map[string]map[string]string

// document is the settings as a .jfc file.
func (s Settings) document() []byte {
	text := []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<configuration version="2.0">`)
	for event, settings := range s {
		text = fmt.Appendf(text, "\n"+`<event name="%s"><setting name="enabled">true</setting>`, event)
		for name, value := range settings {
			text = fmt.Appendf(text, `<setting name="%s">%s</setting>`, name, html.EscapeString(value))
		}
		text = append(text, "</event>"...)
	}
	return append(text, "\n</configuration>\n"...)
}

// Recording is one that a tool wants of Flight Recorder.
type Recording struct {
	Settings Settings
	Length   time.Duration
	// Read gets the file, also of a recording that ended early.
	Read func(file io.Reader, span Span) error
}

// Span is the part of a recording in which all its settings held.
type Span struct {
	Started time.Time
	// CPU is the processor time that the whole VM used in it, or 0 if that is unknown.
	CPU time.Duration
}

// Unsupported says why a VM cannot do something. It matches errors.ErrUnsupported.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Is makes it match errors.ErrUnsupported.
func (Unsupported) Is(target error) bool { return target == errors.ErrUnsupported }

// RecorderAllowance is how much longer than the timeout a VM may take to start or end a recording. The first start
// loads the recorder, which takes seconds of processor time from a VM that may have none to spare.
const RecorderAllowance = 30 * time.Second

const (
	// shortestRecording is the least duration that the recorder takes.
	shortestRecording = time.Second
	// spareSpace must stay free, because HotSpot crashes if it cannot write a recording.
	spareSpace = 64 << 20
)

// recorder drives one recording on a VM of this machine.
type recorder struct {
	vm       Target
	patience *Patience
	// The recording has the name of its folder.
	*scratch
}

// Record has a VM of this machine make a recording. The VM itself ends it in time, whatever becomes of the tool.
// It has a name and a private folder of its own, so that no other recording is touched.
// If it ends early, Read is still called, and the error says why.
func Record(ctx context.Context, vm Target, process *discover.Process, patience *Patience, wanted Recording) error {
	folder, err := newScratch(process, wanted.Length)
	r := &recorder{vm, patience, folder}
	if err == nil {
		defer folder.close()
		err = r.prepare(wanted.Settings)
	}
	if err != nil {
		return Unsupported("a recording needs the VM's /tmp: " + err.Error())
	}

	// Once the VM has the request it will start, so an interruption must wait for the answer to be able to stop it.
	unhurried, cancel := afterGrace(ctx)
	defer cancel()
	if err := r.start(unhurried, wanted.Length); err != nil {
		return err
	}
	started, before := time.Now(), cpuTime(process.PID)
	early := r.wait(ctx, wanted.Length)
	span := Span{Started: started, CPU: max(cpuTime(process.PID)-before, 0)}
	if early != nil || wanted.Length < shortestRecording {
		_, _ = r.ask(unhurried, "JFR.stop name="+r.name) // a VM that has ended has written the file on its way out
	}
	early = cmp.Or(early, r.awaitEnd(unhurried))
	file, err := r.open(recordingFile)
	if err != nil {
		return cmp.Or(early, fmt.Errorf("the VM wrote no recording: %w", err))
	}
	defer file.Close()
	return cmp.Or(wanted.Read(file, span), early)
}

// cpuTime reads the clock that clock_getcpuclockid would name. It is 0 for a process that has gone.
func cpuTime(pid int) time.Duration {
	const scheduledTime = 2
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|scheduledTime), &used)
	return time.Duration(used.Nano())
}

// afterGrace returns a context that ends a little after its parent, before a tool that was interrupted gives up.
func afterGrace(parent context.Context) (context.Context, func()) {
	const grace = 1500 * time.Millisecond
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, func() { cancel(context.Cause(parent)) }) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (r *recorder) prepare(settings Settings) error {
	if err := r.checkSpace(); err != nil {
		return err
	}
	return errors.Join(r.write(settingsFile, settings.document()), r.write(recordingFile, nil))
}

func (r *recorder) checkSpace() error {
	if !r.hasFree(spareSpace) {
		return fmt.Errorf("%s has less than %d MB free", endpoint.Tmp, spareSpace>>20)
	}
	return nil
}

// ask returns a command's answer. The commands of the recorder tell of failure only in their text.
func (r *recorder) ask(ctx context.Context, command string) (string, error) {
	var answer strings.Builder
	r.patience.Extend(RecorderAllowance)
	err := r.vm.Execute(ctx, command, &answer)
	if errors.Is(err, Refusal("")) {
		err = nil
	}
	return answer.String(), err
}

func (r *recorder) start(ctx context.Context, length time.Duration) error {
	answer, err := r.ask(ctx, fmt.Sprintf("JFR.start name=%s settings=%s duration=%dms filename=%s dumponexit=true",
		r.name, r.path(settingsFile), max(length, shortestRecording).Milliseconds(), r.path(recordingFile)))
	switch {
	case strings.Contains(answer, "Started recording"):
		return nil
	case err != nil && !strings.Contains(err.Error(), "Exception"): // the VM was not reached
		return err
	case err != nil:
		answer = err.Error()
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	return Unsupported("Flight Recorder does not start: " + strings.TrimSuffix(reason, "."))
}

// wait returns why the recording must end before its time, if it must.
func (r *recorder) wait(ctx context.Context, length time.Duration) error {
	const lookEvery = 200 * time.Millisecond
	for end := time.Now().Add(length); time.Now().Before(end); {
		if err := r.patience.Pause(ctx, min(lookEvery, time.Until(end))); err != nil {
			return err
		}
		if _, err := discover.Status(r.process.PID); err != nil {
			return errors.New("the VM has ended")
		}
		if err := r.checkSpace(); err != nil {
			return err
		}
	}
	return nil
}

// awaitEnd waits until the VM has forgotten the recording, which it does once the file is written.
func (r *recorder) awaitEnd(ctx context.Context) error {
	err := poll(ctx, time.Minute, func() error {
		answer, err := r.ask(ctx, "JFR.check")
		if err == nil && strings.Contains(answer, r.name) {
			return errNotYet
		}
		return err
	})
	if errors.Is(err, errNotYet) {
		return errors.New("the VM has not finished the recording a minute after its end")
	}
	return err
}
