package arm64

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

// An emulator cannot show a missing fence. So these tests read the code for each row of the table in
// docs/architecture.md.

// The thread's own memory and the code's literals, which no other thread writes.
var private = regexp.MustCompile(`\[x2[13]\b|\.\+`)

// accesses lists in their order the fences, and the instructions that touch shared memory. A store to the card table is
// a "card".
func accesses(lines []string) string {
	var found []string
	for _, line := range lines {
		name, operands, _ := strings.Cut(line, " ")
		switch {
		case name == "dmb":
			found = append(found, operands)
		case private.MatchString(line):
		case name == "strb" && strings.Contains(line, "[x25"):
			found = append(found, "card")
		case strings.HasPrefix(name, "ld"), strings.HasPrefix(name, "st"), name == "casal":
			found = append(found, name)
		}
	}
	return strings.Join(found, " ")
}

// compile lowers what build adds to a function that has an object, a reference and an int for its parameters.
func compile(f features, barriers heap.Barriers, build func(g *ssatest.Graph, p parameters)) abi.Code {
	g := ssatest.New()
	build(g, parameters{g.Param(ssa.Ref), g.Param(ssa.Ref), g.Param(ssa.Int)})
	if len(g.At.Values) == 0 || g.At.Control().Op != ssa.Return {
		g.Return(g.Int(0))
	}
	return lower.Target{Machine: machineWith(f), Barriers: barriers}.Function(g.Func, 0).Place(abi.StubsSize)
}

type parameters struct{ object, reference, number *ssa.Value }

func expectAccesses(t *testing.T, f features, want string, build func(g *ssatest.Graph, p parameters)) {
	t.Helper()
	lines := instructions(compile(f, heap.Barriers{Cards: true}, build).Bytes)
	if got := accesses(lines); got != want {
		t.Errorf("got %q, want %q, in:\n%s", got, want, strings.Join(lines, "\n"))
	}
}

func TestAReferenceIsStoredAfterAFenceAndBeforeItsCard(t *testing.T) {
	for _, barriers := range allBarriers {
		code := compile(withLSE, barriers, func(g *ssatest.Graph, p parameters) { g.Put(p.object, 12, p.reference) })
		if got := accesses(instructions(code.Bytes)); !strings.HasPrefix(got, "ishst str ishst card") {
			t.Errorf("%+v: got %q", barriers, got)
		}
	}
}

func TestPlainAccessesHaveNoFence(t *testing.T) {
	expectAccesses(t, withLSE, "str str ldr ldr", func(g *ssatest.Graph, p parameters) {
		g.Put(p.object, 12, g.Null())
		g.Put(p.object, 16, p.number)
		g.Return(g.Get(ssa.Int, g.Get(ssa.Ref, p.reference, 12), 12))
	})
}

func TestANewObjectIsFilledWithoutAFenceUntilItIsPublished(t *testing.T) {
	const header, publication = "str", " ishst str ishst card"
	expectAccesses(t, withLSE, header+" str"+publication+" ishst str", func(g *ssatest.Graph, p parameters) {
		object := g.Allocate()
		g.Put(object, 12, p.reference).Initializes = true
		g.Put(p.object, 12, object)
		g.Put(object, 16, p.reference).Initializes = true
	})
}

func TestAFenceLeavesAStoreItsCheckForNull(t *testing.T) {
	code := compile(withLSE, allBarriers[0], func(g *ssatest.Graph, p parameters) {
		g.Guard(p.object, ssa.Ne, g.Null())
		g.Put(p.object, 12, p.reference)
	})
	lines := instructions(code.Bytes)
	if accesses(lines) != "ishst str ishst card" || lines[code.Sites[0].Offset/4] != "str w1, [x27,#12]" {
		t.Errorf("the site is at %d in:\n%s", code.Sites[0].Offset, strings.Join(lines, "\n"))
	}
}

func TestOrderedAccessesAreFencedAndNeverAtomicInstructions(t *testing.T) {
	for _, space := range []ssa.Space{ssa.Volatile, ssa.Anywhere} {
		expectAccesses(t, withLSE, "ldr ishld", func(g *ssatest.Graph, p parameters) {
			g.Get(ssa.Int, p.object, 12).Access.Space = space
		})
		expectAccesses(t, withLSE, "ishld ishst str ish", func(g *ssatest.Graph, p parameters) {
			g.Put(p.object, 12, p.number).Access.Space = space
			g.Op(ssa.Fence, ssa.Void) // as package front has it
		})
		expectAccesses(t, withLSE, "ishld ishst str ishst card", func(g *ssatest.Graph, p parameters) {
			g.Put(p.object, 12, p.reference).Access.Space = space
		})
	}
	expectAccesses(t, withLSE, "ishld ishst", func(g *ssatest.Graph, _ parameters) {
		g.Op(ssa.Fence, ssa.Void).Aux = ssa.AcquireReleaseFence
	})
}

