package misc

import (
	"cmp"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/signals"
)

// What handle0 can do with a signal.
const (
	refused = iota - 1
	byDefault
	ignored
	toJava
	// discarded stands for a handler of the VM's own, which the library may ask to have back.
	discarded
)

// dispatcher delivers signals to the library's handlers.
type dispatcher struct {
	mu      sync.Mutex
	actions map[unix.Signal]int64
	arrived chan os.Signal
}

func signalNatives(m env.Methods) {
	d := &dispatcher{actions: make(map[unix.Signal]int64)}
	m.Add("findSignal0(Ljava/lang/String;)I", func(t *env.Thread, a env.Args) env.Value {
		name := t.String(a.Ref(0))
		aliases := map[string]unix.Signal{"CLD": unix.SIGCLD, "POLL": unix.SIGPOLL}
		if number := cmp.Or(unix.SignalNum("SIG"+name), aliases[name]); number != 0 {
			return env.Int(int(number))
		}
		return env.Int(-1)
	})
	m.Add("handle0(IJ)J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(d.handle(t.VM, unix.Signal(a.Int(0)), a.Long(1)))
	})
	m.Add("raise0(I)V", func(t *env.Thread, a env.Args) env.Value {
		t.Check(unix.Kill(os.Getpid(), unix.Signal(a.Int(0))))
		return env.Void
	})
}

// handle sets a signal's action, and returns the one before.
func (d *dispatcher) handle(machine *env.VM, s unix.Signal, action int64) int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	if signals.IsReservedByGo(s) {
		return refused
	}
	previous, known := d.actions[s]
	if !known {
		previous = firstAction(s)
	}
	switch s {
	case unix.SIGQUIT, unix.SIGKILL, unix.SIGSTOP, unix.SIGPROF: // SIGPROF is the sampler's
		return refused
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if machine.ReduceSignalUsage {
			return refused
		}
		if previous == ignored { // as under nohup
			return ignored
		}
	default:
	}
	d.actions[s] = action
	switch action {
	case byDefault:
		signals.Default(s)
	case ignored:
		signals.Ignore(s)
	case discarded:
		signals.Discard(s)
	default:
		if d.arrived == nil {
			d.arrived = make(chan os.Signal, 64)
			go d.deliver(machine)
		}
		signals.Deliver(s, d.arrived)
	}
	return previous
}

func firstAction(s unix.Signal) int64 {
	switch {
	case signals.StartsDiscarded(s):
		return discarded
	case sigaction.Of(s).Handler == sigaction.Ignore:
		return ignored
	}
	return byDefault
}

// deliver becomes a Java thread at the first signal, so that a program that gets none does not pay for one.
func (d *dispatcher) deliver(machine *env.VM) {
	s := <-d.arrived
	err := javathread.Attached(machine, "Signal Dispatcher", func(t *env.Thread) {
		for scope := t.Scope(); ; t.Release(scope) {
			number, _ := s.(unix.Signal)
			dispatch := func() { t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", env.Int(int(number))) }
			if exception := t.Try(dispatch); !exception.IsNull() {
				fmt.Fprintf(os.Stderr, "govmd: warning: an exception occurred dispatching %s to its handler\n",
					unix.SignalName(number))
			}
			t.Blocked(func() { s = <-d.arrived })
		}
	})
	// With no thread to run the shutdown hooks, the signal still ends the process.
	fmt.Fprintf(os.Stderr, "govmd: cannot dispatch signals: %v\n", err)
	number, _ := s.(unix.Signal)
	os.Exit(128 + int(number))
}
