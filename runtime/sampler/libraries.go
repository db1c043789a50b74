package sampler

import (
	"debug/elf"
	"sync"
	"time"

	"govm/runtime/cc"
	"govm/runtime/event"
)

// libraries names addresses in C.
type libraries struct {
	// busy is held during a lookup, and guards functions.
	busy      sync.Mutex
	functions map[string][]elf.Symbol
}

// frameAt gives up after a moment. The dynamic loader's lock may be held by a library's constructor that waits for the
// end of a pause, while that pause waits for the sampler.
func (l *libraries) frameAt(pc uintptr) (_ event.Frame, found bool) {
	const patience = 50 * time.Millisecond
	if !cc.Available() || !l.busy.TryLock() {
		return event.Frame{}, false
	}
	answer := make(chan event.Frame, 1)
	go func() {
		f := l.lookUp(pc)
		l.busy.Unlock()
		answer <- f
	}()
	select {
	case f := <-answer:
		return f, f.Library != ""
	case <-time.After(patience):
		return event.Frame{}, false
	}
}

func (l *libraries) lookUp(pc uintptr) event.Frame {
	where, _ := cc.Describe(pc)
	f := event.Frame{Kind: event.CFrame, Symbol: where.Symbol, Library: where.File}
	if f.Symbol != "" || f.Library == "" {
		return f
	}
	f.Symbol = "[unknown]"
	for _, s := range l.functionsOf(where.File) {
		if uint64(pc-where.Base)-s.Value < s.Size {
			f.Symbol = s.Name
		}
	}
	return f
}

// functionsOf includes those that are not exported. A stripped library has none.
func (l *libraries) functionsOf(path string) []elf.Symbol {
	functions, known := l.functions[path]
	if known {
		return functions
	}
	if file, err := elf.Open(path); err == nil {
		symbols, _ := file.Symbols()
		_ = file.Close() // it was only read
		for _, s := range symbols {
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC {
				functions = append(functions, s)
			}
		}
	}
	if l.functions == nil {
		l.functions = make(map[string][]elf.Symbol)
	}
	l.functions[path] = functions
	return functions
}
