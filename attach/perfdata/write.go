package perfdata

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	pb "govm/proto/govmv1"
)

// fileSize leaves room for every collector's counters beside long command lines.
const fileSize = 64 << 10

// maxConstant is where HotSpot, too, cuts a constant string.
const maxConstant = 1024

// File is a VM's own set of counters. All methods, and those of its counters, may be called concurrently.
type File struct {
	// Updates share the lock. Whatever changes the layout or moves the memory to a new file holds it alone.
	lock    sync.RWMutex
	memory  []byte
	created time.Time
	backing backing
}

// New returns counters on an anonymous page, which is all that PerfDisableSharedMem asks for.
// Publish makes them visible.
func New() (*File, error) {
	// Shared, so that the kernel does not merge it with its neighbours and tools find it at once.
	memory, err := unix.Mmap(-1, 0, fileSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("mapping the counters: %w", err)
	}
	copy(memory, Magic)
	binary.NativeEndian.PutUint16(memory[headerOrder:], 1) // the first byte is 1 on a little-endian machine
	memory[headerMajor], memory[headerAccessible] = majorVersion, 1
	f := &File{memory: memory, created: time.Now()}
	f.word(headerUsed).Store(headerSize)
	f.word(headerFirst).Store(headerSize)
	return f, nil
}

func (f *File) word(offset int) *atomic.Uint32 {
	return (*atomic.Uint32)(unsafe.Pointer(&f.memory[offset]))
}

// Memory returns the counters as a tool maps them. Their address never changes.
func (f *File) Memory() []byte { return f.memory }

// Sample returns the present values.
func (f *File) Sample() (*pb.Counters, error) {
	f.lock.Lock()
	data := bytes.Clone(f.memory[:f.word(headerUsed).Load()])
	f.lock.Unlock()
	return parse(data, fileSize)
}

// Add appends an entry and returns the bytes for its value. If the file is full, the header records
// the overflow and the counter lives on unseen.
func (f *File) Add(
	name string, units pb.Counter_Units, variability pb.Counter_Variability, vector int, initial []byte,
) []byte {
	align := func(n int) int { return (n + 7) &^ 7 }
	kind, size := byte(typeLong), 8
	if vector > 0 {
		kind, size = typeBytes, vector
	}
	value := align(entrySize + len(name) + 1)
	length := align(value + size)

	f.lock.Lock()
	defer f.lock.Unlock()
	used := int(f.word(headerUsed).Load())
	if used+length > len(f.memory) {
		f.word(headerOverflow).Add(uint32(length))
		unseen := make([]byte, align(size))
		copy(unseen, initial)
		return unseen[:size]
	}
	entry := f.memory[used : used+length]
	binary.NativeEndian.PutUint32(entry[entryLength:], uint32(length))
	binary.NativeEndian.PutUint32(entry[entryName:], entrySize)
	binary.NativeEndian.PutUint32(entry[entryVector:], uint32(vector))
	binary.NativeEndian.PutUint32(entry[entryData:], uint32(value))
	entry[entryType] = kind
	entry[entryUnits] = byte(units)
	entry[entryVariability] = byte(variability)
	if strings.HasPrefix(name, "java.") || strings.HasPrefix(name, "com.sun.") {
		entry[entryFlags] = 1
	}
	copy(entry[entrySize:], name)
	copy(entry[value:], initial)
	// The count goes last, so that a reader never sees half an entry.
	f.word(headerUsed).Add(uint32(length))
	f.word(headerCount).Add(1)
	binary.NativeEndian.PutUint64(f.memory[headerChanged:], uint64(time.Since(f.created)))
	return entry[value : value+size]
}

// Long is a numeric counter. Its methods do not allocate.
type Long struct {
	file  *File
	value *atomic.Int64
}

// Long adds a numeric counter that starts at zero.
func (f *File) Long(name string, units pb.Counter_Units, variability pb.Counter_Variability) Long {
	return Long{f, (*atomic.Int64)(unsafe.Pointer(&f.Add(name, units, variability, 0, nil)[0]))}
}

// Constant adds a number that never changes.
func (f *File) Constant(name string, units pb.Counter_Units, value int64) {
	f.Add(name, units, pb.Counter_CONSTANT, 0, binary.NativeEndian.AppendUint64(nil, uint64(value)))
}

// Set replaces the value.
func (c Long) Set(value int64) {
	c.file.lock.RLock()
	c.value.Store(value)
	c.file.lock.RUnlock()
}

// Add adds to the value and returns the sum.
func (c Long) Add(delta int64) int64 {
	c.file.lock.RLock()
	defer c.file.lock.RUnlock()
	return c.value.Add(delta)
}

// Get returns the value.
func (c Long) Get() int64 { return c.value.Load() }

// String is a text counter. Set does not allocate.
type String struct {
	file  *File
	field []byte
}

// String adds a text counter that holds up to capacity bytes and starts empty.
func (f *File) String(name string, capacity int) String {
	return String{f, f.Add(name, pb.Counter_STRING, pb.Counter_VARIABLE, capacity+1, nil)}
}

// ConstantString adds a text that never changes, cut to 1024 bytes.
func (f *File) ConstantString(name, value string) {
	value = value[:min(len(value), maxConstant)]
	f.Add(name, pb.Counter_STRING, pb.Counter_CONSTANT, len(value)+1, []byte(value))
}

// Set replaces the text, cut to the counter's capacity.
func (c String) Set(value string) {
	c.file.lock.Lock()
	clear(c.field[copy(c.field[:len(c.field)-1], value):])
	c.file.lock.Unlock()
}
