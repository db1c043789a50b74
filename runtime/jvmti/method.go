package jvmti

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/jni"
)

// The id of an obsolete method is that of the method, with one more than its body's version in the high half.
const versionShift = 32

// IDOfBody returns the jmethodID for a frame that runs the body, which may be nil. A body that a redefinition has made
// obsolete has an id of its own.
func IDOfBody(m *class.Method, body *code.Body) jni.MethodID {
	id := jni.IDOfMethod(m)
	if body != nil && body.Obsolete {
		id |= jni.MethodID(body.Version+1) << versionShift
	}
	return id
}

// Method returns a jmethodID's method, whose class stays loaded until the call ends.
func (c *Call) Method(i int) *class.Method {
	m := jni.MethodID(uint32(c.Pointer(i))).Method()
	Require(m != nil && m.Class.Mirror() != 0, ErrInvalidMethodID)
	c.Keep(m.Class)
	return m
}

// IsObsolete reports whether a jmethodID stands for code that a redefinition has replaced.
func (c *Call) IsObsolete(i int) bool { return c.Pointer(i)>>versionShift != 0 }

// Declaration returns a jmethodID's method as its class file has it. That of an obsolete method is an older file.
func (c *Call) Declaration(i int) (*classfile.File, *classfile.Member) {
	m := c.Method(i)
	if !c.IsObsolete(i) {
		return m.Class.File, m.Member
	}
	body := m.BodyOfVersion(uint32(c.Pointer(i)>>versionShift) - 1)
	Require(body != nil && body.File() != nil, ErrInvalidMethodID)
	return body.File(), body.Member()
}