func TestAnUpdateIsAFullFence(t *testing.T) {
	const exclusive = "ldxr stlxr ish"
	update := func(op ssa.Op, kind byte) func(*ssatest.Graph, parameters) {
		return func(g *ssatest.Graph, p parameters) {
			args := []*ssa.Value{p.object, g.Const(ssa.Long, 12), p.number}
			if op == ssa.Swap {
				args = append(args, p.number)
			}
			g.Op(op, ssa.Int, args...).Access = ssa.Access{Kind: kind, Scale: 1, Space: ssa.Anywhere}
		}
	}
	expectAccesses(t, withLSE, "casal", update(ssa.Swap, 'I'))
	expectAccesses(t, withLSE, "casal ishst card", update(ssa.Swap, 'L'))
	expectAccesses(t, withLSE, "ldaddal", update(ssa.FetchAdd, 'I'))
	expectAccesses(t, withoutLSE, exclusive, update(ssa.Swap, 'I'))
	expectAccesses(t, withoutLSE, exclusive+" ishst card", update(ssa.Swap, 'L'))
	expectAccesses(t, withoutLSE, exclusive, update(ssa.FetchAdd, 'I'))
}

func TestAnExclusiveStoreIsAtAFixedDistanceFromItsSite(t *testing.T) {
	for want, write := range map[string]func(masm.Assembler){
		"ldxr w17, [x16]; cmp w17, w19; b.ne .+0xc; stlxr w30, w2, [x16]": func(a masm.Assembler) {
			a.CompareAndSwap(masm.Int32, masm.At(1, 4), 2)
		},
		"ldxr w17, [x16]; add w17, w17, w19; nop; stlxr w30, w17, [x16]": func(a masm.Assembler) {
			a.FetchAdd(masm.Int32, masm.At(1, 4))
		},
	} {
		a := machineWith(withoutLSE).NewAssembler()
		write(a)
		if got := disassemble(a.Link(0)[a.LastAccess():][:exclusiveSpan+4]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMonitorIsTakenAndGivenUpWithAFullFence(t *testing.T) {
	for f, want := range map[features]string{withLSE: "ldr casal", withoutLSE: "ldr ldxr stlxr ish"} {
		stubs := stubsOf(f, allBarriers[0])
		for _, s := range []abi.Stub{abi.StubLock, abi.StubUnlock} {
			if got := accesses(stubs[s]); !strings.Contains(got, want) {
				t.Errorf("the stub %d has %q, want %q", s, got, want)
			}
		}
	}
}

func TestWithoutLSEAFullFenceFollowsGo(t *testing.T) {
	for _, s := range []abi.Stub{abi.StubEnter, abi.StubContinue, abi.StubReturn, abi.StubRestore, abi.StubCallGo} {
		with, without := stubsOf(withLSE, allBarriers[0])[s], stubsOf(withoutLSE, allBarriers[0])[s]
		if accesses(with) != "" || accesses(without) != "ish" {
			t.Errorf("the stub %d has %q with LSE, and %q without", s, accesses(with), accesses(without))
		}
	}
}

func TestCopiedReferencesComeAfterAFenceAndBeforeTheirCards(t *testing.T) {
	for _, barriers := range allBarriers {
		stubs := stubsOf(withLSE, barriers)
		// The checked copy comes from this stub too, past the first fence.
		pattern := regexp.MustCompile(`dmb ishst;.* b\.ne .* bl [^;]*; dmb ishst;.* strb w17, \[x25`)
		if code := strings.Join(stubs[abi.StubArrayCopy], "; "); !pattern.MatchString(code) {
			t.Errorf("%+v: arraycopy is %s", barriers, code)
		}
		if got := accesses(stubs[abi.StubCopyChecked]); !strings.Contains(got, "str ishst card") {
			t.Errorf("%+v: the checked copy has %q", barriers, got)
		}
	}
}

func TestANativesInstructionIsReadAfterAFence(t *testing.T) {
	stubs := stubsOf(withLSE, allBarriers[0])
	for s, want := range map[abi.Stub]string{abi.StubCallJNI: "ishld ldr ldr ldr ishld", abi.StubDowncall: "ishld"} {
		if got := accesses(stubs[s]); !strings.HasPrefix(got, want) {
			t.Errorf("the stub %d has %q, want %q first", s, got, want)
		}
	}
}

func TestTablesOfMethodsAreReadWithoutAFence(t *testing.T) {
	expectAccesses(t, withLSE, "ldr", func(g *ssatest.Graph, p parameters) {
		g.Return(g.Op(ssa.LoadVirtual, ssa.Int, p.number))
	})
	// The load of an interface table's mask overlaps that of its place, which so cannot be the older.
	code := disassemble(compile(withLSE, allBarriers[0], func(g *ssatest.Graph, p parameters) {
		g.Return(g.Op(ssa.FindInterface, ssa.Int, p.number))
	}).Bytes)
	pattern := fmt.Sprintf(`ldr x19, \[x27,#%[1]d\];.* ldr w17, \[x27,#%[1]d\]`, abi.ClassInterfaceTable)
	if !regexp.MustCompile(pattern).MatchString(code) || strings.Contains(code, "dmb") {
		t.Errorf("got %s", code)
	}
}
