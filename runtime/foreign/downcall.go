package foreign

import (
	"sync"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/jni"
	"govm/runtime/meta"
)

const entryPointClass = abiPackage + "NativeEntryPoint"

// downcall is how to call the C functions of one signature.
type downcall struct {
	brief abi.BriefCall // first, as compiled code expects
	// signature has only the parameters that are passed.
	signature
	convention cc.Signature
	// special has the other parameters, by their areas. An entry is nil if the signature has none.
	special    [areaCount]*parameter
	isCritical bool
}

// downcalls keeps from Go's collector what only Java points to.
var downcalls sync.Map // from uintptr to *downcall

// makeDowncall is NativeEntryPoint.makeDowncallStub. The mask of states says nothing new: Linux has only errno.
func makeDowncall(t *env.Thread, a env.Args) env.Value {
	whole := readSignature(t, a.Ref(0), a.Ref(2), a.Ref(3))
	d := &downcall{signature: signature{results: whole.results, result: whole.result}, isCritical: !a.Bool(6)}
	for _, p := range whole.parameters {
		if p.area == passed {
			d.parameters = append(d.parameters, p)
			d.convention.Add(p.place)
		} else {
			d.special[p.area] = &p
		}
	}
	d.allowBriefCalls()
	address := uintptr(unsafe.Pointer(d))
	downcalls.Store(address, d)
	return env.Long(address)
}

// freeDowncall is NativeEntryPoint.freeDowncallStub0.
func freeDowncall(_ *env.Thread, a env.Args) env.Value {
	_, found := downcalls.LoadAndDelete(uintptr(a.Long(0)))
	return env.Bool(found)
}

// linkToNative makes a downcall. Its last argument is the NativeEntryPoint.
func linkToNative(t *env.Thread, a env.Args) env.Value {
	last := int(meta.MethodAt(t.FP.Header().Method).Args) - 1
	offset := uintptr(code.InstrAt(t.PC).Y) // an env.Field would cost each call more
	return at[downcall](uintptr(*heap.At[uint64](a.Ref(last), offset))).call(t, a)
}

func (d *downcall) call(t *env.Thread, a env.Args) env.Value {
	e := jni.Of(t)
	frame := e.Frame()
	d.load(frame, a)
	switch function := uintptr(a.Long(d.special[targetAddress].index)); {
	case isBrief(function):
		frame.CallBrief(function)
	case d.isCritical:
		frame.Call(function)
	default:
		e.CallFrame(function)
	}
	if state := d.special[capturedState]; state != nil {
		*at[int32](uintptr(state.bitsIn(a))) = frame.Errno
		frame.CaptureErrno = false // JNI shares the frame
	}
	if buffer := d.special[returnBuffer]; buffer != nil {
		d.fillBuffer(uintptr(buffer.bitsIn(a)), &frame.Results)
	}
	if len(d.results) != 1 {
		return env.Void
	}
	return d.result.toJava(*d.results[0].in(&frame.Results))
}

// load puts the arguments in the frame. The count of vector registers is left out: package cc always gives the most.
func (d *downcall) load(frame *cc.Frame, a env.Args) {
	frame.Prepare(&d.convention)
	frame.CaptureErrno = d.special[capturedState] != nil
	for i := range d.parameters {
		p := &d.parameters[i]
		frame.Set(p.place, p.bitsIn(a))
	}
	if p := d.special[indirectResult]; p != nil {
		frame.Indirect = p.bitsIn(a)
	}
}

// bitsIn returns what C gets for the parameter.
func (p *parameter) bitsIn(a env.Args) uint64 {
	if p.carrier != objectCarrier {
		return p.carrier.toC(a.Value(p.index))
	}
	// Only a critical call has objects, and none moves before it has returned.
	object, offset := a.Ref(p.index), uint64(a.Long(p.index+1))
	if object == 0 { // the memory is native
		return offset
	}
	return uint64(uintptr(unsafe.Pointer(heap.At[byte](object, 0)))) + offset
}

// fillBuffer gives Java a result that has taken several registers.
func (d *downcall) fillBuffer(buffer uintptr, results *cc.Results) {
	for _, register := range d.results {
		*at[uint64](buffer) = *register.in(results)
		buffer += register.size()
	}
}
