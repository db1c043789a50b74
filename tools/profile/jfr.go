package profile

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"time"

	"govm/tools/jfr"
)

// The names of Flight Recorder's types, and of those that async-profiler adds.
const (
	stringType     = "java.lang.String"
	threadType     = "java.lang.Thread"
	classType      = "java.lang.Class"
	symbolType     = "jdk.types.Symbol"
	methodType     = "jdk.types.Method"
	frameKindType  = "jdk.types.FrameType"
	stateType      = "jdk.types.ThreadState"
	frameType      = "jdk.types.StackFrame"
	stackType      = "jdk.types.StackTrace"
	settingType    = "jdk.ActiveSetting"
	executionType  = "jdk.ExecutionSample"
	wallClockType  = "profiler.WallClockSample"
	allocationType = "jdk.ObjectAllocationSample"
	monitorType    = "jdk.JavaMonitorEnter"
	liveType       = "profiler.LiveObject"
)

// recording writes a profile as Flight Recorder's events.
type recording struct {
	*Profile
	w      *jfr.Writer
	stacks map[StackID]int64
}

// JFR returns the profile as a recording. Samples have the time of their slot, and methods no parameters.
func (p *Profile) JFR() []byte {
	r := recording{p, jfr.NewWriter(), map[StackID]int64{}}
	r.defineConstants()
	r.defineEvents()
	if p.periodic() {
		eventType := executionType
		if p.Event == Wall {
			eventType = wallClockType
		}
		setting := jfr.Record{}.Int(r.w.TypeID(eventType)).Text("period").Text(fmt.Sprint(p.Interval, " ns"))
		r.w.Event(settingType, 0, setting)
	}
	// What rounding to whole samples leaves over is carried on, so that each stack keeps its weight.
	carried := map[StackID]int64{}
	for _, s := range p.Samples {
		if p.periodic() {
			s.Count = p.inIntervals(s.Weight + carried[s.Stack])
			carried[s.Stack] += s.Weight - s.Count*p.Interval
		}
		for weight := range s.Parts() {
			r.event(p.Time(s), s.Context, weight)
		}
	}
	return r.w.Bytes(p.Start, p.Length)
}

// Parts yields a weight for each of the samples that were summed up.
func (s Sample) Parts() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for left := s.Count; left > 0 && yield(s.Weight/left); left-- {
			s.Weight -= s.Weight / left
		}
	}
}

func plain(name, typeName string) jfr.Field { return jfr.Field{Name: name, Type: typeName} }

func pooled(name, typeName string) jfr.Field {
	return jfr.Field{Name: name, Type: typeName, Pooled: true}
}

func (r recording) defineConstants() {
	r.w.DefineWrapper(symbolType, "string")
	r.w.DefineWrapper(frameKindType, "description")
	r.w.DefineWrapper(stateType, "name")
	r.w.Define(threadType, plain("osName", stringType), plain("osThreadId", "long"),
		plain("javaName", stringType), plain("javaThreadId", "long"))
	r.w.Define("jdk.types.ClassLoader", pooled("type", classType), pooled("name", symbolType))
	r.w.Define(classType, pooled("classLoader", "jdk.types.ClassLoader"), pooled("name", symbolType),
		plain("modifiers", "int"))
	r.w.Define(methodType, pooled("type", classType), pooled("name", symbolType), pooled("descriptor", symbolType),
		plain("modifiers", "int"), plain("hidden", "boolean"))
	r.w.Define(frameType, pooled("method", methodType), plain("lineNumber", "int"), plain("bytecodeIndex", "int"),
		pooled("type", frameKindType))
	r.w.Define(stackType, plain("truncated", "boolean"), jfr.Field{Name: "frames", Type: frameType, Array: true})
}

func (r recording) defineEvents() {
	thread, stack := pooled("eventThread", threadType), pooled("stackTrace", stackType)
	sampled, state := pooled("sampledThread", threadType), pooled("state", stateType)
	object := pooled("objectClass", classType)
	r.w.DefineEvent(settingType, plain("id", "long"), plain("name", stringType), plain("value", stringType))
	r.w.DefineEvent(executionType, sampled, stack, state)
	r.w.DefineEvent(wallClockType, sampled, stack, state, plain("samples", "int"))
	r.w.DefineEvent(allocationType, thread, stack, object, plain("weight", "long"))
	r.w.DefineEvent(liveType, thread, stack, object, plain("allocationSize", "long"))
	r.w.DefineEvent(monitorType, plain("duration", jfr.Timespan), thread, stack,
		pooled("monitorClass", classType), pooled("previousOwner", threadType))
}

func (r recording) event(at time.Duration, c Context, weight int64) {
	where := jfr.Record{}.Int(r.thread(c.Thread), r.stack(c.Stack))
	switch r.Event {
	case CPU:
		r.w.Event(executionType, at, where.Int(r.state(cmp.Or(r.Names[c.State], "RUNNABLE"))))
	case Wall:
		r.w.Event(wallClockType, at, where.Int(r.state(r.Names[c.State]), 1))
	case Alloc:
		r.w.Event(allocationType, at, where.Int(r.class(r.Names[c.Class]), weight))
	case Live:
		r.w.Event(liveType, at, where.Int(r.class(r.Names[c.Class]), weight))
	case Lock:
		where = append(jfr.Record{}.Int(weight), where...)
		r.w.Event(monitorType, at, where.Int(r.class(r.Names[c.Class]), r.thread(c.Owner)))
	}
}

func (r recording) wrapped(typeName, text string) int64 {
	return r.w.Constant(typeName, jfr.Record{}.Text(text))
}

func (r recording) state(name string) int64 {
	if name == "" {
		return 0
	}
	return r.wrapped(stateType, "STATE_"+name)
}

// thread gives a thread the number of its name as its id, by which readers tell threads apart.
func (r recording) thread(id NameID) int64 {
	if id == 0 {
		return 0
	}
	name := r.Names[id]
	return r.w.Constant(threadType, jfr.Record{}.Text(name).Int(int64(id)).Text(name).Int(int64(id)))
}

func (r recording) class(name string) int64 {
	return r.w.Constant(classType, jfr.Record{}.Int(0, r.wrapped(symbolType, strings.ReplaceAll(name, ".", "/")), 0))
}

func (r recording) stack(id StackID) int64 {
	if key, known := r.stacks[id]; known {
		return key
	}
	kinds := [...]string{Label: "Label", Java: "Java", Inlined: "Inlined", Native: "Native", C: "C", VM: "C++"}
	record := jfr.Record{}.Int(0, int64(len(r.Stacks[id])))
	for _, frameID := range r.Stacks[id] {
		frame := r.Frames[frameID]
		class, name := frame.Split()
		method := jfr.Record{}.Int(r.class(class), r.wrapped(symbolType, name), r.wrapped(symbolType, "()V"), 0, 0)
		record = record.Int(r.w.Constant(methodType, method), int64(frame.Line), 0)
		record = record.Int(r.wrapped(frameKindType, kinds[frame.Kind]))
	}
	r.stacks[id] = r.w.Constant(stackType, record)
	return r.stacks[id]
}
