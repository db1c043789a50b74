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
	warn  func(option, message string)

	file    *os.File
	written uintptr
	next    int
	// lost counts the bytes that were dropped since the last write that succeeded.
	lost   int
	warned bool
}

func expandName(pattern string, start time.Time) string {
	placeholders := strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", start.Format("2006-01-02_15-04-05"))
	return placeholders.Replace(pattern)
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
	f.file = file
	f.add([]byte(f.header))
	f.written = 0
	return nil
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
	switch err := os.Rename(f.path, f.archive(f.next)); {
	case err == nil:
		f.next = (f.next + 1) % f.count
	case !os.IsNotExist(err): // it is missing if it was removed, or if the last rotation could not make it
		return fmt.Errorf("cannot rotate the log: %w", err)
	}
	return f.create(os.O_TRUNC)
}

// Write never fails: a full disk must not end the program. It goes on in the full file if that cannot be rotated.
func (f *logFile) Write(text []byte) (int, error) {
	f.add(text)
	if f.count > 0 && f.limit > 0 && f.written >= f.limit {
		f.complain(f.rotate())
	}
	return len(text), nil
}

// add marks the gap, once the file takes text again.
func (f *logFile) add(text []byte) {
	var gap []byte
	if f.lost > 0 {
		gap = fmt.Appendf(nil, "\n(%d bytes of this log could not be written)\n", f.lost)
	}
	n, err := f.file.Write(append(gap, text...))
	f.written += uintptr(n)
	if n >= len(gap) {
		f.lost = 0
	}
	f.lost += len(text) - max(0, n-len(gap))
	f.complain(err)
}

func (f *logFile) complain(err error) {
	if err != nil && !f.warned {
		f.warned = true
		f.warn("log", err.Error()+"; the program goes on")
	}
}
