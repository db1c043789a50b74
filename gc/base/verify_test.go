package base_test

import (
	"fmt"
	"strings"
	"testing"

	"govm/gc"
	"govm/gc/collectors"
	"govm/gc/gctest"
	"govm/gc/heap"
)

func TestVerifierNamesTheFault(t *testing.T) {
	for want, spoil := range map[string]func(old, young heap.Ref){
		"offset 16 .* must be on a dirty card": func(old, young heap.Ref) {
			*heap.At[heap.Ref](old, gctest.Left) = young
		},
		"offset 20 .* where no object starts": func(old, _ heap.Ref) {
			*heap.At[heap.Ref](old, gctest.Right) = old + 1
		},
		"the object .* class field 0x3": func(_, young heap.Ref) { heap.Format(young.Addr(), 3, 0) },
		"a root .* which has moved":     func(old, _ heap.Ref) { *old.Mark() |= heap.MarkForwarded },
	} {
		t.Run(want, func(t *testing.T) {
			vm, m := gctest.Start(t, collectors.New, gctest.Config(gc.Serial, 8<<20))
			m.Locals[0] = m.New(vm.Node, 0)
			m.GC()
			spoil(m.Locals[0], m.New(vm.Node, 0))
			defer func() {
				start, end, _ := strings.Cut(want, " .* ")
				got := fmt.Sprint(recover())
				if !strings.Contains(got, "before GC(1) Pause Full: "+start) || !strings.HasSuffix(got, end) {
					t.Errorf("got %q", got)
				}
			}()
			m.GC()
		})
	}
}

func TestStressModeCollectsBothWaysAndPoisons(t *testing.T) {
	config := gctest.Config(gc.Serial, 8<<20)
	config.StressInterval = 100
	vm, m := gctest.Start(t, collectors.New, config)
	var stale heap.Ref
	for range 1599 {
		stale = m.New(vm.Node, 0)
	}
	m.New(vm.Node, 0)
	if young, full := len(vm.Pauses(gc.PauseYoung)), len(vm.Pauses(gc.PauseFull)); young != 14 || full != 2 {
		t.Errorf("%d young and %d full collections", young, full)
	}
	if stale.Class() < heap.MetaSize {
		t.Errorf("a freed object still has the class %#x", stale.Class())
	}
}
