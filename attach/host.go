package attach

import (
	"context"

	"govm/attach/discover"
	"govm/proto/govmv1/rpc"
)

// Host is a machine with JVMs: this one, or one behind gojstatd.
type Host interface {
	// List attaches to nothing. With commandLines it fails where those are withheld.
	List(ctx context.Context, commandLines bool) ([]*rpc.JVM, error)
	Close() error
}

// Local is this machine.
type Local struct{}

// List gives the JVMs that the caller may inspect.
func (Local) List(context.Context, bool) ([]*rpc.JVM, error) {
	found, err := discover.JVMs()
	jvms := make([]*rpc.JVM, len(found))
	for i, f := range found {
		cpu, resident := f.Usage()
		jvms[i] = &rpc.JVM{
			Pid: int32(f.PID), Counters: f.Sample, Stopped: f.Stopped(),
			CpuNs: cpu.Nanoseconds(), ResidentBytes: resident, ContainerId: f.ContainerID(),
		}
		if f.Err != nil {
			jvms[i].Error = f.Err.Error()
		}
	}
	return jvms, err
}

// Close has nothing to release.
func (Local) Close() error { return nil }
