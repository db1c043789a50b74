package front

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/deps"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/ssa"
)

// The limits on inlining, in instructions that have run and in values of the graph.
const (
	trivialSize   = 8
	coldSize      = 16
	hotSize       = 120
	hotFrequency  = 0.05
	maxDepth      = 12
	maxForced     = 64
	maxRecursion  = 1
	budget        = 1800
	hardBudget    = 12000
	maxCalleeCode = 2500 // bytes of machine code
)

// shouldInline decides whether to inline m at the call in hand, and gives the depth that it would have.
func (b *builder) shouldInline(m *class.Method) (depth int, ok bool) {
	body := m.Body.Load()
	if body == nil || m.Flags.Has(classfile.Native) {
		return 0, false
	}
	if body.Probes != nil { // when the probes go, the caller is compiled again, and may inline it
		b.Dependencies.Add(deps.Body(m, body.Version))
		return 0, false
	}
	if body.Length() > 8*hotSize || body.Slots > maxSlots || b.Size() > hardBudget || !b.MayInline(m) {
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
	case recursion > maxRecursion || b.depth >= maxDepth || m.IsConstructor() && isThrowable(m.Class):
		return 0, false
	case size <= trivialSize:
		return b.depth + 1, true
	case b.block.Frequency < hotFrequency:
		return b.depth + 1, size <= coldSize && b.Size() < budget/2 && b.block.Frequency > hotFrequency/10
	}
	return b.depth + 1, size <= hotSize && b.Size() < budget && (size <= coldSize || b.CodeSize(m) < maxCalleeCode)
}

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
	callOut := func() *ssa.Value { return b.callOut(b.int(int64(m.Meta)), m, args) }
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
