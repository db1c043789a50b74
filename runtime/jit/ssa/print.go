package ssa

import (
	"fmt"
	"slices"
	"strings"
)

func (v *Value) String() string {
	if v.Op == Const {
		return fmt.Sprintf("%d%c", v.Aux, v.Type)
	}
	return fmt.Sprintf("v%d", v.ID)
}

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// Describe returns a line that says what the value does.
func (v *Value) Describe() string {
	text := fmt.Sprintf("%s %c = %s %v", v, max(v.Type, ' '), v.Op, v.Args)
	if v.Op == Guard || v.Op == If || v.Op == SetIf || v.Op == Select {
		text += " " + v.Cond.String()
	}
	if v.Aux != 0 {
		text += fmt.Sprint(" +", v.Aux)
	}
	if v.Subject != nil {
		text += " " + v.Subject.String()
	}
	if v.Elided {
		text += " elided"
	}
	if s := v.State; s != nil && s.Method != nil {
		text += fmt.Sprintf("  @ %s.%s:%d", s.Method.Class, s.Method.Name, s.Method.Body.Load().BCI(s.PC))
	}
	return text
}

func (f *Func) String() string {
	var text strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%s: from %v, to %v, frequency %.3g\n", b, b.Preds, b.Succs, b.Frequency)
		for _, v := range slices.Concat(b.Phis, b.Values) {
			fmt.Fprintf(&text, "    %s\n", v.Describe())
		}
	}
	return text.String()
}

// validate checks the graph's shape, that every use is dominated by its definition, and that every safepoint has a
// state, from which its reference map is made.
func (f *Func) validate() (err error) {
	place := make(map[*Value]int)
	f.eachValue(func(v *Value) { place[v] = len(place) })
	require := func(holds bool, v *Value, format string, args ...any) {
		if !holds && err == nil {
			err = fmt.Errorf("%s in %s: %s", v.Describe(), v.Block, fmt.Sprintf(format, args...))
		}
	}
	f.eachValue(func(v *Value) {
		b := v.Block
		defined := func(used *Value, in *Block, before int) {
			at, present := place[used]
			require(used.Op.IsConstant() || present && used.Block.dominates(in) && (used.Block != in || at < before), v, "%s does not dominate it", used)
		}
		require(v.Op != Phi || len(v.Args) == len(b.Preds), v, "the block has %d predecessors", len(b.Preds))
		for i, arg := range v.Args {
			if v.Op != Phi {
				defined(arg, b, place[v])
			} else if i < len(b.Preds) {
				defined(arg, b.Preds[i], len(place))
				require(arg.Type == v.Type, v, "%s has another type", arg)
			}
		}
		v.EachKept(func(kept *Value) { defined(kept, b, place[v]) })
		require((v.Op >= Goto) == (v == b.Control()), v, "only a control may end a block")
		needsState := slices.Contains([]Op{New, NewArray, Lock, Call, MultiArray, Guard, Poll, Trap, Throw}, v.Op)
		require(!needsState || v.State != nil || v.Elided, v, "it has no state")
		for _, s := range b.Succs {
			require(slices.Contains(s.Preds, b) && (len(b.Succs) == 1 || len(s.Preds) == 1), v, "the edge to %s is broken or critical", s)
		}
	})
	return err
}
