// Package libjvm stands in for HotSpot's libjvm.so, which the JDK's own libraries need in order to load.
package libjvm

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"govm/runtime/cc"
)

const (
	soname  = "libjvm.so"
	version = "SUNWprivate_1.1"
)

// Load makes a global libjvm.so of the given functions and the jio_ family. Call it once, before any library that
// needs it. Whatever else the libraries at the paths importers want of it aborts the process when it is called.
func Load(functions map[string]cc.Handler, importers ...string) (cc.Library, error) {
	if !cc.Available() {
		return 0, cc.ErrNoLibc
	}
	all := printers()
	for _, path := range importers {
		for _, name := range importsOf(path) {
			if all[name] == nil {
				all[name] = func(*cc.Incoming) { cc.Abort("C code has called " + name + ", which govmd does not have") }
			}
		}
	}
	maps.Copy(all, functions)
	stub := library{soname: soname, functions: map[string]uintptr{}}
	for name, handler := range all {
		address, err := cc.NewCallback(handler)
		if err != nil {
			return 0, err
		}
		stub.functions[name] = address
	}
	path, err := stub.publish()
	if err != nil {
		return 0, err
	}
	if cc.Default.Lookup("gnu_get_libc_version") == 0 {
		if err := loadByName(path); err != nil {
			return 0, err
		}
	}
	return cc.Open(path, cc.Now|cc.Global)
}

// loadByName is for musl, which ignores a soname, and knows a library by the name under which it was first loaded.
func loadByName(path string) error {
	folder, err := os.MkdirTemp("", "govm-libjvm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.Symlink(path, filepath.Join(folder, soname)); err != nil {
		return err
	}
	searcher, err := library{soname: "libgovm.so", needs: soname, runPath: folder}.publish()
	if err == nil {
		_, err = cc.Open(searcher, cc.Now)
	}
	return err
}

// publish puts the library in a file in memory. That stays open, or the loader would take the next file with its
// number for it.
func (l library) publish() (path string, err error) {
	fd, err := unix.MemfdCreate(l.soname, unix.MFD_CLOEXEC)
	if err == nil {
		path = fmt.Sprint("/proc/self/fd/", fd)
		err = os.WriteFile(path, l.encode(), 0)
	}
	if err != nil {
		return "", fmt.Errorf("cannot make %s: %w", l.soname, err)
	}
	return path, nil
}
