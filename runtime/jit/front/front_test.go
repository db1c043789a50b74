package front

import (
	"errors"
	"slices"
	"testing"

	"govm/gc/heap"
	"govm/internal/must"
	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/code"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// world is a boot loader with a few assembled classes, and no heap. As a Runtime it serves code that names no object.
type world struct {
	Runtime
	t      *testing.T
	loader *class.Loader
	object *class.Class
	// short, if not zero, makes every method one that runs in Go.
	short intrinsic.Short
}

func (*world) Poll()                       {}
func (*world) Primitive(byte) *class.Class { return nil }

func (w *world) RunsInGo(*class.Method) (intrinsic.Short, bool) { return w.short, w.short.Below != 0 }

func newWorld(t *testing.T) *world {
	if err := heap.Reserve(1 << 20); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Release() })
	w := &world{t: t, loader: class.NewLoader(0, "boot", new(meta.Space).NewArena())}
	object := classtest.NewClass(49)
	object.Name = cf.Object
	w.object = w.define(object)
	return w
}

func (w *world) define(assembled *classtest.Class) *class.Class {
	file := must.Get(cf.Parse(assembled.Bytes(), cf.Options{Trusted: true}))
	c := &class.Class{Name: file.Name, File: file, Super: w.object, Loader: w.loader, Arena: w.loader.Arena}
	c.Package = w.loader.Package(class.PackageOf(c.Name), w.loader.Unnamed)
	if err := errors.Join(c.Derive(), c.Install(meta.Entries{}, false, 0)); err != nil {
		w.t.Fatal(err)
	}
	return c
}

// method defines a class with one static method, and translates that.
func (w *world) method(c *classtest.Class, name, descriptor string, bytecode ...any) *class.Method {
	c.Method(cf.Static, name, descriptor, bytecode...)
	m := &w.define(c).Methods[0]
	m.Body.CompareAndSwap(nil, must.Get(code.Translate(m.Class.File, m.Member, m.Class.Meta, m.Class.Arena)))
	return m
}

func (w *world) function(descriptor string, bytecode ...any) *class.Method {
	return w.method(classtest.NewClass(49), "f", descriptor, bytecode...)
}

// caller returns a method that runs the given bytecode, calls callee and returns its int.
func (w *world) caller(descriptor string, callee *class.Method, arguments ...any) *class.Method {
	c := classtest.NewClass(49)
	ref := c.Ref(callee.Class.Name, callee.Name, callee.Descriptor)
	m := w.method(c, "caller", descriptor, append(arguments, cf.Invokestatic, ref, cf.Ireturn)...)
	call := firstInstr(m, func(op code.Op) bool { return op == code.Resolve })
	call.Op, call.X = code.CallStatic, uint32(callee.Meta) // as the interpreter links it
	return m
}

func firstInstr(m *class.Method, matches func(code.Op) bool) *code.Instr {
	s := m.Body.Load().Snapshot()
	return code.InstrAt(s.PC(slices.IndexFunc(s.Instrs, func(instr code.Instr) bool { return matches(instr.Op) })))
}

func request(m *class.Method) Request {
	return Request{
		Method: m, Prune: true, Interval: 1,
		MayInline: func(*class.Method) bool { return true }, CodeSize: func(*class.Method) int { return 0 },
	}
}

func (w *world) build(r Request) *Graph {
	w.t.Helper()
	g, err := Build(r, w)
	if err != nil {
		w.t.Fatal(err)
	}
	return g
}

func valuesOf(g *Graph, op ssa.Op) (found []*ssa.Value) {
	for _, b := range g.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if v.Op == op {
				found = append(found, v)
			}
		}
	}
	return found
}

// counts gives how many values of some operations a graph has.
type counts map[ssa.Op]int

func (w *world) expect(g *Graph, want counts) {
	w.t.Helper()
	for op, count := range want {
		if got := len(valuesOf(g, op)); got != count {
			w.t.Errorf("%d of %v, want %d, in\n%v", got, op, count, g.Func)
		}
	}
}

var (
	// absolute is: if (x < 0) x = -x; return x * y.
	absolute = []any{
		cf.Iload0, cf.Ifge, uint16(6), cf.Iload0, cf.Ineg, cf.Istore0, cf.Iload0, cf.Iload1, cf.Imul, cf.Ireturn,
	}
	// sumBelow is: for (sum = 0, i = 0; i < n; i++) sum += i.
	sumBelow = []any{
		cf.Iconst0, cf.Istore1, cf.Iconst0, cf.Istore2,
		cf.Iload2, cf.Iload0, cf.IfIcmpge, uint16(13),
		cf.Iload1, cf.Iload2, cf.Iadd, cf.Istore1, cf.Iinc, 2, 1, cf.Goto, int16(-12),
		cf.Iload1, cf.Ireturn,
	}
	product = []any{cf.Iload0, cf.Iload1, cf.Imul, cf.Ireturn}
)

