// Package class models loaded classes: their members, layout, loaders and modules, and the rules of lookup,
// selection and access. It runs no Java code and allocates no Java object; package loader does that.
//
// Names and descriptors are kept as class files have them, in modified UTF-8 and with slashes.
package class

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/meta"
)

// Class is a class, an interface, an array class or a primitive type.
type Class struct {
	// Name is "java/lang/String", "[I" or "int". A hidden class's has a suffix that makes it unique.
	Name string
	// File is nil for arrays and primitives. A redefinition replaces it, and the members' parts of it, in a pause.
	File       *classfile.File
	Flags      classfile.Flags
	Super      *Class
	Interfaces []*Class
	Fields     []Field
	Methods    []Method
	// Element is an array's element class.
	Element *Class
	// Primitive is a primitive type's descriptor, and 0 for any other class.
	Primitive byte

	Loader  *Loader
	Package *Package
	// Source says where the class came from, and Size how much metadata it took.
	Source string
	Size   uintptr
	Hidden bool
	// Published is false for a class that lost a race to be defined, or whose definition failed late.
	Published bool
	// Privileged classes have their VM annotations honoured.
	Privileged bool
	// Unchecked classes, which reflection generates, are neither verified nor checked for access.
	Unchecked bool

	Meta   heap.Meta
	Record *meta.Class
	Arena  *meta.Arena
	// InstanceSize is an instance's size in bytes; StaticSize, that of the statics in the mirror.
	InstanceSize, StaticSize uintptr
	StaticRefs               int

	Array    ArraySlot
	NestHost atomic.Pointer[Class]
	Linked   atomic.Bool
	// nestFault says why the class is not in the nest that it claims.
	nestFault atomic.Pointer[string]
	// reassigns keeps the answer of ReassignsStaticFinals.
	reassigns atomic.Pointer[bool]
	// Mu guards the growth of the class's tables. Its holder never reaches a safepoint.
	Mu sync.Mutex
	// Constants counts the references in the mirror's array of constants.
	Constants int
	// FirstPool goes with the file that the class was defined from. History is nil until it is redefined.
	FirstPool Pool
	History   *History
	// Fingerprint is 0 until package saved has computed it.
	Fingerprint atomic.Uint64
	// Failure is why the class could not be linked or initialised.
	Failure atomic.Pointer[Failure]

	allInterfaces, subclasses []*Class
	// supertypes holds the keys of the superclasses from Object down to this class, then those of the others.
	supertypes   []meta.Key
	superclasses int
	layout       layout
	virtualEnd   uint32
	methodIndex  atomic.Pointer[map[signature]*Method]
	selectors    map[heap.Meta]heap.Meta
	intrinsics   []*Method
	// saved is set for a class from the start-up snapshot.
	saved *savedClass
}

// Field is a field. A static one's offset is in the mirror.
type Field struct {
	*classfile.Member
	Class  *Class
	Offset uintptr
	// Injected fields belong to the VM, and neither bytecode nor reflection sees them.
	Injected bool
}

// Method is a method.
type Method struct {
	*classfile.Member
	Class *Class
	Meta  heap.Meta
	// Rewritten is set once a redefinition has changed what the method does.
	Rewritten bool
	// Diverted is set while a debugger needs every call to run the plain body. It changes only in a pause.
	Diverted bool
	// Body is set before the record's entry points into it.
	Body BodySlot
}

// Site names an instruction.
type Site struct {
	Method *Method
	BCI    int
}

// Entry is a resolved constant-pool entry or call site.
type Entry struct {
	Class  *Class
	Field  *Field
	Method *Method
	// Constant is one more than the index of a reference among the class's constants, or 0.
	Constant int
	// Bits is a primitive dynamic constant.
	Bits    uint64
	Failure *Failure
}

// Failure is an error that each later attempt must meet again.
type Failure struct {
	Class   *Class
	Message *string
	Cause   *Failure
	// Trace is one more than the index of a StackTraceElement[] among the constants of the class that failed, or 0.
	Trace int
}

// Error is a Java error that a rule calls for.
type Error = classfile.Error

// The errors that several rules call for.
const (
	abstractMethod     = "AbstractMethodError"
	illegalAccess      = "IllegalAccessError"
	incompatibleChange = "IncompatibleClassChangeError"
	linkage            = "LinkageError"
)

func errorf(class, format string, args ...any) error {
	return &Error{Class: "java/lang/" + class, Message: fmt.Sprintf(format, args...)}
}

// Mirror returns the class's java.lang.Class.
func (c *Class) Mirror() heap.Ref { return c.Record.Mirror }

// IsFromSnapshot reports whether c was in the start-up snapshot.
func (c *Class) IsFromSnapshot() bool { return c.saved != nil }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

// IsInitialized reports whether c's initialiser has run to its end.
func (c *Class) IsInitialized() bool { return c.Record.Initializer.Load() == meta.Initialized }

// Is reports whether c is super or a subtype of it.
func (c *Class) Is(super *Class) bool { return c.Record.Is(super.Record.Key, super.Record.Depth) }

// Leaf returns an array's innermost element class, and any other class itself.
func (c *Class) Leaf() *Class {
	for c.Element != nil {
		c = c.Element
	}
	return c
}

// Module returns the class's module.
func (c *Class) Module() *Module { return c.Package.Module.Load() }

// Descriptor returns the class's field descriptor.
func (c *Class) Descriptor() string {
	switch {
	case c.Primitive != 0:
		return string(c.Primitive)
	case c.Element != nil:
		return c.Name
	}
	return "L" + c.Name + ";"
}

// IsStatic reports whether f is static.
func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// IsStatic reports whether m is static.
func (m *Method) IsStatic() bool { return m.Flags.Has(classfile.Static) }

// Record returns m's record.
func (m *Method) Record() *meta.Method { return meta.MethodAt(m.Meta) }

// PackageOf returns the package part of a class's name.
func PackageOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// IsRecord reports whether c is a record class.
func (c *Class) IsRecord() bool {
	if c.File == nil || c.Super == nil || c.Super.Name != "java/lang/Record" {
		return false
	}
	_, hasComponents := c.File.RecordComponents()
	return hasComponents
}

// IsTrustedFinal reports whether not even reflection may change f.
func (f *Field) IsTrustedFinal() bool {
	return f.Flags.Has(classfile.Final) && (f.IsStatic() || f.Class.Hidden || f.Class.IsRecord())
}
