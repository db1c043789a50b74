package jni

import (
	"sync"
	"sync/atomic"

	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/jit/abi"
)

// MethodID is a jmethodID, and FieldID a jfieldID. They count from 1, and no number is used twice. The high half of
// an instance field's id is its offset.
type (
	MethodID uintptr
	FieldID  uintptr
)

// method is what a MethodID stands for.
type method struct {
	target atomic.Pointer[class.Method]
	// parameters and result are the first letters of descriptors, with L for arrays too.
	parameters string
	result     byte
	// staticOwner is the class of a static method, as its native gets it.
	staticOwner Object
	// signature places a native's arguments, from the JNIEnv on.
	signature cc.Signature
	native    atomic.Pointer[function]
	// briefCall is nil unless compiled code can pass a native its arguments.
	briefCall *abi.BriefCall
}

// idTable numbers members. Looking a number up takes no lock.
type idTable[T any] struct {
	mu      sync.Mutex
	items   atomic.Pointer[[]*T]
	byClass map[*class.Class]map[memberName]uintptr
}

// memberName tells a class's members apart, and stays the same when the class is redefined.
type memberName struct{ name, descriptor string }

var (
	methodIDs idTable[method]
	fieldIDs  idTable[class.Field]
)

func (table *idTable[T]) all() []*T {
	if items := table.items.Load(); items != nil {
		return *items
	}
	return nil
}

func (table *idTable[T]) get(id uintptr) *T {
	if items := table.all(); id-1 < uintptr(len(items)) {
		return items[id-1]
	}
	return nil
}

func (table *idTable[T]) idOf(c *class.Class, member *classfile.Member, create func() *T) uintptr {
	table.mu.Lock()
	defer table.mu.Unlock()
	name := memberName{member.Name, member.Descriptor}
	if id := table.byClass[c][name]; id != 0 {
		return id
	}
	if table.byClass == nil {
		table.byClass = map[*class.Class]map[memberName]uintptr{}
	}
	if table.byClass[c] == nil {
		table.byClass[c] = map[memberName]uintptr{}
	}
	items := append(table.all(), create())
	table.items.Store(&items)
	table.byClass[c][name] = uintptr(len(items))
	return uintptr(len(items))
}

// of returns those of a class's members that have ids.
func (table *idTable[T]) of(c *class.Class) (members []*T) {
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, id := range table.byClass[c] {
		members = append(members, table.get(id))
	}
	return members
}

// forget runs in a pause.
func (table *idTable[T]) forget(c *class.Class) {
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, id := range table.byClass[c] {
		table.all()[id-1] = nil
	}
	delete(table.byClass, c)
}

// IDOfMethod returns a method's id.
func IDOfMethod(m *class.Method) MethodID {
	return MethodID(methodIDs.idOf(m.Class, m.Member, func() *method { return newMethod(m) }))
}

func newMethod(m *class.Method) *method {
	entry := &method{result: letterOf(classfile.Result(m.Descriptor))}
	entry.target.Store(m)
	if m.IsStatic() {
		entry.staticOwner = objectAt(&m.Class.Record.Mirror, argumentKind)
	}
	kinds := []cc.Kind{cc.Integer, cc.Integer}
	for parameter := range classfile.Params(m.Descriptor) {
		entry.parameters += string(letterOf(parameter))
		kinds = append(kinds, kindOf(parameter[0]))
	}
	if m.Flags.Has(classfile.Native) {
		entry.signature = cc.Classify(kinds...)
		entry.briefCall = entry.describeBriefCall()
	}
	return entry
}

func letterOf(descriptor string) byte {
	if descriptor[0] == '[' {
		return 'L'
	}
	return descriptor[0]
}

func kindOf(letter byte) cc.Kind {
	if letter == 'F' || letter == 'D' {
		return cc.Floating
	}
	return cc.Integer
}

// Method returns nil unless id is that of a loaded class's method.
func (id MethodID) Method() *class.Method {
	if entry := methodIDs.get(uintptr(id)); entry != nil {
		return entry.target.Load()
	}
	return nil
}

// IDOfField returns a field's id.
func IDOfField(f *class.Field) FieldID {
	id := fieldIDs.idOf(f.Class, f.Member, func() *class.Field { return f })
	if !f.IsStatic() {
		id |= f.Offset << 32
	}
	return FieldID(id)
}

func (id FieldID) instanceOffset() uintptr { return uintptr(id >> 32) }

// Field returns nil unless id is that of a loaded class's field.
func (id FieldID) Field() *class.Field { return fieldIDs.get(uintptr(uint32(id))) }
