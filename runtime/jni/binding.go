package jni

import (
	"sync"

	"govm/internal/topic"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
)

// function is the C function of a native.
type function struct {
	address uintptr
	// brief is set if it can neither block nor call back.
	brief bool
}

// binding makes the interpreter and compiled code agree on a native's function.
var binding sync.Mutex

// bind gives a native its function, or takes that away for the address 0.
func (m *method) bind(t *env.Thread, address uintptr) *function {
	if address != 0 && Bindings.HasSubscribers() {
		proposed := &Binding{t, m.target.Load(), address}
		Bindings.Publish(proposed)
		address = proposed.Address
	}
	var f *function
	var brief uintptr
	if address != 0 {
		f = &function{address, cc.IsBrief(address)}
		if f.brief {
			brief = address
		}
	}
	binding.Lock()
	defer binding.Unlock()
	m.native.Store(f)
	if m.briefCall != nil {
		m.briefCall.Function.Store(brief)
	}
	return f
}

// describeBriefCall returns nil for a native that needs Go: to lock, to pass words on the stack, or for its result.
func (m *method) describeBriefCall() *abi.BriefCall {
	call := &abi.BriefCall{Class: uintptr(m.staticOwner)}
	switch m.result {
	case 'V', 'I', 'J':
	case 'F', 'D':
		call.Result = abi.ResultFloating
	case 'Z':
		call.Result = abi.ResultBoolean
	default:
		return nil
	}
	if m.target.Load().OwnLocks() != 0 {
		return nil
	}
	letters, places := m.parameters, m.signature.Places
	call.Pass(abi.ArgEnv, places[0])
	if m.staticOwner == 0 {
		letters, places = "L"+letters, places[1:]
	} else {
		call.Pass(abi.ArgClass, places[1])
		places = places[2:]
	}
	for i, place := range places {
		pass := call.Pass
		if letters[i] == 'L' {
			pass = call.PassHandle
		}
		if !pass(i, place) {
			return nil
		}
	}
	return call
}

// Binding is a native that is about to be bound to a C function. Those who hear of it may choose another.
type Binding struct {
	Thread  *env.Thread
	Method  *class.Method
	Address uintptr
}

// Bindings comes from the thread that links or registers the native. It may reach a safepoint.
var Bindings topic.Topic[*Binding]
