package env

import (
	"strings"
	"unsafe"

	"govm/runtime/class"
)

// knownClasses are what the VM needs at hand. They are set while it boots.
type knownClasses struct {
	Object, Class, String          *class.Class
	StackOverflow, NoClassDefFound *class.Class
	ArrayInterfaces                []*class.Class
	Primitives                     [len(class.Primitives)]*class.Class
	SoftClock                      *class.Field
	SystemGroup, MainGroup         Handle
	CanThrow                       bool
}

// Primitive returns the primitive type with the given descriptor.
func (vm *VM) Primitive(descriptor byte) *class.Class {
	return vm.Known.Primitives[strings.IndexByte(class.Primitives, descriptor)]
}

// InImage reports whether data is a view of the library's image, which stays mapped.
func (vm *VM) InImage(data []byte) bool {
	image := vm.Image.Bytes()
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(image)))
	return offset < uintptr(len(image))
}

// MirrorClass is the name of java.lang.Class.
const MirrorClass = "java/lang/Class"

// MaxClassVersion is that of the library's own classes, and 0 while the first of them loads.
func (vm *VM) MaxClassVersion() uint16 {
	if vm.Known.Object == nil {
		return 0
	}
	return vm.Known.Object.File.Major
}

// IsAtLeast reports whether the JDK is of that release or a later one. Code goes by the library's fields and
// descriptors where it can. This is for the texts of the JDK's C code, of which its classes give no sign.
func (vm *VM) IsAtLeast(release uint16) bool {
	const versionOfRelease0 = 44
	return vm.MaxClassVersion() >= versionOfRelease0+release
}
