// Package fakevm is a VM with a fixed state, for the tests of the attach server and the tools.
package fakevm

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"govm/attach/perfdata"
	"govm/attach/resident"
	pb "govm/proto/govmv1"
)

// VM implements server.VM.
type VM struct {
	Counters *perfdata.File
	// DumpSize is the length of a heap dump, a multiple of 4096.
	DumpSize int
	// Dumps counts the dumps that have ended, well or not.
	Dumps atomic.Int32

	started     time.Time
	collections perfdata.Long
	lock        sync.Mutex
	flags       []*pb.Flag
}

// New returns a VM whose main class is Fake.
func New() (*VM, error) {
	counters, err := perfdata.New()
	if err != nil {
		return nil, err
	}
	counters.ConstantString("sun.rt.javaCommand", "demo.Fake one two")
	counters.ConstantString("java.rt.vmArgs", "-Xmx64m")
	counters.ConstantString("java.rt.vmFlags", "")
	counters.Constant("sun.rt.createVmBeginTime", pb.Counter_NONE, time.Now().UnixMilli())
	counters.Constant("sun.os.hrt.frequency", pb.Counter_HERTZ, 1e9)
	return &VM{
		Counters: counters, DumpSize: 1 << 20, started: time.Now(),
		collections: counters.Long("sun.gc.collector.1.invocations", pb.Counter_EVENTS, pb.Counter_MONOTONIC),
		flags: []*pb.Flag{
			{Name: "MaxHeapSize", Type: "size_t", Value: "67108864", Origin: pb.Flag_COMMAND_LINE},
			{Name: "HeapDumpPath", Type: "ccstr", Origin: pb.Flag_DEFAULT, Manageable: true},
			{
				Name: "HeapDumpOnOutOfMemoryError", Type: "bool", Value: "false", Origin: pb.Flag_DEFAULT,
				Manageable: true,
			},
			{Name: "MinHeapFreeRatio", Type: "uintx", Value: "40", Origin: pb.Flag_DEFAULT, Manageable: true},
		},
	}, nil
}

func (v *VM) Info() *pb.VMInfo {
	return &pb.VMInfo{
		Name: "Fake VM", Version: "1.0", Mode: "interpreted mode",
		JavaVersion: "17.0.1", StartTimeMs: v.started.UnixMilli(),
		VmArguments: []string{"-Xmx64m"}, JavaCommand: "demo.Fake one two", ClassPath: ".",
	}
}

func (v *VM) Properties() (*pb.Properties, error) {
	return &pb.Properties{Entries: []*pb.Properties_Entry{
		{Key: "java.vm.version", Value: "1.0"}, {Key: "odd key", Value: "a:b\né"},
	}}, nil
}

func (v *VM) Flags() (copies []*pb.Flag) {
	v.lock.Lock()
	defer v.lock.Unlock()
	for _, flag := range v.flags {
		copies = append(copies, proto.CloneOf(flag))
	}
	return copies
}

func (v *VM) SetFlag(name, value string) error {
	if number, _ := strconv.Atoi(value); name == "MinHeapFreeRatio" && number > 100 {
		return errors.New("MinHeapFreeRatio error: must have value in range [0...100]")
	}
	v.lock.Lock()
	defer v.lock.Unlock()
	for _, flag := range v.flags {
		if flag.Name == name {
			flag.Value, flag.Origin = value, pb.Flag_ATTACH
		}
	}
	return nil
}

// Threads has two threads in a deadlock, and one whose name is not UTF-8.
func (v *VM) Threads(bool) (*pb.ThreadDump, error) {
	blocked := func(name string, id int64, wanted, held uint64) *pb.Thread {
		allocated := new(uint64(200 << 10))
		return &pb.Thread{Name: name, Id: id, Priority: 5, State: pb.Thread_BLOCKED,
			AllocatedBytes: allocated, Frames: []*pb.Frame{{
				ClassName: "demo.Fake", Method: "run", File: "Fake.java", Line: 7, Locks: []*pb.Lock{
					{Kind: pb.Lock_WAITING_TO_LOCK, Object: &pb.Object{Address: wanted, ClassName: "demo.Fork"}},
					{Kind: pb.Lock_LOCKED, Object: &pb.Object{Address: held, ClassName: "demo.Fork"}},
				},
			}}}
	}
	lone := &pb.Thread{Name: "lone \xed\xa0\x80", Id: 1, State: pb.Thread_RUNNABLE}
	return &pb.ThreadDump{
		Threads:   []*pb.Thread{lone, blocked("left", 2, 8, 16), blocked("right", 3, 16, 8)},
		Deadlocks: []*pb.Deadlock{{ThreadIds: []int64{2, 3}}},
	}, nil
}

