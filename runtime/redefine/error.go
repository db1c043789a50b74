package redefine

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// Code is the JVMTI error for a change that is refused.
type Code int

// The codes, with JVMTI's numbers.
const (
	InvalidClass            Code = 21
	InvalidClassFormat      Code = 60
	CircularClassDefinition Code = 61
	FailsVerification       Code = 62
	MethodAdded             Code = 63
	SchemaChanged           Code = 64
	HierarchyChanged        Code = 66
	MethodDeleted           Code = 67
	UnsupportedVersion      Code = 68
	NamesDontMatch          Code = 69
	ClassModifiersChanged   Code = 70
	MethodModifiersChanged  Code = 71
	ClassAttributeChanged   Code = 72
	UnmodifiableClass       Code = 79
	OutOfMemory             Code = 110
	Internal                Code = 113
)

// Error says why classes were left as they were.
type Error struct {
	Code Code
	// Class is the name of the class that was refused, and Reason is for logs.
	Class, Reason string
}

func (e *Error) Error() string { return "cannot redefine " + e.Class + ": " + e.Reason }

func refuse(c *class.Class, code Code, reason string) error {
	return &Error{Code: code, Class: c.String(), Reason: reason}
}

// refuseFor returns the error for an exception, which has the given code unless memory ran out.
func refuseFor(t *env.Thread, c *class.Class, thrown env.Handle, code Code) error {
	if t.IsInstance(thrown, env.OutOfMemoryError) {
		code = OutOfMemory
	}
	return refuse(c, code, t.DescribeException(thrown).Error())
}

// parseCode returns the code for what reading a class file has thrown.
func parseCode(t *env.Thread, thrown env.Handle) Code {
	switch {
	case t.IsInstance(thrown, classfile.UnsupportedClassVersionError):
		return UnsupportedVersion
	case t.IsInstance(thrown, classfile.ClassFormatError):
		return InvalidClassFormat
	case t.IsInstance(thrown, "java/lang/ClassCircularityError"):
		return CircularClassDefinition
	case t.IsInstance(thrown, env.NoClassDefFound):
		return NamesDontMatch
	default:
		return FailsVerification
	}
}
