// Package record makes profiles: of a running VM from the best source that it has, or from a file.
package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"govm/attach"
	"govm/attach/discover"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/profile"
	"govm/tools/threads"
)

// Request says what to sample, and for how long.
type Request struct {
	Event  profile.Event
	Length time.Duration
	// Interval is nanoseconds between samples, bytes between samples of allocation, or the nanoseconds of the
	// shortest wait for a lock. 0 leaves it to the source.
	Interval int64
	// NoDumps rules thread dumps out, which stop the program.
	NoDumps bool
	// Recording, if set, gets the profile as a file of Flight Recorder: the VM's own if it made one.
	Recording io.Writer
}

// RequestOf is a request of the gRPC API that has been checked.
func RequestOf(wire *pb.ProfileRequest) Request {
	event := profile.Events()[wire.Event-1]
	return Request{Event: event, Length: time.Duration(wire.DurationNs), Interval: wire.Interval}
}

func (r Request) wire() *pb.ProfileRequest {
	event := pb.ProfileEvent(slices.Index(profile.Events(), r.Event) + 1)
	return &pb.ProfileRequest{Event: event, Interval: r.Interval, DurationNs: int64(r.Length)}
}

// Take profiles a VM with its own sampler, or else with Flight Recorder, or else by thread dumps. If the context or
// the VM ends early, the profile has what was sampled until then, and a note. An error that matches
// errors.ErrUnsupported says that the VM has no source for the event. The JVM must have its Patience.
func Take(ctx context.Context, jvm connect.JVM, request Request) (*profile.Profile, error) {
	var recording bytes.Buffer
	p, err := fromVM(ctx, jvm, request, &recording)
	timed := request.Event == profile.CPU || request.Event == profile.Wall
	if errors.Is(err, errors.ErrUnsupported) && timed && !request.NoDumps {
		reason := err
		interval := cmp.Or(time.Duration(request.Interval), 20*time.Millisecond)
		p, err = threads.Sample(ctx, jvm, request.Event, request.Length, interval)
		if p != nil {
			p.Note("There is no better source: %v.", reason)
		}
	}
	if p == nil {
		return nil, err
	}
	p.PID = jvm.PID
	if err != nil {
		p.Note("The profile ends early: %v.", err)
	}
	if request.Recording == nil {
		return p, nil
	}
	if recording.Len() == 0 {
		recording.Write(p.JFR())
	}
	_, err = recording.WriteTo(request.Recording)
	return p, err
}

// fromVM keeps the VM's recording if there is one and the request asks for it.
func fromVM(ctx context.Context, jvm connect.JVM, request Request, kept *bytes.Buffer) (p *profile.Profile, _ error) {
	read := func(recording io.Reader) (err error) {
		if request.Recording != nil {
			recording = io.TeeReader(recording, kept)
		}
		p, _, err = readRecording(recording, request.Event)
		return err
	}
	if remote, ok := jvm.Target.(attach.RemoteRecorder); ok && request.Recording != nil {
		jvm.Patience.Extend(request.Length + attach.RecorderAllowance)
		var recording bytes.Buffer
		if err := remote.Record(ctx, request.wire(), &recording); err != nil {
			return nil, err
		}
		err := read(&recording)
		return p, err
	}
	if !IsLocalHotSpot(jvm) {
		return fromSampler(ctx, jvm, request)
	}
	settings := settingsFor(request)
	if settings == nil {
		return nil, attach.Unsupported("Flight Recorder does not sample threads that wait")
	}
	err := attach.Record(ctx, jvm.Target, jvm.Process, jvm.Patience, attach.Recording{
		Settings: settings, Length: request.Length,
		Read: func(file io.Reader, span attach.Span) error {
			err := read(file)
			if err == nil && request.Event == profile.CPU {
				noteUnseenTime(p, span.CPU)
			}
			return err
		},
	})
	if p != nil && request.Interval != 0 && request.Event.Unit() == profile.Bytes {
		p.Note("The interval was ignored: Flight Recorder samples when a thread needs a new allocation buffer.")
	}
	return p, err
}

// noteUnseenTime warns of samples that say little about a VM that is busy.
func noteUnseenTime(p *profile.Profile, used time.Duration) {
	if _, seen := p.Total(); p.Unit == profile.Nanoseconds && used > p.Length/10 && seen < int64(used)/2 {
		p.Note("The VM used %.2f s of processor time, and most of that is in no sample. "+
			"The recorder sees no collector, compiler or native code, and drops a sample whose stack it cannot walk. "+
			"Try -top, or -event wall.", used.Seconds())
	}
}

// IsLocalHotSpot tells a VM whose Flight Recorder the tool has to drive itself.
func IsLocalHotSpot(jvm connect.JVM) bool {
	return jvm.Process.Host == "" && jvm.Process.Kind != discover.Govmd
}

// Allowance is the time that gojstatd may need to drive a VM's Flight Recorder, beyond the length that was asked for.
func Allowance(jvm connect.JVM) time.Duration {
	if jvm.Process.Host == "" {
		return 0
	}
	return attach.RecorderAllowance
}

// settingsFor returns nil if the recorder has no events for the request. None of the events holds the program's
// arguments or environment.
func settingsFor(request Request) attach.Settings {
	type set = map[string]string
	nanoseconds := func(usual, least time.Duration) string {
		return fmt.Sprint(max(cmp.Or(request.Interval, int64(usual)), int64(least)), " ns")
	}
	settings := attach.Settings{"jdk.ActiveSetting": nil, "jdk.DataLoss": nil}
	switch request.Event {
	case profile.CPU:
		period := set{"period": nanoseconds(10*time.Millisecond, time.Millisecond)}
		settings["jdk.ExecutionSample"] = period
		settings["jdk.NativeMethodSample"] = period
		settings["jdk.BooleanFlag"] = set{"period": "beginChunk"}
	case profile.Alloc:
		settings["jdk.ObjectAllocationInNewTLAB"] = set{"stackTrace": "true"}
		settings["jdk.ObjectAllocationOutsideTLAB"] = set{"stackTrace": "true"}
		settings["jdk.ObjectAllocationSample"] = set{"stackTrace": "true", "throttle": "300/s"} // for the JDK's views
	case profile.Lock:
		waits := set{"stackTrace": "true", "threshold": nanoseconds(100*time.Microsecond, 0)}
		settings["jdk.JavaMonitorEnter"] = waits
		settings["jdk.ThreadPark"] = waits
	case profile.Live:
		settings["jdk.OldObjectSample"] = set{"stackTrace": "true", "cutoff": "0 ns"} // 0 spares a walk of the heap
	default:
		return nil
	}
	return settings
}
