package vmd

import (
	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/vmd/recorder"
)

func (d *daemon) newRecorder() *recorder.Recorder {
	return recorder.New(recorder.Daemon{
		Allowed: d.flags.FlightRecorder, Heap: &d.flags.Config, Log: d.log, Flags: d.flags.Settings,
		Info:       func() *pb.VMInfo { return d.service.Info() },
		ThreadDump: func() (string, error) { return d.server.Execute("Thread.print") },
	})
}

// startRecordings ends the VM if the command line asks for one that cannot be made.
func (d *daemon) startRecordings(t *env.Thread) {
	if err := d.recorder.Start(t, d.launch.RecorderOptions, d.launch.Recordings); err != nil {
		t.VM.FailToStart(err.Error())
	}
}