func TestGraphs(t *testing.T) {
	for name, row := range map[string]struct {
		descriptor string
		bytecode   []any
		want       counts
	}{
		"arithmetic":      {"(II)I", product, counts{ssa.Param: 2, ssa.Mul: 1, ssa.Guard: 0, ssa.Return: 1}},
		"a zero divisor":  {"(II)I", []any{cf.Iload0, cf.Iload1, cf.Idiv, cf.Ireturn}, counts{ssa.Guard: 1, ssa.Pi: 1}},
		"a known divisor": {"(I)I", []any{cf.Iload0, cf.Iconst3, cf.Idiv, cf.Ireturn}, counts{ssa.Guard: 0}},
		"a sure failure": {
			"(I)I", []any{cf.Iload0, cf.Iconst0, cf.Idiv, cf.Ireturn}, counts{ssa.Trap: 1, ssa.Return: 0},
		},
		"a merge": {"(II)I", absolute, counts{ssa.If: 1, ssa.Phi: 1, ssa.Return: 1}},
		"a loop":  {"(I)I", sumBelow, counts{ssa.Poll: 1, ssa.Return: 1}},
		"null and bounds": {
			"([II)I", []any{cf.Aload0, cf.Iload1, cf.Iaload, cf.Ireturn}, counts{ssa.Guard: 2, ssa.Load: 1},
		},
		"a store": {
			"([JI)V", []any{cf.Aload0, cf.Iload1, cf.Lconst1, cf.Lastore, cf.Return}, counts{ssa.Store: 1, ssa.Load: 0},
		},
		"an unlinked field": {"()I", []any{cf.Getstatic, uint16(6), cf.Ireturn}, counts{ssa.Trap: 1, ssa.Return: 0}},
	} {
		t.Run(name, func(t *testing.T) {
			w, c := newWorld(t), classtest.NewClass(49)
			c.Ref("T", "x", "I") // entry 6
			w.expect(w.build(request(w.method(c, "f", row.descriptor, row.bytecode...))), row.want)
		})
	}
}

func TestABranchThatNeverRanBecomesAGuard(t *testing.T) {
	w := newWorld(t)
	r := request(w.function("(II)I", absolute...))
	branch := firstInstr(r.Method, code.Op.IsConditional)
	*branch.Taken() = minEvidence - 1
	w.expect(w.build(r), counts{ssa.If: 1, ssa.Guard: 0})

	*branch.Taken() = minEvidence
	g := w.build(r)
	w.expect(g, counts{ssa.If: 0, ssa.Neg: 0, ssa.Guard: 1})
	if guard := valuesOf(g, ssa.Guard)[0]; guard.Reason != abi.Unreached || len(guard.State.Values) != 2 {
		t.Errorf("the guard has the reason %v and keeps %v", guard.Reason, guard.State.Values)
	}

	r.Prune = false
	w.expect(w.build(r), counts{ssa.If: 1, ssa.Neg: 1})
}

func TestALoopWithTwoEntriesIsRefused(t *testing.T) {
	w := newWorld(t)
	m := w.function("(I)V", cf.Iload0, cf.Ifeq, uint16(6), cf.Iinc, 0, 1, cf.Iinc, 0, 2, cf.Goto, int16(-6))
	if _, err := Build(request(m), w); !errors.Is(err, ErrIrreducible) {
		t.Errorf("got %v", err)
	}
}

func TestCallsAreInlinedOrMade(t *testing.T) {
	w := newWorld(t)
	r := request(w.caller("(II)I", w.function("(II)I", product...), cf.Iload0, cf.Iload1))
	w.expect(w.build(r), counts{ssa.Mul: 1, ssa.Call: 0})

	w.short = intrinsic.Short{Size: 1, Below: 32}
	w.expect(w.build(r), counts{ssa.If: 1, ssa.Mul: 1, ssa.Call: 1, ssa.Phi: 1})

	r.MayInline = func(*class.Method) bool { return false }
	w.expect(w.build(r), counts{ssa.Mul: 0, ssa.Call: 1})
}

func TestAnInlinedGuardKeepsBothFrames(t *testing.T) {
	w := newWorld(t)
	callee := w.function("(II)I", cf.Iload0, cf.Iload1, cf.Idiv, cf.Ireturn)
	caller := w.caller("(II)I", callee, cf.Iload0, cf.Iload1)
	state := valuesOf(w.build(request(caller)), ssa.Guard)[0].State
	if state.Method != callee || state.Caller == nil || state.Caller.Method != caller {
		t.Errorf("the state is %+v", state)
	}
}

func TestIntrinsicsReplaceCalls(t *testing.T) {
	w := newWorld(t)
	library := func(className, name string) *class.Method {
		c := classtest.NewClass(49)
		c.Name = className
		return w.method(c, name, "(II)I", product...)
	}
	graph := func(callee *class.Method, second cf.Op) *Graph {
		return w.build(request(w.caller("(II)I", callee, cf.Iload0, second)))
	}
	w.expect(graph(library("java/lang/Math", "min"), cf.Iload1), counts{ssa.Min: 1, ssa.Mul: 0})
	w.expect(graph(library("other/Math", "min"), cf.Iload1), counts{ssa.Min: 0, ssa.Mul: 1})

	rotate := library("java/lang/Integer", "rotateLeft")
	w.expect(graph(rotate, cf.Iconst3), counts{ssa.Rotate: 1})
	w.expect(graph(rotate, cf.Iload1), counts{ssa.Rotate: 0, ssa.Mul: 1})
}

func TestBuildersMatchTheTable(t *testing.T) {
	var wanted [intrinsic.Count]bool
	for _, row := range intrinsic.All() {
		wanted[row.ID] = wanted[row.ID] || row.With(intrinsic.Builder)
	}
	for id := range intrinsic.Count {
		if has := builderOf(id) != nil; has != wanted[id] {
			t.Errorf("ID %d: there is a builder: %v, but the table wants one: %v", id, has, wanted[id])
		}
	}
}
