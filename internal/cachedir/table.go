package cachedir

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A table is a file of records by key, to which any number of processes add at once, and without a lock. It begins with
// buckets of slots. A writer appends a record, and then names it in a slot. Writers that race may lose each other's
// slots, and one that is killed may leave half a record. Each slot has the checksum of its key and record, so whatever
// else happens to the file, a reader gets a record as it was added, or none.
//
// No descriptor stays open, since a program may close what it has not opened. A file never shrinks, since it is mapped:
// a full one is replaced.

const (
	buckets, slotsInBucket = 2048, 16
	bucketSize             = slotsInBucket * int(unsafe.Sizeof(slot{}))
	headSize               = buckets * bucketSize
	// MostVersions is how many records a key keeps.
	MostVersions = 6
	// TableLimit is the size from which a table starts over.
	TableLimit = 96 << 20
)

type slot struct {
	key          uint64
	offset, size uint32
	checksum     uint32
	// added is in seconds since 1970.
	added uint32
}

func bucketOf(key uint64) int { return int(key%buckets) * bucketSize }

func slotsIn(bytes []byte) []slot {
	return unsafe.Slice((*slot)(unsafe.Pointer(&bytes[0])), len(bytes)/int(unsafe.Sizeof(slot{})))
}

func checksumOf(key uint64, record []byte) uint32 {
	return crc32.Update(uint32(key>>32)^uint32(key), crc32.IEEETable, record)
}

// Table is for any goroutine.
type Table struct {
	dir  Dir
	name string
	// mapping has the records that the file had when it was opened.
	mapping []byte
	// checked has, for each slot, the offset of a record that has been found whole.
	checked [buckets * slotsInBucket]atomic.Uint32
}

// OpenTable always returns a table, to which one can try to add. The error says why it has no records, as Open's does.
func (d Dir) OpenTable(name string) (*Table, error) {
	t := &Table{dir: d, name: name}
	file, info, err := t.open(unix.O_RDONLY)
	if err == nil {
		defer file.Close()
		noteUse(int(file.Fd()), info)
		t.mapping, err = unix.Mmap(int(file.Fd()), 0, int(info.Size), unix.PROT_READ, unix.MAP_SHARED)
	}
	return t, t.named(err)
}

func (t *Table) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", t.dir.Path(t.name), err)
}

func (t *Table) open(mode int) (*os.File, *unix.Stat_t, error) {
	folder, err := t.dir.open()
	if err != nil {
		return nil, nil, err
	}
	defer release(folder)
	descriptor, err := unix.Openat(folder, t.name, mode|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info := new(unix.Stat_t)
	switch err = unix.Fstat(descriptor, info); {
	case err != nil:
	case !isTrusted(info):
		err = ErrUntrusted
	case info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size < int64(headSize) || info.Size > 2*TableLimit:
		err = ErrDamaged
	default:
		return os.NewFile(uintptr(descriptor), t.dir.Path(t.name)), info, unix.SetNonblock(descriptor, false)
	}
	release(descriptor)
	return nil, nil, err
}

// Record is one version of what is kept for a key.
type Record struct {
	table *Table
	index int
	slot
}

// Find appends the records of a key, the newest first.
func (t *Table) Find(key uint64, records []Record) []Record {
	if t.mapping == nil {
		return records
	}
	for i, s := range slotsIn(t.mapping[bucketOf(key):][:bucketSize]) {
		if s.key == key && t.has(s) {
			records = append(records, Record{t, int(key%buckets)*slotsInBucket + i, s})
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(b.offset, a.offset) })
	return records
}

func (t *Table) has(s slot) bool {
	return int(s.offset) >= headSize && int(s.offset)+int(s.size) <= len(t.mapping)
}

// Count returns how many records the table has.
func (t *Table) Count() (count int) {
	if t.mapping == nil {
		return 0
	}
	for _, s := range slotsIn(t.mapping[:headSize]) {
		if t.has(s) {
			count++
		}
	}
	return count
}

// Release lets the system take back the pages that have been read. They return when they are read again.
func (t *Table) Release() {
	if len(t.mapping) > headSize {
		_ = unix.Madvise(t.mapping[headSize:], unix.MADV_DONTNEED) // it is only advice
	}
}

// ID tells a record from the table's others.
func (r Record) ID() uint32 { return r.offset }

// Age is the time since the record was added.
func (r Record) Age() time.Duration { return time.Since(time.Unix(int64(r.added), 0)) }

// Bytes returns the content, which is read-only and lasts as long as the process.
func (r Record) Bytes() ([]byte, error) {
	content := r.table.mapping[r.offset:][:r.size]
	checked := &r.table.checked[r.index]
	if checked.Load() != r.offset && checksumOf(r.key, content) != r.checksum {
		return nil, ErrDamaged
	}
	checked.Store(r.offset)
	return content, nil
}

// Add adds a record, unless the key has the same already. If the key or its bucket has no room, the oldest goes.
func (t *Table) Add(key uint64, record []byte) error {
	file, info, err := t.open(unix.O_RDWR)
	isUnfit := errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) || errors.Is(err, ErrUntrusted)
	if isUnfit || err == nil && info.Size >= TableLimit {
		if err == nil {
			_ = file.Close() // nothing was written
		}
		if err = t.startOver(); err == nil {
			file, info, err = t.open(unix.O_RDWR)
		}
	}
	if err != nil {
		return t.named(err)
	}
	const evictEvery = 1 << 20
	if (info.Size+int64(len(record)))/evictEvery != info.Size/evictEvery {
		t.dir.evict("")
		err = checkRoom(int(file.Fd()))
	}
	if err == nil {
		err = t.add(file, slot{key: key, size: uint32(len(record)), checksum: checksumOf(key, record)}, record)
	}
	return t.named(errors.Join(err, file.Close()))
}

