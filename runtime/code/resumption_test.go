package code_test

import (
	"fmt"
	"slices"

	"govm/runtime/code"
	"govm/runtime/meta"
)

// checkPlain moves a frame to the plain twin at each instruction that allows it. Every reference that the twin's map
// has there must come from a slot that the fused body's map has, or be null, and every call must allow the move.
func checkPlain(body *code.Body, arena *meta.Arena) error {
	plain, err := body.MakePlain(0, arena)
	if err != nil {
		return err
	}
	const marker = 0xABCD << 32 // which no null has
	snapshot := body.Snapshot()
	for index := range body.Length() {
		frame := make([]uint64, body.Slots)
		for i := range frame {
			frame[i] = marker + uint64(i)
		}
		from := body.PC(index)
		to := plain.Adopt(from, func(s code.Slot) *uint64 { return &frame[s.Index()] })
		isInCall := body.IsCalling(from) && body.CallAt(from).Link().Next == from+code.InstrSize
		switch {
		case to == 0 && (isInCall || snapshot.IsCall(index) && !body.IsCalling(from)):
			return fmt.Errorf("no way to the plain body at the call %d", index)
		case to == 0:
			continue
		case plain.IsCalling(to) != isInCall:
			return fmt.Errorf("instruction %d and its twin differ on being in a call", index)
		}
		for i, value := range frame {
			if has(plain.References(to), i) && value != 0 && !has(body.References(from), int(value-marker)) {
				return fmt.Errorf("at instruction %d, slot %d gets a reference that no collection has seen", index, i)
			}
		}
	}
	return checkPlainFrame(plain)
}

func has(set []uint64, slot int) bool { return set[slot/64]>>(slot%64)&1 != 0 }

// checkPlainFrame finds a slot that is past the fused body's frame, or its last, which an appendix takes.
func checkPlainFrame(plain *code.Plain) error {
	snapshot := plain.Snapshot()
	for _, index := range starts(snapshot) {
		reads, writes := snapshot.Operands(index, nil, nil)
		isOutside := func(s code.Slot) bool { return s.Index() >= plain.Fused.Slots-1 }
		if slices.ContainsFunc(append(reads, writes...), isOutside) {
			return fmt.Errorf("plain instruction %d needs a larger frame", index)
		}
	}
	return nil
}
