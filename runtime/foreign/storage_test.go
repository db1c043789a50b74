package foreign

import (
	"testing"

	"pgregory.net/rapid"

	"govm/runtime/cc"
)

// The library gives a scalar the next register of its kind, or else the next word of the stack.
func TestStoragesLeadToThePlacesOfJNI(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom([]cc.Kind{cc.Integer, cc.Floating}), 0, 40).Draw(t, "kinds")
		var integers, vectors, offset int32
		for i, want := range cc.Classify(kinds...).Places {
			var s storage
			switch {
			case kinds[i] == cc.Integer && integers < cc.IntRegisters:
				s = storage{integerStorage, argumentRegisters[integers]}
				integers++
			case kinds[i] == cc.Floating && vectors < cc.FloatRegisters:
				s = storage{vectorStorage, vectors}
				vectors++
			default:
				s = storage{stackStorage, offset}
				offset += wordSize
			}
			if got, err := s.asArgument(); err != nil || got != (location{passed, want}) {
				t.Fatalf("%v is at %v, %v; want place %d", s, got, err, want)
			}
		}
	})
}

func TestUnknownStoragesAreRefused(t *testing.T) {
	for _, s := range []storage{
		{integerStorage, 15}, {vectorStorage, 8}, {stackStorage, 4}, {placeholderStorage, 3}, {9, 0},
	} {
		if got, err := s.asArgument(); err == nil {
			t.Errorf("%v is taken for the argument %v", s, got)
		}
		if got, err := s.asResult(); err == nil {
			t.Errorf("%v is taken for the result %v", s, got)
		}
	}
}