func (t *Table) add(file *os.File, added slot, record []byte) error {
	bucket := make([]byte, bucketSize)
	if _, err := file.ReadAt(bucket, int64(bucketOf(added.key))); err != nil {
		return err
	}
	slots := slotsIn(bucket)
	place := placeFor(slots, added.key)
	for i, s := range slots {
		if s.key != added.key || s.checksum != added.checksum || s.size != added.size {
			continue
		}
		if holds(file, s, record) {
			return nil
		}
		place = i
	}
	end, err := appendTo(file, record)
	if err != nil {
		return err
	}
	added.offset, added.added = uint32(end)-added.size, uint32(time.Now().Unix())
	slots[place] = added
	const slotSize = int(unsafe.Sizeof(added))
	_, err = file.WriteAt(bucket[place*slotSize:][:slotSize], int64(bucketOf(added.key)+place*slotSize))
	return err
}

// appendTo returns where the record ends. It must be one write, which no other process's can come into.
func appendTo(file *os.File, record []byte) (end int64, err error) {
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_APPEND); err != nil {
		return 0, err
	}
	written, err := unix.Write(int(file.Fd()), record)
	if err != nil || written < len(record) {
		return 0, cmp.Or(err, error(unix.ENOSPC))
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, 0); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekCurrent)
}

func holds(file *os.File, s slot, record []byte) bool {
	kept := make([]byte, s.size)
	_, err := file.ReadAt(kept, int64(s.offset))
	return err == nil && slices.Equal(kept, record)
}

// placeFor returns the index of the oldest slot: among the key's own if it has its fill. An empty slot is the oldest.
func placeFor(slots []slot, key uint64) int {
	isOwn := func(s slot) bool { return s.key == key && s.offset != 0 }
	versions := 0
	for _, s := range slots {
		if isOwn(s) {
			versions++
		}
	}
	place := -1
	for i, s := range slots {
		if (versions < MostVersions || isOwn(s)) && (place < 0 || s.offset < slots[place].offset) {
			place = i
		}
	}
	return place
}

// startOver puts an empty table in place. Its buckets are written, as a mapping of a hole fails on a full disk.
func (t *Table) startOver() error {
	draft, err := t.dir.AwaitClaim(t.name)
	if err != nil {
		return err
	}
	if file, info, err := t.open(unix.O_RDONLY); err == nil { // another process may have been first
		_ = file.Close() // nothing was written
		if info.Size < TableLimit {
			draft.Discard()
			return nil
		}
	}
	draft.staysWritable = true
	return draft.Commit(make([]byte, headSize))
}
