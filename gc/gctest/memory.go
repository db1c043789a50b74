package gctest

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc"
)

// Hold keeps size bytes in a local, as an array of pieces of 4 KB.
func (t *Thread) Hold(local, size int) {
	const piece = 4 << 10
	t.Locals[local] = t.New(t.VM.Objects, size/piece)
	for i := range size / piece {
		t.SetElement(&t.Locals[local], i, t.Block(piece))
	}
}

// Resident returns how much of a space's addresses the system backs.
func Resident(t *testing.T, s gc.Space) (size uintptr) {
	t.Helper()
	pages := make([]byte, int(s.MaxCapacity)/os.Getpagesize())
	vector := unsafe.Pointer(&pages[0])
	_, _, err := unix.Syscall(unix.SYS_MINCORE, uintptr(s.Start.Pointer()), s.MaxCapacity, uintptr(vector))
	if err != 0 {
		t.Fatal(err)
	}
	for _, page := range pages {
		size += uintptr(int(page&1) * os.Getpagesize())
	}
	return size
}
