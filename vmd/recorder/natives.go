package recorder

import (
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/native/misc"
	"govm/runtime/thread"
	"govm/vmd/gclog"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

const (
	metadataLoader = "jdk/jfr/internal/MetadataLoader"
	// texts is the descriptor of String[].
	texts = "[Ljava/lang/String;"
)

// Register adds the natives of the jdk.jfr module, and those that package loader gives it.
func (r *Recorder) Register(table env.Natives) {
	table["jdk/jfr/internal/JVM"] = func(m env.Methods) {
		n := natives(m)
		r.lifeNatives(n)
		r.optionNatives(n)
		r.settingNatives(n)
		r.chunkNatives(n)
		r.classNatives(n)
		r.eventNatives(n)
		r.logNatives(n)
		factNatives(m)
	}
	table[metadataLoader] = func(m env.Methods) { m.Add("createTypes()Ljava/util/List;", createTypes) }
	private := func(m env.Methods) { m.Add("newBufferedWriter"+newBufferedWriter, createPrivately) }
	table["jdk/jfr/internal/WriteableUserPath"] = private
	table["jdk/jfr/internal/WriteablePath"] = private
}

func factNatives(m env.Methods) {
	m.Add("counterTime()J", func(*env.Thread, env.Args) env.Value { return env.Long(thread.Now()) })
	m.Add("nanosNow()J", func(*env.Thread, env.Args) env.Value { return env.Long(time.Now().UnixNano()) })
	m.Add("getTicksFrequency()J", env.Constant(env.Long(time.Second)))
	m.Add("getTimeConversionFactor()D", env.Constant(env.Double(1)))
	m.Add("isProduct()Z", env.Constant(env.Bool(true)))
	m.Add("getAllowedToDoEventRetransforms()Z", env.Constant(env.Bool(true)))
	m.Add("getPid()Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewString(strconv.Itoa(os.Getpid())).Value()
	})
	m.Add("isContainerized()Z", misc.IsContainerized)
	m.Add("hostTotalMemory()J", misc.SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalram }))
	m.Add("hostTotalSwapMemory()J", misc.SystemMemory(func(info *unix.Sysinfo_t) uint64 { return info.Totalswap }))
	// Classes are instrumented only once they are loaded, integers are always compressed, and equal filters are shared.
	m.Empty("setForceInstrumentation(Z)V", "setCompressedIntegers(Z)V", "unregisterStackFilter(J)V")
	// These serve settings and event types that govmd lacks.
	m.Empty("setMiscellaneous(JJ)V")
	m.Add("setCutoff(JJ)Z", env.Constant(env.Bool(false)))
	m.Add("drainStaleMethodTracerIds()[J", env.Constant(env.Null))
}

func (r *Recorder) lifeNatives(n natives) {
	n.procedure("registerNatives()V", func(t *env.Thread, _ arguments) {
		r.vm = t.VM
		r.constants.forgetAll()
		r.excluded = make(map[int64]bool)
		r.writers.byThread = make(map[*env.Thread]*writer)
		r.classes.all = make(map[*class.Class]*eventClass)
		r.settings.allocationRate.Store(math.Float64bits(math.Inf(1)))
		t.VM.Events.ClassUnloaded.Subscribe(r.classes.forget)
	})
	n.function("isAvailable()Z", func(*env.Thread, arguments) env.Value { return env.Bool(r.daemon.Allowed) })
	n.function("createJFR(Z)Z", func(t *env.Thread, a arguments) env.Value {
		if isToFail := a.bool(0); isToFail || !r.daemon.Allowed {
			t.Throw("java/lang/IllegalStateException", "Flight Recorder is turned off by -XX:-FlightRecorder")
		}
		return env.Bool(true)
	})
	n.function("destroyJFR()Z", func(*env.Thread, arguments) env.Value { return env.Bool(true) })
	n.procedure("beginRecording()V", func(t *env.Thread, _ arguments) { r.beginRecording(t) })
	n.procedure("endRecording()V", func(t *env.Thread, _ arguments) { r.endRecording(t) })
	n.function("isRecording()Z", func(*env.Thread, arguments) env.Value { return env.Bool(r.isRecording.Load()) })
	n.procedure("abort(Ljava/lang/String;)V", func(t *env.Thread, a arguments) {
		r.stopDiskRecordings(textOf(t, a.ref(0)))
	})
}

