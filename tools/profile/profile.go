// Package profile is the model of sampled stacks, the same from every source, with its analyses and its reports.
// Package record makes profiles, and package flame draws them.
package profile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"govm/tools/hprof"
	"govm/tools/output"
)

// Event is what a profile samples.
type Event string

const (
	// CPU is the time that threads run.
	CPU Event = "cpu"
	// Wall is the time that passes for threads, running or not.
	Wall Event = "wall"
	// Alloc is the bytes allocated.
	Alloc Event = "alloc"
	// Lock is the time that threads wait for locks.
	Lock Event = "lock"
	// Live is the bytes allocated that have not been collected.
	Live Event = "live"
)

// Events lists them all, in the order of the gRPC API.
func Events() []Event { return []Event{CPU, Wall, Alloc, Lock, Live} }

// Unit is that of a profile's weights, as pprof names it.
type Unit string

// The units. Count is for a source that does not say how much a sample stands for.
const (
	Nanoseconds Unit = "nanoseconds"
	Bytes       Unit = "bytes"
	Count       Unit = "count"
)

// Unit is that of the event's weights.
func (e Event) Unit() Unit {
	if e == Alloc || e == Live {
		return Bytes
	}
	return Nanoseconds
}

// Format words a weight for people.
func (u Unit) Format(weight int64) string {
	switch u {
	case Bytes:
		return output.Bytes(weight)
	case Nanoseconds:
		return fmt.Sprintf("%.2f s", time.Duration(weight).Seconds())
	}
	return fmt.Sprint(weight, " samples")
}

// Kind is what sort of code a frame is. The numbers are those of the gRPC API.
type Kind uint8

const (
	// Label stands for something that is no code, such as a stack that is unknown.
	Label Kind = iota
	Java
	// Inlined is a Java method that was compiled into its caller.
	Inlined
	// Native is a Java method that is declared native.
	Native
	// C is a function of a shared library or of the kernel.
	C
	// VM is the VM's own code.
	VM
)

// Frame is a line of a method.
type Frame struct {
	// Method is "a.B.run", or a symbol.
	Method, File string
	Line         int32
	Kind         Kind
}

// JavaMethod names a frame's method. It leaves out the numbers of a lambda's class, which differ from run to run.
func JavaMethod(class, method string) string {
	const lambda = "$$Lambda"
	if host, _, isLambda := strings.Cut(class, lambda); isLambda {
		class = host + lambda
	}
	return class + "." + method
}

// IsJava tells a Java method from a symbol or a label.
func (f Frame) IsJava() bool { return f.Kind >= Java && f.Kind <= Native }

// Split returns the class, which only a Java method has, and the rest of the name.
func (f Frame) Split() (class, method string) {
	if dot := strings.LastIndexByte(f.Method, '.'); dot > 0 && f.IsJava() {
		return f.Method[:dot], f.Method[dot+1:]
	}
	return "", f.Method
}

// InJDK tells the class library's methods from the program's.
func (f Frame) InJDK() bool {
	root, _, _ := strings.Cut(f.Method, ".")
	return root == "java" || root == "javax" || root == "jdk" || root == "sun" ||
		strings.HasPrefix(f.Method, "com.sun.")
}

// The indexes of a profile's Frames, Stacks and Names.
type (
	FrameID int32
	StackID int32
	NameID  int32
)

// Context is where samples were taken. A name that does not apply is 0.
type Context struct {
	Stack StackID
	// State is one of Thread.State. Class is that of the allocated object or the lock, and Owner held the lock.
	Thread, State, Class, Owner NameID
	// Slot is the time since the profile's start, in its SlotLength.
	Slot int32
}

// Sample sums up the samples with one context.
type Sample struct {
	Context
	Count, Weight int64
}

// Profile is weighed stacks. Its size is bounded by the number of distinct stacks, however long it is.
type Profile struct {
	// PID or File is what was profiled. VM is its name and version, if known.
	PID      int
	File, VM string
	// Source is what took the samples, such as "thread dumps".
	Source string
	Event  Event
	Unit   Unit
	Start  time.Time
	Length time.Duration
	// Interval is the weight between two samples, or 0 if there is no fixed one.
	Interval int64
	// Notes are what a reader must know to judge the profile.
	Notes []string
	// InlinedUnsure says that a sample in an inlined method may belong to any part of the method that it is in.
	InlinedUnsure bool

	Frames []Frame
	// Stacks are never empty, and have the innermost frame first.
	Stacks [][]FrameID
	// Names starts with "".
	Names      []string
	Samples    []Sample
	SlotLength time.Duration

	frameIDs map[Frame]FrameID
	stackIDs map[string]StackID
	nameIDs  map[string]NameID
	sampleAt map[Context]int
	lastSlot int32
	key      []byte
}

