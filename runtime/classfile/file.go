// Package classfile reads Java class files (JVMS chapter 4) and their bytecode.
//
// Parsing is on the start-up path, so nothing is copied: strings are views of
// the input, still in modified UTF-8, the constant pool is a table of offsets,
// and attributes are decoded only when asked for. The input must therefore stay
// unchanged for as long as the File, or any string taken from it, is in use.
// A File is immutable and safe for concurrent use.
package classfile

import "encoding/binary"

// The major versions at which the format's rules changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java25 = 69
)

// The Java errors that a bad class file raises.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error is a fault in a class file, as the Java error to throw.
type Error struct{ Class, Message string }

func (e *Error) Error() string { return e.Class + ": " + e.Message }

// Flags are the access flags of a class, field, method or parameter.
type Flags uint16

// The access flags. Some bits have one meaning for classes or fields and another for methods.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Super        Flags = 0x0020
	Synchronized Flags = 0x0020
	Volatile     Flags = 0x0040
	Bridge       Flags = 0x0040
	Transient    Flags = 0x0080
	Varargs      Flags = 0x0080
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// File is a parsed class file. Flags without a meaning are cleared throughout.
type File struct {
	Minor, Major    uint16
	Pool            Pool
	Flags           Flags
	ThisIndex       uint16
	Name, Super     string // Super is empty for java/lang/Object
	Interfaces      []string
	Fields, Methods []Member
	Attributes      Attributes
}

// Member is a field, a method or a record component.
type Member struct {
	Flags            Flags
	Name, Descriptor string
	Attributes       Attributes
}

// U2 reads the big-endian 16-bit value at b[at].
func U2(b []byte, at int) uint16 { return binary.BigEndian.Uint16(b[at:]) }

// S4 reads the big-endian signed 32-bit value at b[at].
func S4(b []byte, at int) int32 { return int32(u4(b, at)) }

func u4(b []byte, at int) uint32 { return binary.BigEndian.Uint32(b[at:]) }
