package cachedir

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A table is a file of records by key, to which any number of processes add at once, and without a lock. It begins with
// buckets of slots. A writer appends a record, and then names it in a slot. Writers that race may lose each other's
// slots, and one that is killed may leave half a record. Each slot has the checksum of its key and record, so whatever
// else happens to the file, a reader gets a record as it was added, or none.
//
// No descriptor stays open, since a program may close what it has not opened. A full file is replaced. Others may
// overwrite a file or cut it short while it is mapped, as cp does, so a record is copied first and checked then.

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
}

// OpenTable always returns a table, to which one can try to add. The error says why it has no records, as Open's does.
func (d Dir) OpenTable(name string) (*Table, error) {
	t := &Table{dir: d, name: name}
	descriptor, size, err := t.open(unix.O_RDONLY)
	if err != nil {
		return t, err
	}
	defer release(descriptor)
	t.mapping, err = mapToRead(descriptor, size)
	return t, d.named(name, err)
}

func (t *Table) open(mode int) (descriptor int, size int64, err error) {
	return t.dir.openFile(t.name, mode, int64(headSize), 2*TableLimit)
}

// Record is one version of what is kept for a key.
type Record struct {
	table *Table
	slot
}

// Find appends the records of a key, the newest first.
func (t *Table) Find(key uint64, records []Record) []Record {
	if t.mapping == nil {
		return records
	}
	untilCut(func() {
		for _, s := range slotsIn(t.mapping[bucketOf(key):][:bucketSize]) {
			if s.key == key && t.has(s) {
				records = append(records, Record{t, s})
			}
		}
	})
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
	untilCut(func() {
		for _, s := range slotsIn(t.mapping[:headSize]) {
			if t.has(s) {
				count++
			}
		}
	})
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

// Bytes returns a copy of the content.
func (r Record) Bytes() ([]byte, error) {
	var content []byte
	untilCut(func() { content = slices.Clone(r.table.mapping[r.offset:][:r.size]) })
	if content == nil || checksumOf(r.key, content) != r.checksum {
		return nil, ErrDamaged
	}
	return content, nil
}

// Add adds a record, unless the key has the same already. If the key or its bucket has no room, the oldest goes.
func (t *Table) Add(key uint64, record []byte) error {
	descriptor, size, err := t.openToAdd()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) || errors.Is(err, ErrUntrusted) ||
		errors.Is(err, errFull) {
		if err = t.startOver(); err == nil {
			descriptor, size, err = t.openToAdd()
		}
	}
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptor), t.name)
	const evictEvery = 1 << 20
	if (size+int64(len(record)))/evictEvery != size/evictEvery {
		t.dir.evict("")
		err = checkRoom(descriptor)
	}
	if err == nil {
		err = t.add(file, slot{key: key, size: uint32(len(record)), checksum: checksumOf(key, record)}, record)
	}
	return t.dir.named(t.name, errors.Join(err, file.Close()))
}

var errFull = errors.New("it is full")

// openToAdd returns a descriptor that blocks, or package os would hand it to Go's poller.
func (t *Table) openToAdd() (descriptor int, size int64, err error) {
	descriptor, size, err = t.open(unix.O_RDWR)
	if err != nil {
		return -1, 0, err
	}
	err = unix.SetNonblock(descriptor, false)
	if size >= TableLimit {
		err = errFull
	}
	if err != nil {
		release(descriptor)
	}
	return descriptor, size, t.dir.named(t.name, err)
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
	if descriptor, _, err := t.openToAdd(); err == nil { // another process has been first
		release(descriptor)
		draft.Discard()
		return nil
	}
	draft.staysWritable = true
	return draft.Commit(make([]byte, headSize))
}
