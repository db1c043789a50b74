package foreign

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestRewrittenCodeIsNoLongerBrief(t *testing.T) {
	page, err := unix.Mmap(-1, 0, 4096, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(page) })
	function := uintptr(unsafe.Pointer(&page[0]))
	copy(page, "\xeb\x3e")      // jmp to 64
	copy(page[64:], "\x90\xc3") // nop; ret
	if !isBrief(function) {
		t.Error("a jump to a return is not brief")
	}
	copy(page[64:], "\xff\xe7") // jmp rdi
	if isBrief(function) {
		t.Error("a computed jump is brief")
	}
}
