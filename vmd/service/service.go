// Package service is govmd as the attach server sees it. It turns what package inspect reads into the API's messages.
package service

import (
	"io"

	"govm/gc"
	"govm/gc/heap"
	pb "govm/proto/govmv1"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/inspect"
	"govm/runtime/javathread"
	"govm/runtime/jvmti/agent"
	"govm/runtime/loader"
	"govm/vmd/flags"
	"govm/vmd/heapinfo"
	"govm/vmd/recorder"
)

// Service implements server.VM. A call that needs the class library waits until that is up.
type Service struct {
	// Flights is set before the service is used.
	Flights *recorder.Recorder

	vm     *env.VM
	agents *agent.Loader
	flags  *flags.Set
	info   func() *pb.VMInfo
	booted chan struct{}
}

// New returns the service of a VM that has yet to boot. Info makes a new message at each call.
func New(machine *env.VM, agents *agent.Loader, set *flags.Set, info func() *pb.VMInfo) *Service {
	return &Service{vm: machine, agents: agents, flags: set, info: info, booted: make(chan struct{})}
}

// Booted says that the class library is up.
func (s *Service) Booted() { close(s.booted) }

func (s *Service) pause(look func(*inspect.World)) {
	<-s.booted
	inspect.Pause(s.vm, nil, look)
}

func (s *Service) pauseOnHeap(live bool, cause gc.Cause, look func(*inspect.World)) {
	<-s.booted
	if live {
		inspect.PauseCollected(s.vm, cause, look)
	} else {
		s.pause(look)
	}
}

// inJava takes a thread of its own, since the caller's may be a Java thread that has called a bean.
func (s *Service) inJava(f func(t *env.Thread)) error {
	<-s.booted
	done := make(chan error)
	go func() { done <- javathread.Attached(s.vm, "Attach Listener", f) }()
	return <-done
}

func (s *Service) Info() *pb.VMInfo { return s.info() }

func (s *Service) Flags() []*pb.Flag { return s.flags.Settings() }

func (s *Service) SetFlag(name, value string) error {
	return s.flags.Manage(name, value, pb.Flag_ATTACH)
}

func (s *Service) Properties() (*pb.Properties, error) {
	return s.properties("java/lang/System", "getProperties")
}

// properties copies what a static method of the library returns.
func (s *Service) properties(className, getter string) (*pb.Properties, error) {
	properties := &pb.Properties{}
	return properties, s.inJava(func(t *env.Thread) {
		all := t.Handle(t.CallStatic(className, getter, "()Ljava/util/Properties;").Ref())
		keySet := t.Handle(t.CallVirtual(all, "stringPropertyNames", "()Ljava/util/Set;").Ref())
		keys := t.Handle(t.CallVirtual(keySet, "toArray", "()[Ljava/lang/Object;").Ref())
		for i := range keys.Ref().Length() {
			key := t.Handle(t.Element(keys.Ref(), i))
			value := t.CallVirtual(all, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key).Ref()
			if value != 0 {
				entry := &pb.Properties_Entry{Key: t.String(key.Ref()), Value: t.String(value)}
				properties.Entries = append(properties.Entries, entry)
			}
		}
	})
}

func (s *Service) RunFinalization() error {
	return s.inJava(func(t *env.Thread) { t.CallStatic("java/lang/System", "runFinalization", "()V") })
}

func (s *Service) Collect() error {
	<-s.booted
	s.vm.Collector.Collect(nil, gc.DiagnosticCommand)
	return nil
}

func (s *Service) DumpHeap(to io.Writer, live bool) (err error) {
	s.pauseOnHeap(live, gc.HeapDump, func(w *inspect.World) { err = w.WriteHPROF(to, nil) })
	return err
}

// Heap pauses, so as never to see the sizes in the middle of a collection.
func (s *Service) Heap() (summary *pb.HeapSummary, _ error) {
	config := s.flags.Current().Config
	s.pause(func(*inspect.World) { summary = heapinfo.Summary(&config, s.vm.Collector.Usage(), loader.Metaspace()) })
	return summary, nil
}

func (s *Service) Histogram(live bool) (result *pb.Histogram, _ error) {
	s.pauseOnHeap(live, gc.HeapInspection, func(w *inspect.World) { result = histogram(w.Histogram()) })
	return result, nil
}

func (s *Service) Finalizers() (result *pb.Histogram, _ error) {
	s.pause(func(w *inspect.World) { result = histogram(w.Finalizers()) })
	return result, nil
}

func histogram(counts []inspect.Count) *pb.Histogram {
	rows := make([]*pb.Histogram_Row, len(counts))
	for i, c := range counts {
		rows[i] = &pb.Histogram_Row{
			ClassName: c.Class.String(), Module: moduleOf(c.Class), Instances: c.Instances, Bytes: c.Bytes,
		}
	}
	return &pb.Histogram{Rows: rows}
}

func moduleOf(c *class.Class) string {
	m := c.Module()
	if m.Version == "" {
		return m.Name
	}
	return m.Name + "@" + m.Version
}

func address(r heap.Ref) uint64 { return uint64(r.Addr()) }

func (s *Service) ClassLoaders() (*pb.ClassLoaders, error) {
	result := &pb.ClassLoaders{}
	s.pause(func(w *inspect.World) {
		for _, l := range w.Loaders() {
			loader := &pb.ClassLoaders_Loader{
				Address: address(l.Object), ParentAddress: address(l.Parent), DataAddress: uint64(l.ID) + 1,
				Classes: l.Classes, CommittedBytes: uint64(l.Committed), UsedBytes: uint64(l.Used),
			}
			if !l.IsBoot() {
				loader.ClassName = class.Of(l.Object).String()
			}
			result.Loaders = append(result.Loaders, loader)
		}
	})
	return result, nil
}
