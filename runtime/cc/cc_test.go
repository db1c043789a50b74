package cc

import (
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/must"
	"govm/runtime/cc/cctest"
)

func sample(t testing.TB) Library {
	t.Helper()
	return must.Get(Open(cctest.Compile(t, "testdata/sample.c"), Now))
}

func callback(t testing.TB, handler Handler) uintptr {
	function := must.Get(NewCallback(handler))
	t.Cleanup(func() { FreeCallback(function) })
	return function
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// mixed describes the arguments of weigh, whose values are 1, 2, 3...: integers, doubles and floats.
const (
	mixed       = "idifiiiiiiiddddddfd"
	mixedWeight = 19 * 20 * 39 / 6
)

func mixedKinds() (kinds []Kind) {
	for _, letter := range mixed {
		kinds = append(kinds, map[rune]Kind{'d': Floating, 'f': Floating}[letter])
	}
	return kinds
}

func bitsOf(letter rune, value int) uint64 {
	switch letter {
	case 'd':
		return math.Float64bits(float64(value))
	case 'f':
		return uint64(math.Float32bits(float32(value)))
	}
	return uint64(value)
}

func TestLibraries(t *testing.T) {
	if _, err := Open("/no/such/libthing.so", Lazy); err == nil || !strings.Contains(err.Error(), "libthing.so") {
		t.Errorf("a missing library: %v", err)
	}
	library := sample(t)
	expect(t, "a missing symbol", library.Lookup("absent"), 0)
	place, _ := Describe(library.Lookup("weigh") + 4)
	expect(t, "symbol", place.Symbol, "weigh")
	expect(t, "file", strings.HasSuffix(place.File, "/libsample.so"), true)
	expect(t, "close", library.Close(), nil)
}

func TestCalls(t *testing.T) {
	library := sample(t)
	f := new(Frame)
	signature := Classify(mixedKinds()...)
	for _, call := range []func(uintptr){f.Call, f.CallBrief} {
		f.Prepare(&signature)
		for i, letter := range mixed {
			f.Set(signature.Places[i], bitsOf(letter, i+1))
		}
		call(library.Lookup("weigh"))
		expect(t, "mixed arguments", math.Float64frombits(f.FloatResult[0]), mixedWeight)
		call(library.Lookup("two_longs"))
		expect(t, "two integers", f.IntResult, [2]uint64{1, 2})
		call(library.Lookup("two_doubles"))
		expect(t, "second double", math.Float64frombits(f.FloatResult[1]), 4)
		f.Int[0], f.CaptureErrno = uint64(f.Errno+5), true
		call(library.Lookup("fail"))
		expect(t, "errno", uint64(f.Errno), f.Int[0])
	}

	text := Malloc(4)
	text = Realloc(text, 64)
	defer Free(text)
	Call(Default.Lookup("sprintf"), text, uintptr(CString("%d%d%d%d%d%d%d%d%d")), 1, 2, 3, 4, 5, 6, 7, 8, 9)
	expect(t, "variadic", GoString(text), "123456789")

	for name, want := range map[string]bool{"empty": true, "larger": true, "weigh": true, "spin": false, "nap": false} {
		expect(t, name+" is brief", IsBrief(library.Lookup(name)), want)
	}
	expect(t, "getppid is brief", IsBrief(Default.Lookup("getppid")), false)
}

func TestCallbackArguments(t *testing.T) {
	library := sample(t)
	kinds := mixedKinds()
	fromList := func(list VaList) {
		for i, letter := range strings.ReplaceAll(mixed, "f", "d") {
			got := list.Next(kinds[i])
			if letter == 'i' {
				got = uint64(uint32(got))
			}
			expect(t, "from a list", got, bitsOf(letter, i+1))
		}
	}
	for name, read := range map[string]Handler{
		"call_variadic": func(in *Incoming) { fromList(in.Variadic(1)) },
		"call_list":     func(in *Incoming) { fromList(in.VaList(0)) },
		"call_mixed": func(in *Incoming) {
			for i, place := range Classify(kinds...).Places {
				got := in.Get(place)
				if mixed[i] != 'd' {
					got = uint64(uint32(got))
				}
				expect(t, "by place", got, bitsOf(rune(mixed[i]), i+1))
			}
		},
	} {
		f := new(Frame)
		f.Int[0] = uint64(callback(t, func(in *Incoming) {
			read(in)
			in.Return(bitsOf('f', 42))
		}))
		f.Call(library.Lookup(name))
		expect(t, name, math.Float32frombits(uint32(f.FloatResult[0])), 42)
	}
}

func TestOneFrameServesNestedCalls(t *testing.T) {
	call := sample(t).Lookup("call")
	f := new(Frame)
	var self uintptr
	descend := func(depth uint64) uint64 {
		f.Int[0], f.Int[1] = uint64(self), depth
		f.Call(call)
		return f.IntResult[0]
	}
	self = callback(t, func(in *Incoming) {
		if depth := in.Int[0]; depth > 0 {
			in.Return(descend(depth - 1))
		} else {
			runtime.GC()
		}
	})
	expect(t, "depth", descend(300), 301)
}

func TestCallbacksAreManyAndReused(t *testing.T) {
	seen := map[uintptr]bool{}
	const count = 3 * thunksInBlock
	for range 3 {
		var functions []uintptr
		for i := range uint64(count) {
			functions = append(functions, must.Get(NewCallback(func(in *Incoming) { in.Return(i) })))
		}
		for i, function := range functions {
			expect(t, "result", Call(function), uintptr(i))
			FreeCallback(function)
			seen[function] = true
		}
	}
	if len(seen) > count+thunksInBlock {
		t.Errorf("%d thunks for %d callbacks at a time", len(seen), count)
	}
}

func TestThreadsOfC(t *testing.T) {
	onThread := sample(t).Lookup("on_thread")
	var ended atomic.Uintptr
	key := must.Get(NewKey(func(value uintptr) { ended.Add(value) }))
	body := callback(t, func(in *Incoming) {
		expect(t, "a new thread's word", key.Get(), 0)
		key.Set(in.Pointer(0))
		in.Return(uint64(key.Get()))
	})
	before := runtime.NumGoroutine()
	for range 200 {
		expect(t, "result", Call(onThread, body, 3), 3)
	}
	expect(t, "sum of the words at the end", ended.Load(), 600)
	if after := runtime.NumGoroutine(); after > before+2 {
		t.Errorf("%d goroutines have become %d", before, after)
	}
}

func TestCHasItsStack(t *testing.T) {
	deep := sample(t).Lookup("deep")
	collect := callback(t, func(*Incoming) { runtime.GC() })
	expect(t, "on a thread of Go's", Call(deep, collect, 1000<<10), 1)
	result := make(chan uintptr)
	expect(t, "start", StartThread(32<<20, func() { result <- Call(deep, collect, 30<<20) }), nil)
	expect(t, "on a larger one", <-result, 1)
}

func TestALongCallHoldsNothingUp(t *testing.T) {
	library := sample(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	flag := new(atomic.Int64)
	go func() {
		runtime.GC()
		flag.Store(1)
	}()
	expect(t, "spin", Call(library.Lookup("spin"), uintptr(unsafe.Pointer(flag))), 1)
	expect(t, "an unbroken sleep", int32(Call(library.Lookup("nap"), 50)), 0)
	expect(t, "a forked child's status", int32(Call(library.Lookup("forks"))), 7)
	expect(t, "a signal is blocked", int32(Call(library.Lookup("blocks"), uintptr(unix.SIGUSR1))), 1)
}

func BenchmarkCalls(b *testing.B) {
	library := sample(b)
	empty := library.Lookup("empty")
	f := new(Frame)
	b.Run("Call", func(b *testing.B) {
		for range b.N {
			f.Call(empty)
		}
	})
	b.Run("CallBrief", func(b *testing.B) {
		for range b.N {
			f.CallBrief(empty)
		}
	})
	b.Run("Callback", func(b *testing.B) {
		Call(library.Lookup("call_often"), callback(b, func(*Incoming) {}), uintptr(b.N))
	})
	b.Run("MallocAndFree", func(b *testing.B) {
		for range b.N {
			Free(Malloc(32))
		}
	})
}