func (r *Recorder) optionNatives(n natives) {
	const largest = 1 << 40
	size := func(method string, set func(value int)) {
		n.procedure(method, func(t *env.Thread, a arguments) {
			if a.long(0) <= 0 || a.long(0) > largest {
				t.Throwf("java/lang/IllegalArgumentException", "A size or count of %d is out of range", a.long(0))
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			set(int(a.long(0)))
		})
	}
	b := &r.buffer
	size("setMemorySize(J)V", func(value int) { b.limit = value })
	size("setGlobalBufferCount(J)V", func(value int) { b.limit = min(value, largest/b.segmentSize) * b.segmentSize })
	size("setGlobalBufferSize(J)V", func(value int) { b.segmentSize = value })
	size("setThreadBufferSize(J)V", func(value int) { r.writers.size = min(value, largestEvent) })
	size("setFileNotification(J)V", func(value int) { r.disk.maxChunkSize.Store(int64(value)) })
	n.procedure("setStackDepth(I)V", func(_ *env.Thread, a arguments) {
		r.settings.stackDepth.Store(int64(min(max(a.int(0), 1), deepestStack)))
	})
	n.procedure("setSampleThreads(Z)V", func(_ *env.Thread, a arguments) { r.settings.noSamples.Store(!a.bool(0)) })
	n.procedure("setDumpPath(Ljava/lang/String;)V", func(t *env.Thread, a arguments) {
		r.setDumpFolder(t, a.ref(0))
	})
	n.function("getDumpPath()Ljava/lang/String;", func(t *env.Thread, _ arguments) env.Value {
		return t.NewString(r.dumpFolder()).Value()
	})
}

func (r *Recorder) settingNatives(n natives) {
	change := func(method string, set func(s *setting, a arguments)) {
		n.function(method, func(t *env.Thread, a arguments) env.Value {
			s := r.settings.forType(a.long(0))
			if s != nil {
				set(s, a)
				r.resubscribe(t)
			}
			return env.Bool(s != nil)
		})
	}
	change("setEnabled(JZ)V", func(s *setting, a arguments) { s.isEnabled.Store(a.bool(1)) })
	change("setStackTraceEnabled(JZ)V", func(s *setting, a arguments) { s.hasStack.Store(a.bool(1)) })
	change("setThreshold(JJ)Z", func(s *setting, a arguments) { s.threshold.Store(a.long(1)) })
	change("setMethodSamplingPeriod(JJ)V", func(s *setting, a arguments) {
		s.setPeriod(min(a.long(1), math.MaxInt32) * int64(time.Millisecond))
	})
	change("setThrottle(JJJ)Z", func(s *setting, a arguments) {
		rate := math.Inf(1) // "off" comes as negative numbers
		if count, millis := a.long(1), a.long(2); count >= 0 {
			rate = float64(count) * 1000 / float64(max(millis, 1))
		}
		if s == &r.settings.of[schema.ObjectAllocationSample] {
			r.settings.allocationRate.Store(math.Float64bits(rate))
		}
	})
	n.procedure("setCPUPeriod(J)V", func(t *env.Thread, a arguments) {
		r.settings.of[schema.CPUTimeSample].setPeriod(a.long(0))
		r.resubscribe(t)
	})
	n.procedure("setCPURate(D)V", func(t *env.Thread, a arguments) {
		var period int64
		if rate := a.double(0); rate > 0 { // for all processors together
			period = int64(float64(time.Second) * float64(t.VM.Processors()) / rate)
		}
		r.settings.of[schema.CPUTimeSample].setPeriod(period)
		r.resubscribe(t)
	})
	n.function("setMethodTraceFilters("+texts+texts+texts+"[I)[J", func(_ *env.Thread, a arguments) env.Value {
		if a.ref(0).Length() > 0 {
			r.logError("govmd does not record jdk.MethodTrace and jdk.MethodTiming.")
		}
		return env.Null
	})
}

func (r *Recorder) chunkNatives(n natives) {
	n.procedure("storeMetadataDescriptor([B)V", func(_ *env.Thread, a arguments) {
		r.disk.storeMetadata(slices.Clone(heap.Elements[byte](a.ref(0))))
	})
	n.procedure("setRepositoryLocation(Ljava/lang/String;)V", func(t *env.Thread, a arguments) {
		_ = os.Chmod(t.PlatformString(a.ref(0)), 0o700) // each chunk has its own mode too
	})
	n.procedure("setOutput(Ljava/lang/String;)V", func(t *env.Thread, a arguments) {
		var path string
		if a.ref(0) != 0 {
			path = t.PlatformString(a.ref(0))
		}
		t.Blocked(func() { r.rotate(path) })
	})
	n.procedure("flush()V", func(t *env.Thread, _ arguments) { t.Blocked(r.flush) })
	withChunk := func(t *env.Thread, use func(*chunk.File)) {
		t.Blocked(func() {
			r.withChunk(func(file *chunk.File) error {
				use(file)
				return nil
			})
		})
	}
	n.procedure("markChunkFinal()V", func(t *env.Thread, _ arguments) { withChunk(t, (*chunk.File).MarkFinal) })
	n.function("shouldRotateDisk()Z", func(t *env.Thread, _ arguments) env.Value {
		hasChunk, isFull := false, false
		withChunk(t, func(file *chunk.File) { hasChunk, isFull = true, file.Size() >= r.disk.maxChunkSize.Load() })
		if !hasChunk && r.isRecording.Load() { // the library asks once a second
			refreshMetadata(t)
		}
		return env.Bool(isFull)
	})
	n.function("getChunkStartNanos()J", func(*env.Thread, arguments) env.Value {
		return env.Long(r.disk.startNanos.Load())
	})
}

func (r *Recorder) classNatives(n natives) {
	const ofClass = "(Ljava/lang/Class;"
	n.function("getTypeId(Ljava/lang/String;)J", func(t *env.Thread, a arguments) env.Value {
		return env.Long(int(schema.Named(t.String(a.ref(0)))))
	})
	n.function("getTypeId"+ofClass+")J", func(_ *env.Thread, a arguments) env.Value {
		return env.Long(r.classes.update(a.class(0), nil).id)
	})
	n.function("isInstrumented"+ofClass+")Z", func(_ *env.Thread, a arguments) env.Value {
		return env.Bool(r.classes.update(a.class(0), nil).isInstrumented)
	})
	n.function("isExcluded"+ofClass+")Z", func(*env.Thread, arguments) env.Value { return env.Bool(false) })
	n.function("getHandler"+ofClass+")Ljava/lang/Object; getConfiguration"+ofClass+")Ljava/lang/Object;",
		func(t *env.Thread, a arguments) env.Value {
			if f := settingsField(t, a.class(0)); f != nil {
				return t.GetField(f, 0)
			}
			return env.Null
		})
	n.function("setHandler"+ofClass+"Ljdk/jfr/internal/handlers/EventHandler;)Z "+
		"setConfiguration"+ofClass+"Ljdk/jfr/internal/event/EventConfiguration;)Z",
		func(t *env.Thread, a arguments) env.Value {
			f := settingsField(t, a.class(0))
			if f != nil {
				t.SetField(f, 0, env.Ref(a.ref(1)))
				r.classes.update(a.class(0), func(known *eventClass) { known.isRegistered = true })
			}
			return env.Bool(f != nil)
		})
	n.function("getAllEventClasses()Ljava/util/List;", func(t *env.Thread, _ arguments) env.Value {
		return r.classes.registered(t).Value()
	})
	n.function("getUnloadedEventClassCount()J", func(*env.Thread, arguments) env.Value {
		return env.Long(r.classes.countUnloaded())
	})
	n.procedure("retransformClasses([Ljava/lang/Class;)V", func(t *env.Thread, a arguments) {
		r.retransform(t, a.handle(0))
	})
}

func (r *Recorder) eventNatives(n natives) {
	const old, current = "Ljdk/jfr/internal/EventWriter;", "Ljdk/jfr/internal/event/EventWriter;"
	const ofThread = "(Ljava/lang/Thread;)"
	n.function("getEventWriter()Ljava/lang/Object; getEventWriter()"+current,
		func(t *env.Thread, _ arguments) env.Value { return env.Ref(r.eventWriter(t)) })
	n.function("newEventWriter()"+old+" newEventWriter()"+current,
		func(t *env.Thread, _ arguments) env.Value { return env.Ref(r.newEventWriter(t)) })
	n.function("flush("+old+"II)Z flush("+current+"II)V", func(t *env.Thread, a arguments) env.Value {
		r.makeRoom(t, a.int(1), a.int(2))
		return env.Bool(true) // to be called again after the event
	})
	n.function("commit(J)J", func(t *env.Thread, a arguments) env.Value {
		r.handOver(t, func(*writer) int64 { return a.long(0) })
		return env.Long(0) // the writer has its new positions
	})
	n.function("getStackTraceId(I)J", func(t *env.Thread, a arguments) env.Value { return r.stackKey(t, a.int(0), -1) })
	n.function("getStackTraceId(IJ)J", func(t *env.Thread, a arguments) env.Value {
		return r.stackKey(t, a.int(0), a.long(1))
	})
	n.function("registerStackFilter("+texts+texts+")J", func(t *env.Thread, a arguments) env.Value {
		return env.Long(r.addStackFilter(stackFilter{textsOf(t, a.ref(0)), textsOf(t, a.ref(1))}))
	})
	n.function("getClassId(Ljava/lang/Class;)J", func(t *env.Thread, a arguments) env.Value {
		return r.keyOf(t, func(k *constants) *chunk.Constant { return k.class(a.class(0)) })
	})
	n.function("getThreadId"+ofThread+"J", func(t *env.Thread, a arguments) env.Value {
		return r.keyOf(t, func(k *constants) *chunk.Constant { return k.threadOf(t, a.ref(0)) })
	})
	n.procedure("exclude"+ofThread+"V", func(t *env.Thread, a arguments) { r.setExcluded(t.NonNull(a.ref(0)), true) })
	n.procedure("include"+ofThread+"V", func(t *env.Thread, a arguments) { r.setExcluded(t.NonNull(a.ref(0)), false) })
	n.function("isExcluded"+ofThread+"Z", func(_ *env.Thread, a arguments) env.Value {
		r.mu.Lock()
		defer r.mu.Unlock()
		return env.Bool(r.isExcluded(a.ref(0)))
	})
	n.function("emitEvent(JJJ)Z", func(t *env.Thread, a arguments) env.Value {
		isWanted := r.settings.forType(a.long(0)) != nil && r.wants(schema.ID(a.long(0)))
		if isWanted {
			r.emitPeriodic(t, schema.ID(a.long(0)), a.long(1))
		}
		return env.Bool(isWanted)
	})
	n.procedure("emitOldObjectSamples(JZZ)V", func(_ *env.Thread, a arguments) {
		if timeForPaths := a.long(0); timeForPaths > 0 {
			r.daemon.Log.Recorder("JFR", gclog.RecorderWarning, "govmd records no paths to GC roots. Use gojmap.")
		}
		r.emitOldObjects()
	})
	n.procedure("emitDataLoss(J)V", func(_ *env.Thread, a arguments) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.noteLoss(a.long(0))
	})
}
