package heap

import "unsafe"

// Kind says how to find an object's references.
type Kind uint8

// The kinds of object. The kinds from SoftReference on are instances that also have a referent.
const (
	Instance Kind = iota
	PrimitiveArray
	RefArray
	// Mirror is a java.lang.Class: an instance followed by the static fields of the class that it stands for.
	// Its size varies, so it is sized as a byte array is, from the word at LengthOffset.
	Mirror
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
)

// MirrorStaticRefsOffset is where a mirror counts its static references, in a uint32. They lie side by side
// from Layout.MirrorStatics.
const MirrorStaticRefsOffset = 16

// Shape is what a collector may read of a class. It begins each class record in the metadata area.
type Shape struct {
	// RefMap has bit i set if there is a reference at offset 4*i. It leaves out a Reference's referent.
	RefMap uint64
	// Size is an instance's size in bytes, or 0 where the object's length gives it.
	Size uint32
	// FarRefs names the offsets that RefMap cannot reach: a uint32 count, then that many uint32 offsets.
	FarRefs Meta
	// Mirror is the class's java.lang.Class. A class lives exactly as long as its mirror,
	// so marking an object of an Unloadable class marks this too.
	Mirror       Ref
	Kind         Kind
	ElementShift uint8
	Unloadable   bool
	// Finalizable is for the runtime, which registers such objects as they are constructed.
	Finalizable bool
}

// FarOffsets returns the reference offsets that RefMap cannot reach.
func (s *Shape) FarOffsets() []uint32 {
	if s.FarRefs == 0 {
		return nil
	}
	count := s.FarRefs.Pointer()
	return unsafe.Slice((*uint32)(unsafe.Add(count, 4)), *(*uint32)(count))
}

// Offsets are the library's field offsets that collectors need.
type Offsets struct {
	Referent, Next, Discovered uintptr // in java.lang.ref.Reference
	SoftTimestamp              uintptr // in SoftReference: an int64 of milliseconds
	MirrorStatics              uintptr
}

// Layout is filled by the runtime before it allocates the first object of the kind concerned.
var Layout Offsets
