package jni

import (
	"strings"

	"govm/runtime/cc"
)

// The commonest functions have a shortcut, which runs on C's stack unknown to Go's scheduler, at a fraction of the
// cost. Shortcuts are in the files whose names begin with "bare", and a test holds all that they call to the rules of
// package cc. One declines whatever would wait or throw, and changes nothing before it does.

// shortcut returns the row's, or nil.
func (r *row) shortcut(bodies map[string]quickBody) cc.Shortcut {
	switch r.name {
	case "ExceptionCheck", "ExceptionOccurred", "ExceptionClear":
		return ifNonePending
	case "ReleasePrimitiveArrayCritical":
		return quickLeaveCritical
	case "ReleaseStringChars", "ReleaseStringUTFChars", "ReleaseStringCritical":
		return quickReleaseString
	case "EnsureLocalCapacity":
		return quickEnsureCapacity
	}
	q := &quick{body: bodies[r.name], letter: r.letter}
	if q.body == nil && r.letter != 0 {
		q.body = bodies[strings.Replace(r.name, typeName(r.letter), "<T>", 1)]
	}
	if q.body == nil {
		return r.calls
	}
	return q.run
}

// quickBodies go by the name of a function, or of a family.
func quickBodies() map[string]quickBody {
	return map[string]quickBody{
		"IsSameObject":              quickIsSame,
		"DeleteLocalRef":            quickDelete,
		"NewLocalRef":               quickNewLocal,
		"PushLocalFrame":            quickPush,
		"PopLocalFrame":             quickPop,
		"IsInstanceOf":              quickIsInstance,
		"GetObjectClass":            quickGetClass,
		"Get<T>Field":               quickGetField,
		"Set<T>Field":               quickSetField,
		"GetStatic<T>Field":         quickGetField,
		"SetStatic<T>Field":         quickSetField,
		"GetDirectBufferAddress":    quickBufferAddress,
		"GetDirectBufferCapacity":   quickBufferCapacity,
		"GetArrayLength":            quickLength,
		"NewObjectArray":            quickNewObjectArray,
		"New<T>Array":               quickNewArray,
		"GetObjectArrayElement":     quickGetElement,
		"SetObjectArrayElement":     quickSetElement,
		"Get<T>ArrayRegion":         quickGetRegion,
		"Set<T>ArrayRegion":         quickSetRegion,
		"Get<T>ArrayElements":       quickGetElements,
		"Release<T>ArrayElements":   quickReleaseElements,
		"GetPrimitiveArrayCritical": quickEnterCritical,
		"NewString":                 quickNewString,
		"NewStringUTF":              quickNewStringUTF,
		"GetStringLength":           quickStringLength,
		"GetStringUTFLength":        quickStringUTFLength,
		"GetStringChars":            quickStringChars,
		"GetStringCritical":         quickStringChars,
		"GetStringUTFChars":         quickStringUTFChars,
		"GetStringRegion":           quickStringRegion,
		"GetStringUTFRegion":        quickStringUTFRegion,
	}
}
