package vectorize

import (
	"slices"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// stage is a loop over vectors, which takes as many of a strip's remaining rounds as it can.
//
// The stages hand on a list of values: the position, and then the reductions' totals. The position counts the rounds
// that are done, downwards if the accesses go down.
type stage struct {
	// lanes is how many rounds a vector has, and copies how many vectors one turn of the loop.
	lanes, copies int
	// alignsTo is set for a stage that only brings an access to a multiple of a vector of so many lanes.
	alignsTo int
}

func widestOf(stages []stage) int {
	return slices.MaxFunc(stages, func(a, b stage) int { return a.lanes - b.lanes }).lanes
}

// stagesFor puts shorter vectors after the longest, so that few rounds are left.
func (e *emitter) stagesFor(lanes int) (stages []stage) {
	const smallBody, mediumBody, leastLanes = 20, 48, 4
	main := stage{lanes: lanes, copies: 1}
	switch {
	case !e.Thorough:
		return []stage{main}
	case len(e.exits) > 0:
	case e.size <= smallBody:
		main.copies = 4
	case e.size <= mediumBody:
		main.copies = 2
	}
	if main.copies > 1 && e.members == 1 && e.Unit.LoopSize > 16 && !e.try(1).Failed {
		stages = append(stages, stage{lanes: 1, copies: 1, alignsTo: lanes})
	}
	stages = append(stages, main)
	if main.copies > 2 {
		stages = append(stages, stage{lanes: lanes, copies: 1})
	}
	if short := max(lanes/4, leastLanes, int(e.members)); short < lanes && !e.try(short).Failed {
		return append(stages, stage{lanes: short, copies: 1})
	}
	if main.copies == 2 {
		stages = append(stages, stage{lanes: lanes, copies: 1})
	}
	return stages
}

// runStages does up to count rounds. It returns the position and the header's phis after those.
func (e *emitter) runStages(stages []stage, count *ssa.Value) (*ssa.Value, map[*ssa.Value]*ssa.Value) {
	progress := []*ssa.Value{e.long(0)}
	for _, r := range e.reductions {
		progress = append(progress, e.first[r.phi])
	}
	e.loadFixed()
	for _, s := range stages {
		var rounds *ssa.Value
		if s.alignsTo > 0 {
			rounds = e.roundsToAlign(count, int64(s.alignsTo))
		} else {
			left := e.op(ssa.Sub, count, e.times(progress[0], e.direction))
			rounds = e.op(ssa.And, left, e.long(-int64(s.lanes*s.copies)))
		}
		skipped := e.branch(test{x: rounds, y: e.long(0), cond: ssa.Ne}, 0.7)
		reached := e.runStage(s, progress, rounds)
		progress = e.join(arrival{e.block, reached}, arrival{skipped, progress})
	}
	progress = e.join(append(e.hits, arrival{e.block, progress})...)
	if e.Unit.LoopSize > 16 {
		e.block.Add(e.New(ssa.EndVectors, ssa.Void))
	}
	values := e.after(progress[0])
	for i, r := range e.reductions {
		values[r.phi] = progress[1+i]
	}
	return progress[0], values
}

func (e *emitter) loadFixed() {
	for _, a := range e.accesses {
		if a.isFixed {
			e.atFirst(a.Value)
		}
	}
}

// roundsToAlign is for the widest access, best a store. A vector that lies across two cache lines takes twice as
// long, but single rounds are only worth it before a long strip.
func (e *emitter) roundsToAlign(count *ssa.Value, lanes int64) *ssa.Value {
	weight := func(a *access) int64 {
		switch {
		case a.isFixed:
			return 0
		case a.Op == ssa.Store:
			return 3 * a.laneSize()
		}
		return 2 * a.laneSize()
	}
	a := slices.MaxFunc(e.accesses, func(x, y *access) int { return int(weight(x) - weight(y)) })
	index := e.op(ssa.Ushr, e.addressOf(a), e.log2(a.laneSize()))
	if e.direction > 0 {
		index = e.op(ssa.Neg, index)
	} else {
		index = e.op(ssa.Add, index, e.long(1))
	}
	return e.onlyIf(test{x: count, y: e.long(2 * lanes * lanes), cond: ssa.Ge}, e.op(ssa.And, index, e.long(lanes-1)))
}

// runStage makes the loop for a positive number of rounds, and returns the progress after it.
func (e *emitter) runStage(s stage, progress []*ssa.Value, rounds *ssa.Value) []*ssa.Value {
	end := e.op(ssa.Add, progress[0], e.times(rounds, e.direction))
	before, header := e.block, e.NewBlock(e.Header.Frequency)
	position := header.AddPhi(e.New(ssa.Phi, ssa.Long, progress[0]))
	r := e.newRound(s.lanes, before, position)
	e.block = header
	// Each copy has totals of its own, so that none waits for another, as long as there are registers.
	const maxTotals = 8
	totals := make([][]simd.Vector, max(1, min(s.copies, maxTotals/max(1, len(e.reductions)))))
	for i := range totals {
		totals[i] = r.identities()
		for j := range totals[i] {
			totals[i][j].Value = header.AddPhi(e.New(ssa.Phi, totals[i][j].Type(), totals[i][j].Value))
		}
	}
	initial := totals[0]
	for i := range s.copies {
		totals[i%len(totals)] = r.translate(i, totals[i%len(totals)])
	}
	next := []*ssa.Value{e.op(ssa.Add, position, e.long(e.direction*int64(s.lanes*s.copies)))}
	for _, total := range slices.Concat(totals...) {
		next = append(next, r.Resize(total, total.Shape).Value)
	}
	done := e.branch(test{x: next[0], y: end, cond: ssa.Ne}, 0.9)
	e.jump(before, header)
	e.arrive(arrival{e.block, next}, header)

	r.before = nil
	if r.hit != nil {
		e.block = r.hit
		reached := r.finish(r.positionOfHit(), progress, [][]simd.Vector{initial})
		e.hits = append(e.hits, arrival{e.block, reached})
	}
	e.block, done.Frequency = done, before.Frequency
	return r.finish(next[0], progress, totals)
}

// finish returns the progress at a position, with the lanes of some totals taken in.
func (r *round) finish(position *ssa.Value, progress []*ssa.Value, totals [][]simd.Vector) []*ssa.Value {
	reached := []*ssa.Value{position}
	for i, reduction := range r.reductions {
		op, total := operations[reduction.op], totals[0][i]
		for _, others := range totals[1:] {
			total = r.Binary(op, total, others[i])
		}
		reached = append(reached, r.op(reduction.op, progress[1+i], r.Reduce(op, total)))
	}
	return reached
}

// positionOfHit skips the rounds before the one that leaves, if those have no effect.
func (r *round) positionOfHit() *ssa.Value {
	if r.stores() > 0 || len(r.reductions) > 0 {
		return r.position
	}
	if r.direction > 0 {
		return r.op(ssa.Add, r.position, r.convert(r.Scalar(ssa.TrailingZeros, ssa.Int, r.leaving), ssa.Long))
	}
	zeroes := r.convert(r.Scalar(ssa.LeadingZeros, ssa.Int, r.leaving), ssa.Long)
	return r.op(ssa.Sub, r.op(ssa.Add, r.position, r.long(int64(64-r.width))), zeroes)
}
