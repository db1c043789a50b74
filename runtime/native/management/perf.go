package management

import (
	"encoding/binary"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
	"govm/runtime/thread"
)

// Counter is a performance counter that the library adds. Variability and Units have hsperfdata's numbers.
type Counter struct {
	Name               string
	Variability, Units int32
	// Length is the size of a text, and 0 for a long.
	Length  int
	Initial []byte
}

var (
	bufferAddress  = env.Field[int64]{Class: "java/nio/Buffer", Name: "address"}
	bufferCapacity = env.Field[int32]{Class: "java/nio/Buffer", Name: "capacity"}
)

func (b *Beans) perfNatives(m env.Methods) {
	const buffer = "Ljava/nio/ByteBuffer;"
	add := func(t *env.Thread, a env.Args, length int, initial []byte) env.Value {
		name := t.String(t.NonNull(a.Ref(1)))
		counter := Counter{Name: name, Variability: a.Int(2), Units: a.Int(3), Length: length, Initial: initial}
		return misc.NewDirectBuffer(t, b.daemon.AddCounter(counter))
	}
	m.Empty("registerNatives()V")
	m.Add("createLong(Ljava/lang/String;IIJ)"+buffer, func(t *env.Thread, a env.Args) env.Value {
		return add(t, a, 0, binary.NativeEndian.AppendUint64(nil, uint64(a.Long(4))))
	})
	m.Add("createByteArray(Ljava/lang/String;II[BI)"+buffer, func(t *env.Thread, a env.Args) env.Value {
		length, value := max(1, int(a.Int(5))), heap.Elements[byte](t.NonNull(a.Ref(4)))
		return add(t, a, length, value[:min(len(value), length)])
	})
	m.Add("attach(Ljava/lang/String;II)"+buffer, func(t *env.Thread, a env.Args) env.Value {
		return b.attach(t, t.String(a.Ref(1)), int(a.Int(2)), a.Int(3) != 0)
	})
	m.Add("attach0(I)"+buffer, func(t *env.Thread, a env.Args) env.Value {
		return b.attach(t, "", int(a.Int(1)), false)
	})
	addVoid(m, "detach("+buffer+")V", func(t *env.Thread, a env.Args) {
		mapped := sys.Memory(*bufferAddress.At(t.NonNull(a.Ref(1))), int(*bufferCapacity.At(a.Ref(1))))
		if unsafe.SliceData(mapped) != unsafe.SliceData(b.daemon.OwnCounters()) {
			t.Check(unix.Munmap(mapped))
		}
	})
	addLong(m, "highResCounter", func(*env.Thread) int64 { return thread.Now() })
	m.Add("highResFrequency()J", env.Constant(env.Long(time.Second)))
}

// attach maps a VM's counters. Those of another VM are for reading only.
func (b *Beans) attach(t *env.Thread, user string, pid int, writable bool) env.Value {
	if pid == 0 || pid == os.Getpid() {
		return misc.NewDirectBuffer(t, b.daemon.OwnCounters())
	}
	if writable {
		t.Throw(illegalArgument, "Unsupported access mode")
	}
	var mapped []byte
	orThrow(t, illegalArgument, func() error {
		path, err := b.daemon.CountersPath(user, pid)
		if err == nil {
			mapped, err = sys.MapFile(path, unix.O_NOFOLLOW)
		}
		return err
	})
	return misc.NewDirectBuffer(t, mapped)
}
