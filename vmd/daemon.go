package vmd

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"govm/attach/report"
	"govm/attach/server"
	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/heap"
	"govm/internal/limits"
	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/jvmti/agent"
	"govm/runtime/loader"
	"govm/runtime/native/management"
	"govm/runtime/startup"
	"govm/runtime/vm"
	"govm/vmd/counters"
	"govm/vmd/flags"
	"govm/vmd/gclog"
	"govm/vmd/launcher"
	"govm/vmd/recorder"
	"govm/vmd/service"
)

// daemon is one VM and what surrounds it.
type daemon struct {
	launch     *launcher.Launch
	flags      *flags.Set
	jdk        launcher.JDK
	properties []env.Property

	events   event.Stream
	log      *gclog.Log
	counters *counters.Counters
	vm       *env.VM
	agents   *agent.Loader
	service  *service.Service
	server   *server.Server
	beans    *management.Beans
	recorder *recorder.Recorder
	activity activity

	firstOutOfMemory sync.Once
	// loadedAtRelease counts the classes that were loaded when the files were last unmapped.
	loadedAtRelease int64
	// missing is the snapshot that this run would have used, if it has to be built.
	missing      *startup.Snapshot
	writeProfile func() error
}

func newDaemon(launch *launcher.Launch, jdk launcher.JDK, groups limits.Cgroups, start time.Time) (*daemon, error) {
	d := &daemon{launch: launch, flags: launch.Flags, jdk: jdk, properties: launch.Properties(jdk, os.Getenv)}
	d.catchCrashes(start)
	var err error
	d.log, err = gclog.Open(gclog.Options{
		Flags: &d.flags.Values, Xlog: launch.LogOptions, Start: start, Header: d.logHeader,
		Stdout: os.Stdout, Stderr: os.Stderr, Warn: warn,
	})
	if err != nil {
		return nil, err
	}
	d.counters, err = counters.New(counters.Identity{
		Start: start, Command: launch.Command(), VMOptions: launch.VMOptions, Property: d.property,
	})
	if err != nil {
		return nil, err
	}
	d.beans = management.New(managed{d}, start)
	d.recorder = d.newRecorder()
	d.subscribe()
	config := d.config(groups)
	d.recorder.Register(config.Natives)
	if config.Compilation, err = d.compilation(start); err != nil {
		return nil, err
	}
	if err = d.prepareRecording(&config); err != nil {
		return nil, err
	}
	if d.vm, err = vm.New(config); err != nil {
		return nil, err
	}
	d.loadAgents()
	if err = d.useSnapshot(); err != nil {
		return nil, err
	}
	if d.vm.Compiler.Enabled {
		d.beans.AddCodeCache(d.vm.Compiler.CacheUsage)
	}
	d.serve(start)
	return d, nil
}

// serve starts the attach server, which makes its files while the library boots.
func (d *daemon) serve(start time.Time) {
	d.service = service.New(d.vm, d.agents, d.flags, func() *pb.VMInfo {
		return &pb.VMInfo{
			Name: d.property("java.vm.name"), Version: d.property("java.vm.version"), Mode: d.property("java.vm.info"),
			JavaVersion: d.jdk.Version, StartTimeMs: start.UnixMilli(), VmArguments: slices.Clone(d.launch.VMOptions),
			JavaCommand: d.launch.Command(), ClassPath: d.property("java.class.path"),
		}
	})
	d.service.Flights = d.recorder
	d.server = server.Start(d.service, d.counters.File, server.Options{
		PerfDisableSharedMem:   d.flags.PerfDisableSharedMem || !d.flags.UsePerfData,
		DisableAttachMechanism: d.flags.DisableAttachMechanism,
		ReduceSignalUsage:      d.flags.ReduceSignalUsage,
		Stdout:                 console.output,
		Stderr:                 console.warnings,
	})
}

