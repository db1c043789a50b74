package debug

import (
	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// A watch marks every access that may be to its field: in the classes that are linked, and in each later one as it is.
// The names in a class file are all that can be gone by before it runs, so an access is checked again when it is made.

// Watch is a set of the kinds of access to a field that are reported.
type Watch uint8

// The kinds of access.
const (
	Reads Watch = 1 << iota
	Writes
)

// watches changes only in a pause.
var watches map[*class.Field]Watch

// IsWatched reports whether such an access to a field is to be reported. The caller is a running thread.
func IsWatched(f *class.Field, access Watch) bool { return watches[f]&access != 0 }

// SetWatch sets or clears a watch, and reports whether that is a change. It reaches a safepoint, and may throw
// OutOfMemoryError.
func SetWatch(t *env.Thread, f *class.Field, access Watch, isSet bool) (changed bool) {
	inPause(t, func() error {
		changed = changed || IsWatched(f, access) != isSet
		watches[f] &^= access
		if isSet {
			watches[f] |= access
		}
		if watches[f] == 0 {
			delete(watches, f)
		}
		for _, c := range loader.Classes() {
			if err := markWatched(t.VM, c); err != nil {
				return err
			}
		}
		return nil
	})
	return changed
}

func hasWatchedAccess(c *class.Class) bool {
	for i := range c.Methods {
		if len(watchedAccesses(&c.Methods[i])) > 0 {
			return true
		}
	}
	return false
}

// markWatched brings the marks of a class's methods up to date with the watches. The world is stopped.
func markWatched(vm *env.VM, c *class.Class) error {
	if c.File == nil || !c.Linked.Load() {
		return nil
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		accesses := watchedAccesses(m)
		if accesses == nil && diversions[m] == nil {
			continue
		}
		marks := marksWithout(m, code.StopWatch)
		for _, bci := range accesses {
			marks[bci] |= code.StopWatch
		}
		if err := setMarks(vm, m, marks); err != nil {
			return err
		}
	}
	return nil
}

// watchedAccesses returns the bytecodes of m that may access a field in a way that is watched.
func watchedAccesses(m *class.Method) (indexes []int) {
	if len(watches) == 0 {
		return nil
	}
	bytecode, _ := m.Class.File.Code(m.Member)
	for bci := 0; bci < len(bytecode.Bytes); bci += cf.Length(bytecode.Bytes, bci) {
		op := cf.Op(bytecode.Bytes[bci])
		if op >= cf.Getstatic && op <= cf.Putfield && mayBeWatched(m.Class, cf.ConstantIndex(bytecode.Bytes, bci), op) {
			indexes = append(indexes, bci)
		}
	}
	return indexes
}

// AccessBy returns the kind of access that a bytecode makes to its field.
func AccessBy(op cf.Op) Watch {
	if op == cf.Putfield || op == cf.Putstatic {
		return Writes
	}
	return Reads
}

func mayBeWatched(user *class.Class, index uint16, op cf.Op) bool {
	pool := &user.File.Pool
	owner, name, descriptor := pool.Member(index)
	for f, watch := range watches {
		if watch&AccessBy(op) == 0 || f.Name != name || f.Descriptor != descriptor {
			continue
		}
		if named := user.Loader.Find(pool.Text(owner)); named == nil || named.FindField(name, descriptor) == f {
			return true
		}
	}
	return false
}
