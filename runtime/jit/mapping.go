package jit

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapping is the code cache's memory. It is mapped twice, to run and to write, so that no page is both.
type mapping struct {
	run, write []byte
	// file has the memory if an emulator runs the VM, and is otherwise nil.
	file *os.File
}

// reserve takes the addresses, so that method records can name stubs that are not written yet.
func (m *mapping) reserve(size int) (err error) {
	m.run, err = unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	return err
}

func (m *mapping) start() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(m.run))) }

// mapTwice takes anonymous memory, and not a file, because perf looks only that up in a perf map. Remapping none of a
// shared mapping makes a second view of it.
func (m *mapping) mapTwice() (err error) {
	if err := allowFlush(); err != nil {
		return err
	}
	const shared = unix.MAP_SHARED | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	m.write, err = unix.Mmap(-1, 0, len(m.run), unix.PROT_READ|unix.PROT_WRITE, shared)
	if err != nil {
		return err
	}
	from, to := unsafe.Pointer(&m.write[0]), unsafe.Pointer(&m.run[0])
	if _, err := unix.MremapPtr(from, 0, to, uintptr(len(m.run)), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED); err != nil {
		return m.mapFileTwice()
	}
	return unix.Mprotect(m.run, unix.PROT_READ|unix.PROT_EXEC)
}

// mapFileTwice is for qemu, which makes no second view of anonymous memory.
func (m *mapping) mapFileTwice() error {
	const name = "govm-code"
	descriptor, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	m.file = os.NewFile(uintptr(descriptor), name)
	if err := m.file.Truncate(int64(len(m.run))); err != nil {
		return err
	}
	if err := m.mapFile(m.write, 0, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		return err
	}
	return m.mapFile(m.run, 0, unix.PROT_READ|unix.PROT_EXEC)
}

// mapFile replaces some pages with the file's, from an offset on.
func (m *mapping) mapFile(pages []byte, offset, protection int) error {
	const flags = unix.MAP_SHARED | unix.MAP_FIXED
	address, size := unsafe.Pointer(&pages[0]), uintptr(len(pages))
	_, err := unix.MmapPtr(int(m.file.Fd()), int64(offset), address, size, protection, flags)
	return err
}

// publish follows every write of instructions, and comes before any thread may run them. On a weakly ordered
// processor, all threads also see from then on whatever the caller has seen.
func (m *mapping) publish(e extent) {
	end := e.offset + e.size
	if m.file != nil { // qemu misses a write through the other view, and keeps its translation until a page is replaced
		first := e.offset &^ (os.Getpagesize() - 1)
		if err := m.mapFile(m.run[first:end], first, unix.PROT_READ|unix.PROT_EXEC); err != nil {
			panic("cannot map the code cache again: " + err.Error())
		}
	}
	flush(m.start()+uintptr(e.offset), m.start()+uintptr(end))
}
