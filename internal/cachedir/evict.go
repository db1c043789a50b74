package cachedir

import (
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Limit bounds the size of all the files in a folder.
const Limit = 256 << 20

// Entry describes a file of the cache.
type Entry struct {
	Name string
	Kind Kind
	Size int64
	// Used is when it was last written or, to within an hour, opened.
	Used time.Time
}

// List returns the folder's files, the most recently used first. It does not check them.
func (d Dir) List() ([]Entry, error) {
	files, err := os.ReadDir(d.path)
	var entries []Entry
	for _, file := range files {
		var info unix.Stat_t
		kind, isOurs := kindOf(file.Name())
		if isOurs && !file.IsDir() && unix.Lstat(d.Path(file.Name()), &info) == nil {
			used := time.Unix(0, max(info.Atim.Nano(), info.Mtim.Nano()))
			entries = append(entries, Entry{Name: file.Name(), Kind: kind, Size: info.Size, Used: used})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return entries, err
}

// noteUse keeps the time of access right to an hour. Most file systems set it once a day, and some never.
func noteUse(descriptor int, info *unix.Stat_t) {
	if time.Since(time.Unix(info.Atim.Unix())) > time.Hour {
		times := []unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_OMIT}}
		// A folder that the user cannot write loses no files either.
		_ = unix.UtimesNano(fmt.Sprint("/proc/self/fd/", descriptor), times)
	}
}

// evict keeps the draft of a file, and then the files that were used last, as far as they fit.
func (d Dir) evict(drafted string) {
	const block = 4 << 10  // so that small files count too
	entries, _ := d.List() // what cannot be listed cannot be removed
	room := int64(Limit)
	var others []Entry
	for _, entry := range entries {
		if entry.Name == drafted+string(Unfinished) {
			room -= entry.Size
		} else if entry.Name != drafted {
			others = append(others, entry)
		}
	}
	for _, entry := range others {
		room -= max(entry.Size, block)
		if room < 0 {
			_ = os.Remove(d.Path(entry.Name)) // another writer may have done so
		}
	}
}