// New returns an empty profile.
func New(event Event, source string) *Profile {
	return &Profile{
		Event: event, Unit: event.Unit(), Source: source, Names: []string{""}, SlotLength: 10 * time.Millisecond,
		frameIDs: map[Frame]FrameID{}, stackIDs: map[string]StackID{}, nameIDs: map[string]NameID{"": 0},
		sampleAt: map[Context]int{},
	}
}

// Note adds a remark, once.
func (p *Profile) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// Frame returns the id of a frame.
func (p *Profile) Frame(frame Frame) FrameID {
	id, known := p.frameIDs[frame]
	if !known {
		id = FrameID(len(p.Frames))
		p.frameIDs[frame] = id
		p.Frames = append(p.Frames, frame)
	}
	return id
}

// Label returns the id of a frame that is no code, which is shown in brackets.
func (p *Profile) Label(text string) FrameID { return p.Frame(labelOf(text)) }

func labelOf(text string) Frame { return Frame{Method: "[" + text + "]"} }

// Truncated is the label in place of a stack's outermost frames.
const Truncated = "truncated"

// Stack returns the id of a stack, of which it keeps a copy. No frames stand for a stack that is unknown.
func (p *Profile) Stack(frames ...FrameID) StackID {
	if len(frames) == 0 {
		return p.Stack(p.Label("unknown stack"))
	}
	p.key = p.key[:0]
	for _, frame := range frames {
		p.key = binary.AppendUvarint(p.key, uint64(frame))
	}
	id, known := p.stackIDs[string(p.key)]
	if !known {
		id = StackID(len(p.Stacks))
		p.stackIDs[string(p.key)] = id
		p.Stacks = append(p.Stacks, slices.Clone(frames))
	}
	return id
}

// Name returns the id of the name of a thread, a state or a class.
func (p *Profile) Name(name string) NameID {
	id, known := p.nameIDs[name]
	if !known {
		id = NameID(len(p.Names))
		p.nameIDs[name] = id
		p.Names = append(p.Names, name)
	}
	return id
}

// Class returns the id of a class's name as source code spells it: byte[] for [B.
func (p *Profile) Class(name string) NameID { return p.Name(hprof.SourceName(name)) }

// Slots get longer as a profile does, so that there are enough to choose a range of time, and few enough to keep.
const (
	maxSlots   = 200
	maxSamples = 200_000
)

// Add counts samples at a time since the start. It sets the context's slot.
func (p *Profile) Add(at time.Duration, context Context, count, weight int64) {
	at = max(at, 0)
	for at/p.SlotLength >= maxSlots || len(p.Samples) > maxSamples && p.lastSlot > 8 {
		p.doubleSlots()
	}
	context.Slot = int32(at / p.SlotLength)
	p.lastSlot = max(p.lastSlot, context.Slot)
	p.merge(Sample{context, count, max(weight, 0)})
}

func (p *Profile) merge(sample Sample) {
	if index, known := p.sampleAt[sample.Context]; known {
		p.Samples[index].Count += sample.Count
		p.Samples[index].Weight += sample.Weight
		return
	}
	p.sampleAt[sample.Context] = len(p.Samples)
	p.Samples = append(p.Samples, sample)
}

func (p *Profile) doubleSlots() {
	p.SlotLength *= 2
	p.lastSlot /= 2
	clear(p.sampleAt)
	all := p.Samples
	p.Samples = all[:0]
	for _, sample := range all {
		sample.Slot /= 2
		p.merge(sample)
	}
}

// Total is the number of samples and their weight.
func (p *Profile) Total() (count, weight int64) {
	for _, sample := range p.Samples {
		count += sample.Count
		weight += sample.Weight
	}
	return count, weight
}

// Time is when a sample's slot began, since the profile's start.
func (p *Profile) Time(sample Sample) time.Duration { return time.Duration(sample.Slot) * p.SlotLength }

// Subject names what was profiled.
func (p *Profile) Subject() string {
	subject := p.File
	if p.PID != 0 {
		subject = fmt.Sprint("pid ", p.PID)
	}
	if p.VM != "" {
		subject += ", " + p.VM
	}
	return subject
}

// Measure words what the weights are.
func (p *Profile) Measure() string {
	switch p.Event {
	case Alloc:
		return "allocation"
	case Live:
		return "live objects"
	case Lock:
		return "waiting for locks"
	}
	return string(p.Event) + " time"
}
