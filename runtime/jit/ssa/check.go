package ssa

import (
	"fmt"
	"slices"
)

// Check validates the graph's shape, that every use is dominated by its definition, and that every safepoint has a
// state, from which its reference map is made. The blocks must be in Order.
func (f *Func) Check() error {
	c := checker{position: make(map[*Value]int)}
	f.EachValue(func(v *Value) { c.position[v] = len(c.position) })
	f.EachValue(c.check)
	return c.err
}

type checker struct {
	position map[*Value]int
	// err is the first fault.
	err error
}

func (c *checker) require(holds bool, v *Value, format string, args ...any) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf("%s in %s: %s", v.Describe(), v.Block, fmt.Sprintf(format, args...))
	}
}

// requireDefined demands that what v uses is there in a block, before a position.
func (c *checker) requireDefined(v, used *Value, in *Block, before int) {
	at, present := c.position[used]
	dominates := present && used.Block.Dominates(in) && (used.Block != in || at < before)
	c.require(used.Op.IsConstant() || used.Elided || dominates, v, "%s does not dominate it", used)
}

func (c *checker) check(v *Value) {
	b := v.Block
	c.require(v.Op != Phi || len(v.Args) == len(b.Preds), v, "the block has %d predecessors", len(b.Preds))
	for i, arg := range v.Args {
		if v.Op != Phi {
			c.requireDefined(v, arg, b, c.position[v])
		} else if i < len(b.Preds) {
			c.requireDefined(v, arg, b.Preds[i], len(c.position))
			c.require(arg.Type == v.Type, v, "%s has another type", arg)
		}
	}
	v.EachKept(func(kept *Value) { c.requireDefined(v, kept, b, c.position[v]) })
	c.require(v.Op.Has(Control) == (v == b.Control()), v, "only a control may end a block")
	c.require(!v.Op.Has(Safepoint) || v.State != nil || v.Elided, v, "it has no state")
	for _, s := range b.Succs {
		isCritical := len(b.Succs) > 1 && len(s.Preds) > 1
		c.require(slices.Contains(s.Preds, b) && !isCritical, v, "the edge to %s is broken or critical", s)
	}
}
