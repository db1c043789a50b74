package gclog

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// logFile is a file that moves to path.0, path.1 and so on when it is full. Its user serialises the calls.
type logFile struct {
	path, header string
	// count is how many old files to keep, and limit the size of a full one. Zero turns rotation off.
	count int
	limit uintptr

	file    *os.File
	written uintptr
	next    int
}

func expandName(pattern string, start time.Time) string {
	return strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", start.Format("2006-01-02_15-04-05")).Replace(pattern)
}

// open puts an earlier run's log aside if old files are kept, and overwrites it if not.
func (f *logFile) open() error {
	switch info, err := os.Lstat(f.path); {
	case err != nil:
		f.next = f.oldest()
	case !info.Mode().IsRegular(): // such as /dev/stdout, which is neither moved nor emptied
		f.count = 0
		return f.create(0)
	case f.count > 0:
		f.next = f.oldest()
		return f.rotate()
	}
	return f.create(os.O_TRUNC)
}

func (f *logFile) create(mode int) error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|mode, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the log: %w", err)
	}
	if f.file != nil {
		f.file.Close()
	}
	f.file, f.written = file, 0
	_, err = file.WriteString(f.header)
	return err
}

// archive pads the number so that the files sort by name.
func (f *logFile) archive(n int) string {
	return fmt.Sprintf("%s.%0*d", f.path, len(strconv.Itoa(f.count-1)), n)
}

// oldest returns the first free number, or else that of the oldest file.
func (f *logFile) oldest() int {
	var oldest int
	var oldestTime time.Time
	for n := range f.count {
		info, err := os.Stat(f.archive(n))
		if err != nil {
			return n
		}
		if n == 0 || info.ModTime().Before(oldestTime) {
			oldest, oldestTime = n, info.ModTime()
		}
	}
	return oldest
}

func (f *logFile) rotate() error {
	if err := os.Rename(f.path, f.archive(f.next)); err != nil && !os.IsNotExist(err) {
		return fmt.Errorf("cannot rotate the log: %w", err)
	}
	f.next = (f.next + 1) % f.count
	return f.create(os.O_TRUNC)
}

// Write goes on in the full file if it cannot be rotated.
func (f *logFile) Write(text []byte) (int, error) {
	n, err := f.file.Write(text)
	if f.written += uintptr(n); err == nil && f.count > 0 && f.limit > 0 && f.written >= f.limit {
		err = f.rotate()
	}
	return n, err
}
