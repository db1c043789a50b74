package abi

import (
	"testing"

	"govm/runtime/intrinsic"
)

func TestStubsMatchTheTableOfIntrinsics(t *testing.T) {
	var used [StubCount]bool
	for className, row := range intrinsic.All() {
		stub := StubFor(row)
		used[stub] = true
		if row.With(intrinsic.Stub) && stub == StubCallGo {
			t.Errorf("%s.%s has no stub", className, row.Method)
		}
	}
	for stub := StubIdentityHash; stub <= StubUnpin; stub++ {
		if !used[stub] {
			t.Errorf("no row leads to stub %d", stub)
		}
	}
}
