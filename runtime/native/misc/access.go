package misc

import (
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
)

// Address returns the place that an object and an offset name, from the argument at index on. With a null object
// the offset is a machine address.
func Address(a env.Args, index int) unsafe.Pointer {
	if base := a.Ref(index); base != 0 {
		return heap.Base().Field(base, uintptr(a.Long(index+1)))
	}
	return unsafe.Add(nil, a.Long(index+1))
}

// Guarded turns a memory fault in a native, such as one in a mapped file that was truncated, into an InternalError.
func Guarded(run env.Native) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		defer func() {
			debug.SetPanicOnFault(false)
			if recovered := recover(); recovered != nil {
				if _, isFault := recovered.(interface{ Addr() uintptr }); !isFault {
					panic(recovered)
				}
				t.Throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
			}
		}()
		debug.SetPanicOnFault(true)
		return run(t, a)
	}
}

// accessors adds the plain and the volatile getter and setter for one primitive type.
func accessors[T int8 | int16 | uint16 | int32 | int64](m env.Methods, name, descriptor string) {
	for _, volatile := range [...]bool{false, true} {
		suffix := ""
		if volatile {
			suffix = "Volatile"
		}
		getter := "get" + name + suffix + "(Ljava/lang/Object;J)" + descriptor
		setter := "put" + name + suffix + "(Ljava/lang/Object;J" + descriptor + ")V"
		m.Add(getter, Guarded(func(_ *env.Thread, a env.Args) env.Value {
			v := *(*T)(Address(a, 1))
			if volatile {
				heap.KeepOrder()
			}
			if descriptor == "Z" {
				return env.Bool(v != 0)
			}
			return env.Long(int64(v))
		}))
		m.Add(setter, Guarded(func(t *env.Thread, a env.Args) env.Value {
			if volatile {
				heap.KeepOrder()
			}
			*(*T)(Address(a, 1)) = T(a.Long(3))
			if volatile {
				t.Fence.Full()
			}
			return env.Void
		}))
	}
}

func unsafeAccess(m env.Methods) {
	accessors[int8](m, "Boolean", "Z")
	accessors[int8](m, "Byte", "B")
	accessors[int16](m, "Short", "S")
	accessors[uint16](m, "Char", "C")
	accessors[int32](m, "Int", "I")
	accessors[int32](m, "Float", "F")
	accessors[int64](m, "Long", "J")
	accessors[int64](m, "Double", "D")
	exchangers(m, "Int", "I", func(_ *env.Thread, a env.Args) (env.Value, bool) {
		found := exchange((*int32)(Address(a, 1)), a.Int(3), a.Int(4), atomic.LoadInt32, atomic.CompareAndSwapInt32)
		return env.Int(found), found == a.Int(3)
	})
	exchangers(m, "Long", "J", func(_ *env.Thread, a env.Args) (env.Value, bool) {
		found := exchange((*int64)(Address(a, 1)), a.Long(3), a.Long(4), atomic.LoadInt64, atomic.CompareAndSwapInt64)
		return env.Long(found), found == a.Long(3)
	})
	const object = "Ljava/lang/Object;"
	exchangers(m, "Reference", object, func(t *env.Thread, a env.Args) (env.Value, bool) {
		found := t.CompareAndExchange(t.NonNull(a.Ref(1)), uintptr(a.Long(2)), a.Ref(3), a.Ref(4))
		return env.Ref(found), found == a.Ref(3)
	})
	for _, suffix := range [...]string{"", "Volatile"} {
		getter, setter := "getReference"+suffix+"("+object+"J)"+object, "putReference"+suffix+"("+object+"J"+object+")V"
		m.Add(getter, func(t *env.Thread, a env.Args) env.Value {
			return t.Read(t.NonNull(a.Ref(1)), uintptr(a.Long(2)), 'L')
		})
		m.Add(setter, func(t *env.Thread, a env.Args) env.Value {
			t.Swap(t.NonNull(a.Ref(1)), uintptr(a.Long(2)), a.Ref(3))
			return env.Void
		})
	}
}

func exchange[T int32 | int64](place *T, expected, value T, load func(*T) T, swap func(*T, T, T) bool) T {
	for !swap(place, expected, value) {
		if found := load(place); found != expected {
			return found
		}
	}
	return expected
}

// exchanger does a compare-and-exchange with a native's arguments.
type exchanger func(*env.Thread, env.Args) (found env.Value, swapped bool)

// exchangers adds compareAndExchange and compareAndSet for one type.
func exchangers(m env.Methods, name, descriptor string, run exchanger) {
	parameters := "(Ljava/lang/Object;J" + descriptor + descriptor + ")"
	m.Add("compareAndExchange"+name+parameters+descriptor, Guarded(func(t *env.Thread, a env.Args) env.Value {
		found, _ := run(t, a)
		return found
	}))
	m.Add("compareAndSet"+name+parameters+"Z", Guarded(func(t *env.Thread, a env.Args) env.Value {
		_, swapped := run(t, a)
		return env.Bool(swapped)
	}))
}
