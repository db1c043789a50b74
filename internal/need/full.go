package need

import (
	"os"
	"testing"
)

// IsFull reports whether the slow tests are to run too.
func IsFull() bool { return os.Getenv("GOVM_FULL") != "" }

// Full skips a slow test, unless those are to run.
func Full(t testing.TB) {
	t.Helper()
	if !IsFull() {
		t.Skip("slow: set GOVM_FULL")
	}
}
