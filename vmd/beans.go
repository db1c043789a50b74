package vmd

import (
	"io"
	"slices"
	"strings"
	"time"

	"govm/attach/dumpfile"
	"govm/attach/endpoint"
	"govm/attach/perfdata"
	"govm/attach/server"
	"govm/internal/dcmd"
	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/native/management"
)

// managed is the daemon as the management beans see it.
type managed struct{ *daemon }

func (d managed) Flags() []management.Flag {
	return convert(d.flags.Settings(), func(f *pb.Flag) management.Flag {
		origin := f.Origin.String()
		switch f.Origin {
		case pb.Flag_COMMAND_LINE:
			origin = "VM_CREATION"
		case pb.Flag_ENVIRONMENT:
			origin = "ENVIRON_VAR"
		case pb.Flag_ATTACH:
			origin = "ATTACH_ON_DEMAND"
		default:
		}
		return management.Flag{Name: f.Name, Type: f.Type, Value: f.Value, Origin: origin, Manageable: f.Manageable}
	})
}

func (d managed) SetFlag(name, value string) error {
	return d.flags.Manage(name, value, pb.Flag_MANAGEMENT)
}

func (d managed) Verbose(log management.Log) bool {
	if log == management.GCLog {
		return d.log.VerboseGC()
	}
	return d.log.VerboseClasses()
}

// SetVerbose pauses, so that no collection is logged by half.
func (d managed) SetVerbose(log management.Log, on bool) {
	d.vm.StopTheWorld(nil, func() {
		if log == management.GCLog {
			d.log.SetVerboseGC(on)
		} else {
			d.log.SetVerboseClasses(on)
		}
	})
}

func (d managed) CompileTime() time.Duration { return d.counters.Compiler.Time() }

func (d managed) DumpHeap(path string, live bool) error {
	_, err := dumpfile.Write(path, false, func(w io.Writer) error { return d.service.DumpHeap(w, live) })
	return err
}

func (managed) Commands() []dcmd.Command { return server.ProgramCommands() }

func (d managed) Execute(line string) (string, error) { return d.server.Execute(line) }

func (d managed) AddCounter(c management.Counter) []byte {
	units := pb.Counter_Units(c.Units)
	variability := pb.Counter_Variability(c.Variability)
	return d.counters.File.Add(c.Name, units, variability, c.Length, c.Initial)
}

func (d managed) OwnCounters() []byte { return d.counters.File.Memory() }

func (managed) CountersPath(user string, pid int) (string, error) {
	return perfdata.Find(endpoint.Tmp, user, pid)
}

// startAgent starts the JMX agent if the command line has any of its properties, as java does.
func (d *daemon) startAgent(t *env.Thread) {
	forAgent := func(p env.Property) bool { return strings.HasPrefix(p.Key, "com.sun.management") }
	if slices.ContainsFunc(d.properties, forAgent) {
		management.CallAgent(t, "startAgent", "()V")
	}
}

func convert[From, To any](list []From, each func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = each(item)
	}
	return converted
}
