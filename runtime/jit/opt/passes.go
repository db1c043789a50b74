// Package opt improves a graph. Each pass has a file of its own, and a row in passes.
//
// A pass finds the blocks in order and no replacement pending, and leaves them so: one that changes anything ends with
// Clean. Nothing here reaches a safepoint, and all that it knows of the processor is in the Options.
package opt

import (
	"fmt"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/vectorize"
)

// Options steer the passes.
type Options struct {
	// Thorough adds the passes that are only worth their time for code that stays hot.
	Thorough bool
	// IsLukewarm leaves out the passes that copy loops.
	IsLukewarm bool
	// Speculate allows guards that may fail where the program would not.
	Speculate      bool
	EscapeAnalysis bool
	Vectors        simd.Unit
	// Caution says how often guards that were hoisted from the loop with the given header have failed. It may be nil.
	Caution func(header *ssa.State) int
	// Check validates the function after every pass. Trace, which may be nil, is told of each.
	Check bool
	Trace func(pass string, f *ssa.Func)
}

// function is what a pass works on.
type function struct {
	*ssa.Func
	options Options
	// lastCopies lets the values that share a state share its copy too.
	lastCopies map[*ssa.State]*ssa.State
}

// insertInto puts a new value before b's control.
func (f *function) insertInto(b *ssa.Block, op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := f.New(op, t, args...)
	if op.Has(ssa.Arithmetic) {
		if simpler := f.Simplify(v); simpler != v {
			return simpler
		}
	}
	b.Insert(v)
	return v
}

type pass struct {
	name string
	run  func(f *function)
}

// ifThorough returns a pass that runs only for code that stays hot.
func ifThorough(run func(f *function)) func(f *function) {
	return func(f *function) {
		if f.options.Thorough {
			run(f)
		}
	}
}

// unlessLukewarm returns a pass that makes code larger.
func unlessLukewarm(run func(f *function)) func(f *function) {
	return func(f *function) {
		if !f.options.IsLukewarm {
			run(f)
		}
	}
}

func vectorizeLoops(f *function) {
	vectorize.Loops(f.Func, vectorize.Options{Unit: f.options.Vectors, Thorough: f.options.Thorough})
}

func passes() []pass {
	return []pass{
		{"clean", func(f *function) { f.Clean() }},
		{"booleans", convertBooleans},
		{"thread", threadJumps},
		{"strengthen", strengthenCasts},
		{"number", numberValues},
		{"constants", ifThorough(propagateConstants)},
		{"split", ifThorough(splitJoins)},
		{"peel", ifThorough(peelLoops)},
		{"escape", replaceScalars},
		{"checkpoints", ifThorough(dropCheckpoints)},
		{"boxes", expandBoxes},
		{"hoist", hoistInvariants},
		{"unswitch", ifThorough(unswitchLoops)},
		{"carry", ifThorough(carryFields)},
		{"vectors", expandVectorBoxes},
		{"select", convertDiamonds},
		{"strip", strip}, // the passes after it cannot move a value up, since they do not know which guards it needs
		{"coarsen", coarsenLocks},
		{"initialize", markInitializers},
		{"sink", ifThorough(sinkValues)},
		{"skip", skipRounds},
		{"vectorize", unlessLukewarm(vectorizeLoops)},
		{"unroll", unlessLukewarm(unrollLoops)},
		{"layout", layOut},
	}
}

// Run runs the passes. It returns an error only if a Check fails.
func Run(graph *ssa.Func, options Options) error {
	f := &function{Func: graph, options: options}
	for _, p := range passes() {
		p.run(f)
		if options.Trace != nil {
			options.Trace(p.name, graph)
		}
		if !options.Check {
			continue
		}
		if err := graph.Check(); err != nil {
			return fmt.Errorf("after the pass %s: %w", p.name, err)
		}
	}
	return nil
}