// property also knows java.version, which the class library sets and the counters need before it is up.
func (d *daemon) property(key string) string {
	if key == "java.version" {
		return d.jdk.Version
	}
	for _, p := range d.properties {
		if p.Key == key {
			return p.Value
		}
	}
	return ""
}

func (d *daemon) logHeader() string {
	return fmt.Sprintf("%s (%s) for linux-%s JRE (%[2]s)\nMemory: %[4]dk page, physical %dk\nCommandLine flags: %s",
		launcher.VMName, d.jdk.RuntimeVersion, runtime.GOARCH, os.Getpagesize()>>10, d.flags.PhysicalMemory>>10,
		report.ChangedFlags(d.flags.Settings()))
}

// subscribe joins the daemon's parts to the VM's events, which reach them in this order.
func (d *daemon) subscribe() {
	d.activity.subscribe(&d.events.GC)
	d.counters.Subscribe(&d.events.GC)
	d.events.Safepoint.Subscribe(func(s event.Safepoint) { d.counters.CountSafepoint(s.Reaching, s.Stopped) })
	d.events.CollectionRequested.Subscribe(d.noteCollectionRequest)
	d.beans.Subscribe(&d.events.GC)
	d.log.Subscribe(&d.events)
	d.events.Started.Subscribe(func(struct{}) { d.started() })
	d.events.OutOfMemory.Subscribe(d.outOfMemory)
	d.events.Halting.Subscribe(d.halt)
}

func (d *daemon) newCollector(host gc.Host) (gc.Collector, error) {
	heap.MetaMapped = d.flags.MetaMapped
	collector, err := collectors.New(d.flags.Requested, host, &d.events.GC)
	if errors.Is(err, syscall.ENOMEM) && d.flags.AddressLimit != 0 {
		return nil, fmt.Errorf("%w; raise ulimit -v or ulimit -d, or lower -Xmx", err)
	}
	if err != nil {
		return nil, err
	}
	d.counters.AddHeap(&d.flags.Config, collector.Usage())
	d.beans.AddHeap(&d.flags.Config, collector.Usage(), d.metaspaceLimit())
	if d.jdk.Feature >= 21 {
		d.beans.CountCyclePauses()
	}
	d.flags.OnChange = func(v *flags.Values) { collector.Tune(v.Manageable) }
	return collector, nil
}

// started runs on the main thread just before the program, so it leaves the slow work to a goroutine.
func (d *daemon) started() {
	d.service.Booted()
	d.counters.Booted()
	d.server.AwaitFiles() // a script may inspect the program as soon as that has printed a line
	go func() {
		d.counters.Sample(d.figures)
		for range time.Tick(time.Duration(d.flags.PerfDataSamplingInterval) * time.Millisecond) {
			d.counters.Sample(d.figures)
			d.releaseAfterLoading()
		}
	}()
}

func (d *daemon) figures() counters.Figures {
	s, threads := loader.ReadStats(), javathread.ReadCounts()
	return counters.Figures{
		Heap: d.vm.Collector.Usage(), Metaspace: loader.Metaspace(),
		ClassesLoaded:    s.ClassesLoaded,
		ClassesUnloaded:  s.ClassesUnloaded,
		BytesLoaded:      s.BytesLoaded,
		BytesUnloaded:    s.BytesUnloaded,
		ClassLoadingTime: time.Duration(s.ClassLoadNanos),
		LiveThreads:      threads.Live,
		DaemonThreads:    threads.Daemons,
		PeakThreads:      threads.Peak,
		StartedThreads:   threads.Started,
	}
}

func (d *daemon) halt(event.Halt) {
	if d.log.LogsExit() {
		d.log.Exit(d.vm.Collector.Usage(), loader.Metaspace())
	}
	if d.server != nil { // an agent can fail before it starts
		_ = d.server.Close() // the next VM removes a file that stays behind
	}
	if d.writeProfile != nil {
		if err := d.writeProfile(); err != nil {
			warn("StartupProfileFile", err.Error())
		}
	}
	d.buildLater()
}
