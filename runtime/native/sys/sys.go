// Package sys is what the operating-system natives share: system calls that let the collector run while they block
// and that another thread can interrupt, C's texts for their errors, and the passage of descriptors and
// buffers between Java and the kernel.
package sys

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Errno returns the error number within err, 0 for nil, and EIO for an error that has none.
func Errno(err error) unix.Errno {
	if errno, plain := err.(unix.Errno); plain || err == nil { //nolint:errorlint // the usual case, without reflection
		return errno
	}
	errno := unix.EIO
	errors.As(err, &errno)
	return errno
}

// Text returns what C's strerror says of err. Go's texts are the same but for their first letter.
func Text(err error) string {
	errno := Errno(err)
	if errno == 0 {
		return "Success"
	}
	if unix.ErrnoName(errno) == "" {
		return fmt.Sprintf("Unknown error %d", int(errno))
	}
	text := errno.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

// Result turns a raw system call's results into Go's usual pair.
func Result(value, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(value), nil
}

// Failure keeps only the error of a raw system call.
func Failure(value, _ uintptr, errno unix.Errno) error {
	_, err := Result(value, 0, errno)
	return err
}

// Memory views memory outside both heaps, such as a direct buffer's.
func Memory(address int64, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(uintptr(address))), size)
}

// CString copies the NUL-terminated text at address.
func CString(address int64) string {
	return unix.BytePtrToString((*byte)(unsafe.Pointer(uintptr(address))))
}

// MapFile maps a whole file privately, so that a write to the memory is not a fault. Pages follow the file until then.
func MapFile(path string, openFlags int) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
}
