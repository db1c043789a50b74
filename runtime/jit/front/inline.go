package front

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/deps"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// limits bound inlining. Sizes are in instructions that have run, and budgets in values of the graph.
type limits struct {
	// A callee of the small size is inlined wherever it is not cold, and one of the hot size where it is hot.
	smallSize, hotSize  int
	depth, recursion    int
	budget, smallBudget int
	// calleeCode is the size in bytes of machine code from which a callee is left to that.
	calleeCode int
}

const (
	trivialSize  = 8
	hotFrequency = 0.05
	maxForced    = 64
	hardBudget   = 16000
)

func (b *builder) limits() limits {
	if b.IsLukewarm {
		return limits{smallSize: 12, hotSize: 24, depth: 4, budget: 200, smallBudget: 400, calleeCode: 300}
	}
	if b.Thorough {
		return limits{
			smallSize: 32, hotSize: 160, depth: 18, recursion: 2, budget: 4000, smallBudget: 8000, calleeCode: 6000,
		}
	}
	return limits{
		smallSize: 16, hotSize: 120, depth: 12, recursion: 1, budget: 1800, smallBudget: 2400, calleeCode: 2500,
	}
}

// shouldInline decides whether to inline m at the call in hand, and gives the depth that it would have.
func (b *builder) shouldInline(m *class.Method, args []*ssa.Value) (depth int, ok bool) {
	limit := b.limits()
	body := m.Body.Load()
	if body == nil || m.Flags.Has(classfile.Native) {
		return 0, false
	}
	if body.Probes != nil { // when the probes go, the caller is compiled again, and may inline it
		b.Dependencies.Add(deps.Body(m, body.Version))
		return 0, false
	}
	if body.Length() > 8*limit.hotSize || body.Slots > maxSlots || b.Size() > hardBudget || !b.MayInline(m) {
		return 0, false
	}
	recursion, nesting := 0, 0
	for s := b.scope; s != nil; s = s.parent {
		nesting++
		if s.method == m {
			recursion++
		}
	}
	size := b.analysis(m).reached // 0 if it cannot be compiled
	switch {
	case size == 0 || nesting > maxForced || isAnnotated(m, "Ljdk/internal/vm/annotation/DontInline;"):
		return 0, false
	case m.ChangesThread() && !b.mayChangeThread():
		return 0, false
	case isAnnotated(m, "Ljdk/internal/vm/annotation/ForceInline;"):
		return b.depth, true
	case b.depth >= limit.depth || m.IsConstructor() && isThrowable(m.Class):
		return 0, false
	case recursion > limit.recursion || recursion > 1 && size > limit.smallSize:
		return 0, false
	case size <= trivialSize:
		return b.depth + 1, true
	case b.block.Frequency < hotFrequency:
		isWarm := b.block.Frequency > hotFrequency/10
		return b.depth + 1, isWarm && size <= limit.smallSize && b.Size() < limit.budget/2
	case size <= limit.smallSize:
		return b.depth + 1, b.Size() < limit.smallBudget
	case b.Thorough && slices.ContainsFunc(args, isNewObject): // which may then not escape
		return b.depth + 1, size <= 2*limit.hotSize && b.Size() < (limit.budget+limit.smallBudget)/2
	}
	return b.depth + 1, size <= limit.hotSize && b.Size() < limit.budget && b.CodeSize(m) < limit.calleeCode
}

func isNewObject(v *ssa.Value) bool { return v.Base().Op == ssa.New }

func isAnnotated(m *class.Method, descriptor string) bool {
	return m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, descriptor)
}

// mayChangeThread reports whether the code mounts or unmounts a virtual thread. In any other, the current thread
// is a constant.
func (s *scope) mayChangeThread() bool {
	for s.parent != nil {
		s = s.parent
	}
	return s.method.ChangesThread()
}

func isThrowable(c *class.Class) bool {
	for c.Super != nil && c.Super.Super != nil {
		c = c.Super
	}
	return c.Name == "java/lang/Throwable"
}

// inlineIfShort runs the bytecode of the short calls of a method with a Go body, and calls out for the others.
func (b *builder) inlineIfShort(m *class.Method, short intrinsic.Short, depth int, args []*ssa.Value) *ssa.Value {
	const likelihood = 0.9
	callOut := func() *ssa.Value { return b.callOut(b.Record(abi.MethodRecord, m.Meta), m, args) }
	var size *ssa.Value
	switch {
	case short.Below == 0:
		return callOut()
	case short.IsArray:
		args[short.Size] = b.nonNull(args[short.Size])
		size = b.length(args[short.Size])
	case short.From != 0:
		size = b.op(ssa.Sub, ssa.Int, b.as(args[short.Size], ssa.Int), b.as(args[short.From], ssa.Int))
	default:
		size = b.as(args[short.Size], ssa.Int)
	}
	if b.block == nil {
		return nil
	}
	return b.either(b.test(ssa.If, size, ssa.Lt, b.int(int64(short.Below))), likelihood,
		func() *ssa.Value { return b.inline(m, depth, slices.Clone(args)) }, callOut)
}
