package vmd

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"govm/internal/must"
)

func TestAWrittenPageIsNotReleased(t *testing.T) {
	pageMap, err := os.Open("/proc/self/pagemap")
	if err != nil {
		t.Skip(err)
	}
	defer pageMap.Close()
	program := must.Get(os.Open("/proc/self/exe"))
	defer program.Close()
	size := 8 * os.Getpagesize()
	pages := must.Get(unix.Mmap(int(program.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE))
	pages[size/2]++
	written := pages[size/2]
	releasePages(int(pageMap.Fd()), &pages[0], &pages[size-1])
	if pages[size/2] != written {
		t.Error("the write is lost")
	}
}
