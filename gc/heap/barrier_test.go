package heap

import "testing"

func TestOnlyReferencesIntoAStaleSpanAreRefused(t *testing.T) {
	if err := Reserve(HugePageSize); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = Release() })
	stale := Span{Limit - 3*PageStep, Limit - PageStep}
	stale.SetStale(true)
	for _, at := range []Addr{0, Start, stale.Start - 8, stale.Start, stale.End - 8, stale.End, Limit - 8} {
		if r, ok := Decode(uint32(at.Ref())); r != at.Ref() || ok == stale.Contains(at) {
			t.Errorf("%#x is decoded as %#x, %v", at, r.Addr(), ok)
		}
	}
}
