package jstack

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/dumpfile"
	"govm/tools/command"
	"govm/tools/connect"
	"govm/tools/flame"
	"govm/tools/input"
	"govm/tools/output"
	"govm/tools/profile"
	"govm/tools/record"
)

// profiling is one run of -profile.
type profiling struct {
	call *command.Call
	w    *output.Writer
	most int
	// event is "" if none was asked for.
	event profile.Event
	// path is where to save, and extension its kind.
	path, extension string
	base            *profile.Profile
}

func runProfile(call *command.Call, w *output.Writer, most int) (err error) {
	r := &profiling{call: call, w: w, most: most, path: call.String("o")}
	r.extension = strings.ToLower(filepath.Ext(r.path))
	if r.event, err = eventOf(call); err != nil {
		return err
	}
	if call.IsSet("diff") && !slices.Contains([]string{".html", ".htm", ".svg"}, r.extension) && r.path != "" {
		return command.Usagef("-diff saves only as .html or .svg")
	}
	word := call.String("profile")
	if err := output.CheckWritable(r.path, word, call.String("diff")); err != nil {
		return err
	}
	if _, err := time.ParseDuration(word); call.NArg() > 0 || err == nil && !input.IsFile(word) {
		return r.ofVM()
	}
	if call.IsSet("interval") {
		return command.Usagef("-interval needs a running VM")
	}
	p, err := readProfile(word, r.event)
	if err != nil {
		return err
	}
	if err := r.readBase(p.Event); err != nil {
		return err
	}
	return r.deliver(p, nil)
}

func eventOf(call *command.Call) (profile.Event, error) {
	event := profile.Event(call.String("event"))
	switch {
	case call.IsSet("event") && !slices.Contains(profile.Events(), event):
		return "", command.Usagef("-event takes cpu, wall, alloc, lock or live, not %q", event)
	case call.Bool("wall") && cmp.Or(event, profile.Wall) != profile.Wall:
		return "", command.Usagef("-wall is -event wall: give one event")
	case call.Bool("wall"):
		return profile.Wall, nil
	}
	return event, nil
}

// intervalOf reads a time, or for allocation a size such as 512k.
func intervalOf(call *command.Call, event profile.Event) (int64, error) {
	if event.Unit() != profile.Bytes || !call.IsSet("interval") {
		interval, err := call.Time("interval", 0)
		return int64(interval), err
	}
	word := strings.ToLower(call.String("interval"))
	digits := strings.TrimRight(word, "km")
	size, err := strconv.ParseUint(digits, 10, 32)
	shift, known := map[string]int{"": 0, "k": 10, "m": 20}[word[len(digits):]]
	if err != nil || size == 0 || !known {
		return 0, command.Usagef("for %s, -interval takes a size such as 512k, not %q", event, call.String("interval"))
	}
	return int64(size) << shift, nil
}

func readProfile(name string, event profile.Event) (*profile.Profile, error) {
	source, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	return record.Read(source, event)
}

func (r *profiling) readBase(event profile.Event) (err error) {
	if r.call.IsSet("diff") {
		r.base, err = readProfile(r.call.String("diff"), event)
	}
	return err
}

func (r *profiling) ofVM() (err error) {
	request := record.Request{Event: cmp.Or(r.event, profile.CPU)}
	if request.Length, err = r.call.Time("profile", 0); err != nil {
		return err
	}
	if request.Interval, err = intervalOf(r.call, request.Event); err != nil {
		return err
	}
	if err := r.readBase(request.Event); err != nil {
		return err
	}
	var recording bytes.Buffer
	if r.extension == ".jfr" {
		request.Recording = &recording
	}
	saved := 0
	return each(r.call, func(ctx context.Context, jvm connect.JVM) error {
		if saved != 0 && r.path != "" {
			return fmt.Errorf("%s already holds the profile of %d: give one pid", r.path, saved)
		}
		p, err := record.Take(ctx, jvm, request)
		if err != nil {
			return err
		}
		saved = jvm.PID
		return r.deliver(p, recording.Bytes())
	})
}

// deliver saves a profile and prints its report. The recording is the VM's own, if there is one.
func (r *profiling) deliver(p *profile.Profile, recording []byte) error {
	if r.w.Format == output.CSV || r.w.Format == output.Tabular { // which have no place for them
		r.call.Warn("Source: %s.", output.Text(p.Source))
		for _, note := range p.Notes {
			r.call.Warn("%s", output.Text(note))
		}
	}
	return cmp.Or(r.save(p, recording), p.Report(r.most, r.base).Write(r.w))
}

func (r *profiling) save(p *profile.Profile, recording []byte) error {
	var content []byte
	switch r.extension {
	case ".html", ".htm":
		content = flame.Page(p, r.base).Bytes()
	case ".svg":
		content = flame.SVG(p, r.base)
	case ".collapsed", ".folded":
		content = p.Collapsed()
	case ".jfr":
		if recording == nil {
			// Collapsed stacks may count bytes or nanoseconds, each of which would become an event.
			const mostEvents = 20_000_000
			if count, _ := p.Total(); count > mostEvents {
				return fmt.Errorf("%s was not saved: %d samples are too many for it; try .pprof", r.path, count)
			}
			recording = p.JFR()
		}
		return dumpfile.SaveBytes(r.path, dumpfile.Private, recording)
	default:
		if r.path == "" {
			return nil
		}
		if r.extension != ".pprof" && !strings.HasSuffix(strings.ToLower(r.path), ".pb.gz") {
			r.call.Warn("%s is in pprof's format, as it does not end in .html, .svg, .collapsed or .jfr", r.path)
		}
		content = p.Pprof()
	}
	return dumpfile.SaveBytes(r.path, dumpfile.Shared, content)
}
