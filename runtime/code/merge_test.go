package code_test

import (
	"testing"

	cf "govm/runtime/classfile"
	"govm/runtime/code"
)

// A branch polls at its target, which here is the move of a local that only this path has set.
func TestALocalStaysARootUntilItIsMovedToAMerge(t *testing.T) {
	body := translate(newArena(t), "(Ljava/lang/Object;)Ljava/lang/Object;",
		cf.Aload, 0, cf.Ifnull, uint16(12), cf.Aload, 0, cf.Astore, 1, cf.Aload, 1, cf.Ifnonnull, uint16(7),
		cf.AconstNull, cf.Goto, uint16(5), cf.Aload, 1, cf.Areturn)
	moves := 0
	for pc := body.Start; body.Contains(pc); pc += code.InstrSize {
		if instr := code.InstrAt(pc); instr.Op == code.Move && instr.B == code.SlotOf(1) {
			moves++
			if body.References(pc)[0]&2 == 0 {
				t.Errorf("local 1 is no root at the move for bytecode %d", body.BCI(pc))
			}
		}
	}
	if moves != 1 {
		t.Errorf("%d moves of local 1", moves)
	}
}
