// Package query filters, groups and sums the instances of a class by expressions over their fields.
package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"govm/tools/objects"
	"govm/tools/output"
)

// Query has expressions in the language of github.com/expr-lang/expr. Each may be empty.
type Query struct {
	Class string
	// Where filters. Select is what is shown of each instance, unless Group or Sum ask for totals.
	Where, Select, Group, Sum string
	Limit                     int
}

// Instance is an object that matches.
type Instance struct {
	objects.Object
	Value output.Cell `json:"value"`
}

// Group is the instances for which Query.Group has one value.
type Group struct {
	Key       output.Cell `json:"group"`
	Instances uint64      `json:"instances"`
	Shallow   uint64      `json:"shallow_bytes"`
	// Sum is nil without Query.Sum.
	Sum output.Cell `json:"sum"`

	whole    int
	fraction float64
}

// Result has instances or groups, the largest first, up to the limit.
type Result struct {
	Instances []Instance
	Groups    []Group
	// Rows is how many there would be without a limit.
	Rows int
}

// HasTotals tells whether the result is groups.
func (q Query) HasTotals() bool { return q.Group != "" || q.Sum != "" }

// Run looks at the reachable instances of the class and its subclasses.
func (q Query) Run(heap *objects.Heap) (*Result, error) {
	classes, err := heap.FindClasses(q.Class)
	if err != nil {
		return nil, err
	}
	e := newEvaluator(heap, classes)
	where, whereErr := e.compile(cmp.Or(q.Where, "true"))
	shown, shownErr := e.compile(cmp.Or(q.Select, q.Group, "this"))
	sum, sumErr := e.compile(cmp.Or(q.Sum, "nil"))
	if err := errors.Join(whereErr, shownErr, sumErr); err != nil {
		return nil, err
	}
	var matches []uint32
	for node := range heap.Instances(classes) {
		if !heap.Reachable(node) {
			continue
		}
		value, err := e.run(where, node)
		if err != nil {
			return nil, err
		}
		passes, err := e.truth(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.Where, err)
		}
		if passes {
			matches = append(matches, node)
		}
	}
	if q.HasTotals() {
		return q.totals(e, matches, shown, sum)
	}
	r := &Result{Rows: len(matches)}
	for _, node := range heap.Largest(slices.Values(matches), q.Limit) {
		value, err := e.run(shown, node)
		if err != nil {
			return nil, err
		}
		r.Instances = append(r.Instances, Instance{heap.Object(node), e.cell(value)})
	}
	return r, nil
}

func (q Query) totals(e *evaluator, matches []uint32, key, sum expression) (*Result, error) {
	var groups []Group
	places := map[output.Cell]int{}
	if q.Group == "" {
		groups, places[nil] = []Group{{}}, 0
	}
	for _, node := range matches {
		var value output.Cell
		var err error
		if q.Group != "" {
			if value, err = e.run(key, node); err != nil {
				return nil, err
			}
		}
		identity := value // two objects may look alike
		if _, isObject := value.(object); !isObject {
			identity = e.cell(value)
		}
		place, known := places[identity]
		if !known {
			place = len(groups)
			places[identity] = place
			groups = append(groups, Group{Key: e.cell(value)})
		}
		g := &groups[place]
		g.Instances++
		g.Shallow += e.heap.Shallow(node)
		if value, err = e.run(sum, node); err != nil {
			return nil, err
		}
		switch term := value.(type) {
		case nil:
		case int:
			g.whole += term
		case float64:
			g.fraction += term
		default:
			return nil, fmt.Errorf("%s is %v, and not a number", q.Sum, e.cell(value))
		}
	}
	for i, g := range groups {
		if g.fraction != 0 {
			groups[i].Sum = e.cell(g.total())
		} else if q.Sum != "" {
			groups[i].Sum = g.whole
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.total(), a.total()), cmp.Compare(b.Instances, a.Instances))
	})
	return &Result{Groups: groups[:min(len(groups), q.Limit)], Rows: len(groups)}, nil
}

func (g Group) total() float64 { return float64(g.whole) + g.fraction }
