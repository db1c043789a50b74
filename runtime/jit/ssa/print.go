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
	if v.Op.Has(Conditional) {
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
		text += fmt.Sprintf("  @ %s.%s:%d", s.Method.Class, s.Method.Name, s.Method.BodyAt(s.PC).BCI(s.PC))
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
