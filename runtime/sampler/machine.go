package sampler

import (
	"runtime"
	"slices"
	"strings"

	"govm/runtime/event"
)

// symbolCache has the frames of Go or C at an address, the innermost first.
type symbolCache struct {
	known     map[uintptr][]event.Frame
	libraries libraries
}

func (cache *symbolCache) at(pc uintptr) []event.Frame {
	frames, known := cache.known[pc]
	if known {
		return frames
	}
	if isGo(pc) {
		frames = goFrames(pc)
	} else if f, found := cache.libraries.frameAt(pc); found {
		frames = []event.Frame{f}
	}
	if frames != nil { // there is no end to the addresses that are not code
		cache.known[pc] = frames
	}
	return frames
}

func goFrames(pc uintptr) (frames []event.Frame) {
	// Both are taken for return addresses. Only if another follows are the inlining functions listed.
	inlined := runtime.CallersFrames([]uintptr{pc + 1, 0})
	for more := true; more; {
		var f runtime.Frame
		f, more = inlined.Next()
		if f.Function != "" && f.Function != "runtime.goexit" {
			frames = append(frames, event.Frame{Kind: event.VMFrame, Symbol: f.Function})
		}
	}
	return frames
}

// skipPreemption moves a capture back to the instruction that was interrupted. On a busy machine a thread often gets
// Go's request to preempt together with the sampler's signal, and then stands at the start of the call that Go forged.
func (c *capture) skipPreemption() {
	pc := c.registers[pcRegister]
	if f := runtime.FuncForPC(pc); c.caller != 0 && f != nil && f.Entry() == pc && f.Name() == "runtime.asyncPreempt" {
		c.registers[pcRegister] = c.caller
	}
}

// appendFrames adds a capture's frames of Go or C. C without frame pointers leaves a chain that soon names no code.
func (cache *symbolCache) appendFrames(frames []event.Frame, c *capture) []event.Frame {
	frames = append(frames, cache.at(c.registers[pcRegister])...)
	for _, returnAddress := range c.chain[:c.depth] {
		callers := cache.at(returnAddress - 1)
		if callers == nil {
			break
		}
		frames = append(frames, callers...)
	}
	return frames
}

func isGoFunction(f event.Frame, prefix string) bool {
	return f.Kind == event.VMFrame && strings.HasPrefix(f.Symbol, prefix)
}

func hasFunction(frames []event.Frame, prefix string) bool {
	return slices.ContainsFunc(frames, func(f event.Frame) bool { return isGoFunction(f, prefix) })
}

func isCollector(f event.Frame) bool {
	return isGoFunction(f, "govm/gc/") && !isGoFunction(f, "govm/gc/heap.")
}

// runsJava reports whether a frame is of the code that runs Java frames, and so is not work of its own.
func runsJava(f event.Frame) bool {
	return slices.ContainsFunc([]string{
		"govm/runtime/exec.interpret", "govm/runtime/exec.execute", "govm/runtime/exec.engine.",
		"govm/runtime/exec.(*engine).", "govm/runtime/exec.callDirectly", "govm/runtime/exec.goOnDirectly",
		"govm/runtime/exec.runCompiled", "govm/runtime/exec.callFromCompiled", "govm/runtime/exec.callNative",
		"govm/runtime/jit/amd64.call", "govm/runtime/jit/amd64.leave", "govm/runtime/jit/amd64.Enter",
		"govm/runtime/jit/amd64.backToStub", "govm/runtime/jit/arm64.Enter",
	}, func(prefix string) bool { return isGoFunction(f, prefix) })
}

// aboveJava cuts the frames of Go or C down to those that say more than the Java frames below them. The interpreter
// is the method that it runs, and the Go code of a native is that native, unless it has called the collector.
func aboveJava(machine, java []event.Frame) []event.Frame {
	if len(java) == 0 {
		return machine
	}
	if end := slices.IndexFunc(machine, runsJava); end >= 0 {
		machine = machine[:end]
	}
	isOwnWork := java[0].Kind == event.NativeFrame && !slices.ContainsFunc(machine, isCollector)
	if isOwnWork || hasFunction(machine, "govm/runtime/interp.Run") {
		return slices.DeleteFunc(machine, func(f event.Frame) bool { return f.Kind == event.VMFrame })
	}
	return machine
}
