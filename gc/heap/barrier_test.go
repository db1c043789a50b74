package heap

import "testing"

func TestOnlyTheGoodColourAndNoColourPass(t *testing.T) {
	for good := uint32(1); good <= 3; good++ {
		var state BarrierState
		state.SetGoodColour(good << 30)
		for colour := range uint32(4) {
			for _, r := range []uint32{0, 1, 1<<30 - 1} {
				if got, want := state.IsBad(colour<<30|r), colour != 0 && colour != good; got != want {
					t.Errorf("with %02b good, IsBad(%#x) = %v", good, colour<<30|r, got)
				}
			}
		}
	}
}
