package code_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"govm/gc/heap"
	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/code"
	"govm/runtime/meta"
)

func newArena(t *testing.T) *meta.Arena {
	if err := heap.Reserve(1 << 20); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Release() })
	return new(meta.Space).NewArena()
}

func translate(arena *meta.Arena, descriptor string, bytecode ...any) *code.Body {
	return translateIn(classtest.NewClass(49), arena, descriptor, bytecode...)
}

func translateIn(c *classtest.Class, arena *meta.Arena, descriptor string, bytecode ...any) *code.Body {
	c.Method(cf.Static, "f", descriptor, bytecode...)
	file := must.Get(cf.Parse(c.Bytes(), cf.Options{}))
	return must.Get(code.Translate(file, &file.Methods[0], 0, arena))
}

// starts lists the indexes of a body's instructions, without the words that follow some of them.
func starts(s code.Snapshot) (indexes []int) {
	for work := []int{0}; len(work) > 0; {
		index := work[len(work)-1]
		work = work[:len(work)-1]
		if !slices.Contains(indexes, index) {
			indexes, work = append(indexes, index), append(work, s.Targets(index)...)
			if next, fallsThrough := s.Next(index); fallsThrough {
				work = append(work, next)
			}
		}
	}
	slices.Sort(indexes)
	return indexes
}

func TestBytecodesAreFused(t *testing.T) {
	arena := newArena(t)
	for name, row := range map[string]struct {
		descriptor string
		bytecode   []any
		want       []code.Op
	}{
		"loads and a store": {
			"(II)I", []any{cf.Iload, 0, cf.Iload, 1, cf.Isub, cf.Istore, 0, cf.Iload, 0, cf.Ireturn},
			[]code.Op{code.ISub, code.Return},
		},
		"a constant operand": {
			"(I)I", []any{cf.Iload, 0, cf.Bipush, 9, cf.Isub, cf.Ireturn}, []code.Op{code.IAddK, code.Return},
		},
		"a constant result": {"()I", []any{cf.Bipush, 9, cf.Ireturn}, []code.Op{code.ReturnK}},
		"a division by zero": {
			"(I)I", []any{cf.Iload, 0, cf.Bipush, 0, cf.Idiv, cf.Ireturn},
			[]code.Op{code.Const, code.IDiv, code.Return},
		},
		"a local that changes under its load": {
			"(I)I", []any{cf.Iload, 0, cf.Iinc, 0, 1, cf.Ireturn}, []code.Op{code.Move, code.IAddK, code.Return},
		},
		"a return from two subroutines at once": {
			"(I)I", []any{cf.Jsr, uint16(5), cf.Iload0, cf.Ireturn, cf.Nop,
				cf.Astore1, cf.Jsr, uint16(5), cf.Iconst2, cf.Ireturn, cf.Pop, cf.Ret, 1},
			[]code.Op{code.Const, code.Goto, code.Move, code.Const, code.Goto, code.Goto, code.Return},
		},
		"a comparison and its branch": {
			"(JJ)I", []any{cf.Lload, 0, cf.Lload, 2, cf.Lcmp, cf.Iflt, uint16(6),
				cf.Bipush, 1, cf.Ireturn, cf.Bipush, 2, cf.Ireturn},
			[]code.Op{code.LIfLt, code.ReturnK, code.ReturnK},
		},
	} {
		s := translate(arena, row.descriptor, row.bytecode...).Snapshot()
		if err := check(s.Body); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		var got []code.Op
		for _, index := range starts(s) {
			got = append(got, s.Instrs[index].Op)
		}
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got %v, want %v", name, got, row.want)
		}
	}
}

func TestASlotIsARootOnlyWhileItHoldsAReference(t *testing.T) {
	body := translate(newArena(t), "(Ljava/lang/Object;I)I", cf.Iload, 1, cf.Ineg, cf.Istore, 0,
		cf.Iload, 0, cf.Ineg, cf.Ireturn)
	for index, want := range []code.Kind{code.Reference, code.Int} {
		kind, isRoot := body.Types().Before(index)[0], body.References(body.PC(index))[0]&1 != 0
		if kind != want || isRoot != (want == code.Reference) {
			t.Errorf("before instruction %d local 0 is a %c, and a root: %v", index, kind, isRoot)
		}
	}
}

// In a sample of the JDK's methods, control and operands stay within the method, and the collector's map of
// references agrees with the types that the compiler reads.
func TestTheLibraryTranslatesConsistently(t *testing.T) {
	arena, checked := newArena(t), 0
	for _, bytes := range classtest.ImageClasses(classtest.Image(), 60) {
		file := must.Get(cf.Parse(bytes, cf.Options{}))
		for i := range file.Methods {
			if m := &file.Methods[i]; !m.Flags.Has(cf.Abstract | cf.Native) {
				body, err := code.Translate(file, m, 0, arena)
				if err == nil {
					err = errors.Join(check(body), checkTwin(body, arena), checkPlain(body, arena))
				}
				checked++
				if err != nil {
					t.Fatalf("%s%s: %v", m.Name, m.Descriptor, err)
				}
			}
		}
	}
	if checked < 1000 {
		t.Errorf("only %d methods", checked)
	}
}

func check(body *code.Body) error {
	s, types := body.Snapshot(), body.Types()
	for index, want := range code.PlainKinds(body) {
		if got := types.Before(index); !slices.Equal(got, want) {
			return fmt.Errorf("before instruction %d the kinds are %q, not %q", index, got, want)
		}
	}
	for _, index := range starts(s) {
		reads, writes := s.Operands(index, nil, nil)
		isOutside := func(slot code.Slot) bool { return slot.Index() < 0 || slot.Index() >= body.Slots }
		if slices.ContainsFunc(append(reads, writes...), isOutside) {
			return errors.New("an operand is outside the frame")
		}
		kinds, roots := types.Before(index), body.References(body.PC(index))
		for slot := range body.Slots {
			if roots[slot/64]>>(slot%64)&1 != 0 && (slot >= len(kinds) || kinds[slot] != code.Reference) {
				return errors.New("a root is no reference")
			}
		}
	}
	return nil
}

// checkTwin checks that a frame can move from any instruction of the probed twin to the same one of the body.
func checkTwin(body *code.Body, arena *meta.Arena) error {
	probed, err := body.WithProbes(0, arena)
	if err != nil {
		return err
	}
	s := probed.Snapshot()
	for _, index := range starts(s) {
		instr, pc := s.Instrs[index], probed.TwinPC(s.PC(index))
		twin := *code.InstrAt(pc)
		twin.X = instr.X // a branch goes further
		if instr.Op != code.Probe && (instr != twin || probed.BCI(s.PC(index)) != body.BCI(pc)) {
			return fmt.Errorf("instruction %d of the twin is %v, not %v", index, instr, twin)
		}
	}
	if probed.Slots != body.Slots {
		return errors.New("the twin has another frame")
	}
	return check(probed)
}