func (v *VM) Histogram(live bool) (*pb.Histogram, error) {
	forks := uint64(5)
	if live {
		forks = 2
	}
	return &pb.Histogram{Rows: []*pb.Histogram_Row{
		{ClassName: "demo.Fork", Instances: forks, Bytes: 16 * forks},
		{ClassName: "[B", Module: "java.base@17.0.1", Instances: 10, Bytes: 4000},
	}}, nil
}

// WriteDump writes what a dump of that size holds: numbered pages.
func WriteDump(w io.Writer, size int) error {
	page := make([]byte, 4096)
	for offset := 0; offset < size; offset += len(page) {
		binary.BigEndian.PutUint64(page, uint64(offset))
		if _, err := w.Write(page); err != nil {
			return err
		}
	}
	return nil
}

func (v *VM) DumpHeap(w io.Writer, _ bool) error {
	defer v.Dumps.Add(1)
	return WriteDump(w, v.DumpSize)
}

func (v *VM) Heap() (*pb.HeapSummary, error) {
	const mb = 1 << 20
	area := func(name string, address, used, capacity uint64, spaces ...*pb.HeapSummary_Area) *pb.HeapSummary_Area {
		return &pb.HeapSummary_Area{
			Name: name, Address: address * mb, Used: used * mb, Capacity: capacity * mb, Max: 32 * mb, Spaces: spaces,
		}
	}
	metaspace := area("", 0, 1, 2)
	return &pb.HeapSummary{Collector: pb.HeapSummary_SERIAL, Metaspace: metaspace, Generations: []*pb.HeapSummary_Area{
		area("def new generation", 64, 2, 9, area("eden", 64, 2, 8), area("from", 72, 0, 1), area("to", 73, 0, 1)),
		area("tenured generation", 96, 5, 20, area("the", 96, 5, 20)),
	}}, nil
}

func (v *VM) Resident() (resident.Usage, error) {
	return resident.Usage{resident.Heap: {Reserved: 64 << 20, Resident: 8 << 20}}, nil
}

func (v *VM) ClassLoaders() (*pb.ClassLoaders, error) {
	boot := &pb.ClassLoaders_Loader{Classes: 400, CommittedBytes: 8192, UsedBytes: 5000}
	return &pb.ClassLoaders{Loaders: []*pb.ClassLoaders_Loader{boot}}, nil
}

func (v *VM) Finalizers() (*pb.Histogram, error) { return &pb.Histogram{}, nil }

func (v *VM) Collect() error {
	v.collections.Add(1)
	return nil
}

func (v *VM) RunFinalization() error { return nil }

func (v *VM) DumpThreadsToFile(path string, _, _ bool) (string, error) {
	return "Created " + path + "\n", nil
}

func (v *VM) AgentProperties() (*pb.Properties, error) { return &pb.Properties{}, nil }

// LoadAgent has the length of the options for its return code, and knows no library by its path.
func (v *VM) LoadAgent(library string, isPath bool, options string) (int, error) {
	if isPath {
		return 0, errors.New(library + " was not loaded")
	}
	return len(options), nil
}

func (v *VM) StartDebugging() (string, error) { return "Debugging has been started.\n", nil }

func (v *VM) RequestDataDump() error { return nil }

func (v *VM) Agent(action, settings string) (string, error) {
	return action + " " + settings + "\n", nil
}

func (v *VM) Recorder(action, options string) (string, error) {
	return action + " " + options + "\n", nil
}
