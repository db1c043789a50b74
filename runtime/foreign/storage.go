package foreign

import (
	"fmt"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/env"
)

const (
	storageClass = abiPackage + "VMStorage"
	handleClass  = "java/lang/invoke/MethodHandle"
	typeClass    = "java/lang/invoke/MethodType"
)

var (
	storageType    = env.Field[int8]{Class: storageClass, Name: "type"}
	storageIndex   = env.Field[int32]{Class: storageClass, Name: "indexOrOffset"}
	parameterTypes = env.RefField{Class: typeClass, Name: "ptypes"}
	returnType     = env.RefField{Class: typeClass, Name: "rtype"}
)

// storage is a VMStorage. Its index is a register's number, an offset on the stack, or a placeholder's ordinal.
type storage struct {
	kind  int8
	index int32
}

func storageOf(object heap.Ref) storage {
	return storage{*storageType.At(object), *storageIndex.At(object)}
}

// area is the sort of place that an argument goes to.
type area uint8

const (
	// passed is a register or a word on the stack.
	passed area = iota
	// The placeholders, in the order of the library's StubLocations. They are for the VM, and C never sees them.
	targetAddress
	returnBuffer
	capturedState
	// Each architecture has one of these.
	vectorCount
	indirectResult
	areaCount
)

// location is where an argument goes. Only one that is passed has a place.
type location struct {
	area  area
	place cc.Place
}

func (s storage) asArgument() (location, error) {
	index := int(s.index)
	register := slices.Index(argumentRegisters[:], s.index)
	switch {
	case s.kind == integerStorage && register >= 0:
		return location{place: cc.IntPlace(register)}, nil
	case s.kind == integerStorage && index == extraRegister:
		return location{area: extraArea}, nil
	case s.kind == vectorStorage && index < cc.FloatRegisters:
		return location{place: cc.FloatPlace(index)}, nil
	case s.kind == stackStorage && index%wordSize == 0:
		return location{place: cc.StackPlace(index / wordSize)}, nil
	case s.kind == placeholderStorage && index <= int(capturedState-targetAddress):
		return location{area: targetAddress + area(index)}, nil
	}
	return location{}, fmt.Errorf("no argument of a C function is in storage %d of type %d", s.index, s.kind)
}

// The room that each register of a result takes in the library's return buffer.
const (
	wordSize   = 8
	vectorSize = 16
)

// resultRegister is a register in which a function answers.
type resultRegister struct {
	isVector bool
	index    int
}

func (s storage) asResult() (resultRegister, error) {
	register := slices.Index(resultRegisters[:], s.index)
	switch {
	case s.kind == integerStorage && register >= 0:
		return resultRegister{index: register}, nil
	case s.kind == vectorStorage && int(s.index) < len(cc.Results{}.FloatResult):
		return resultRegister{isVector: true, index: int(s.index)}, nil
	}
	return resultRegister{}, fmt.Errorf("no result of a C function is in storage %d of type %d", s.index, s.kind)
}

func (r resultRegister) in(results *cc.Results) *uint64 {
	if r.isVector {
		return &results.FloatResult[r.index]
	}
	return &results.IntResult[r.index]
}

func (r resultRegister) size() uintptr {
	if r.isVector {
		return vectorSize
	}
	return wordSize
}

// carrier is the descriptor of the Java type that carries a word: I, J, F or D.
type carrier byte

// objectCarrier is the array behind a segment in the heap.
const objectCarrier carrier = 0

func carrierOf(mirror heap.Ref) carrier { return carrier(env.ClassFor(mirror).Primitive) }

// toC drops the upper half of a narrow value, which may hold anything.
func (c carrier) toC(v env.Value) uint64 {
	switch c {
	case 'J', 'D':
		return uint64(v)
	case 'F':
		return uint64(uint32(v))
	default:
		return uint64(int64(v.Int()))
	}
}

func (c carrier) toJava(bits uint64) env.Value {
	if c == 'J' || c == 'D' {
		return env.Value(bits)
	}
	return env.Value(uint32(bits))
}

// parameter is one word of a call's arguments.
type parameter struct {
	location
	carrier carrier
	// index counts the Java arguments. An object in the heap takes two: itself, and then an offset from it.
	index int
}

// signature is how the library has arranged a function's arguments and its result.
type signature struct {
	parameters []parameter
	// Java gets one result register as a value of the carrier, and several through a return buffer.
	results []resultRegister
	result  carrier
}

// readSignature takes a MethodType, and two arrays of VMStorage.
func readSignature(t *env.Thread, methodType, arguments, results heap.Ref) signature {
	s := signature{result: carrierOf(returnType.Get(t, methodType))}
	types := parameterTypes.Get(t, methodType)
	for i := range arguments.Length() {
		argument := t.Element(arguments, i)
		if argument == 0 { // the offset from the object before
			continue
		}
		location, err := storageOf(argument).asArgument()
		t.Check(err)
		s.parameters = append(s.parameters, parameter{location, carrierOf(t.Element(types, i)), i})
	}
	for i := range results.Length() {
		register, err := storageOf(t.Element(results, i)).asResult()
		t.Check(err)
		s.results = append(s.results, register)
	}
	return s
}

// at returns what is at an address that Java keeps as a long.
func at[T any](address uintptr) *T { return (*T)(unsafe.Pointer(address)) }
