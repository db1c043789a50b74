// Package verify proves that bytecode is type-safe (JVMS 4.9 and 4.10), so that the VM can run it unchecked.
//
// One transfer function (step.go, members.go) gives the effect of an instruction on a frame of types,
// and two drivers apply it. The type checker (typecheck.go) makes one pass and compares its frame with
// the method's StackMapTable wherever control flow joins. Inference (infer.go) serves class files older
// than version 50, and those of version 50 that fail type checking: it merges frames at the joins until
// nothing changes, and follows jsr and ret (subroutine.go). A refusal by the type checker
// carries its reason (reasons.go) and a dump of the method (details.go).
//
// Classes are known by name, and loaded only when two different names must be compared. As on HotSpot,
// any object passes for any interface, so invokeinterface and aastore need their run-time checks; two
// loaders' classes of one name are kept apart by loader constraints; and monitors need not be balanced.
// Inference does not type unreachable code, but does check its operands.
package verify

import (
	"cmp"
	"fmt"
	"strings"

	"govm/runtime/classfile"
)

// Hierarchy answers questions on classes, named as the loader of the class being verified sees them.
// A name is never that of an array. A method may panic, say with a loader's exception; Class lets that pass.
type Hierarchy interface {
	// IsInterface loads the class and reports whether it is an interface.
	IsInterface(name string) bool

	// IsSubclass loads both classes and reports whether ancestor is name itself or one of its
	// superclasses. It compares the classes, not their names.
	IsSubclass(name, ancestor string) bool

	// IsProtected reports whether class is the name of a superclass of the class being verified, and the
	// member that a lookup from there finds is protected and declared in another run-time package.
	// The member is a method if its descriptor starts with a parenthesis. Nothing needs loading.
	IsProtected(class, member, descriptor string) bool

	// IsHidden reports whether the class being verified is hidden. Then the pool entry File.ThisIndex
	// alone means that class, and its name anywhere else means whatever the loader finds.
	IsHidden() bool
}

// Class verifies every method of a file that has passed the format checks. Any error is a *classfile.Error.
func Class(file *classfile.File, env Hierarchy) error {
	v := newVerifier(file, env)
	defer v.release()
	var checked, inferred *classfile.Error
	if file.Major >= classfile.Java6 {
		checked = v.methods(v.typeCheck)
		if checked == nil {
			return nil
		}
		if file.Major > classfile.Java6 || v.garbled {
			return checked
		}
	}
	v.inferring = true
	inferred = v.methods(v.infer)
	if inferred == nil {
		return nil
	}
	// When both refuse, HotSpot throws the second's error with the first's message.
	return &classfile.Error{Class: inferred.Class, Message: cmp.Or(checked, inferred).Message}
}

// verifier holds the state for one class, and within it for one method.
type verifier struct {
	file      *classfile.File
	pool      *classfile.Pool
	env       Hierarchy
	inferring bool
	garbled   bool // a StackMapTable could not be decoded, which inference does not make up for
	fault     *classfile.Error
	typeTable

	method *classfile.Member
	code   classfile.Code
	result vtype  // top for void
	starts []bool // whether an instruction starts at each bci; true at the end
	bci    int
	depth  int // of the stack before the instruction, when type checking
	frame
	handlers      []handler
	localsVersion int     // changes whenever the locals do
	arena         []vtype // backs the frames that are kept
	spent         int     // slots kept for this method

	declared []declaredFrame // when type checking
	blocks   []*block        // when inferring, by bci
}

// reject ends verification with a VerifyError. HotSpot's two verifiers word their complaints differently, and only
// the type checker gives a reason.
func (v *verifier) reject(why reason, checked, inferred string) {
	if v.inferring {
		v.abandon(classfile.VerifyError, v.inferenceMessage(inferred))
	}
	v.abandon(classfile.VerifyError, checked+"\n"+v.details(why))
}

// rejectCode is reject for an instruction that is wrong whatever the types are.
func (v *verifier) rejectCode(checked, inferred string) { v.reject(v.badBytecode(), checked, inferred) }

// rejectf is rejectCode with one complaint for both verifiers.
func (v *verifier) rejectf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	v.rejectCode(message, message)
}

// rejectFormat ends verification with a ClassFormatError.
func (v *verifier) rejectFormat(checked, inferred string) {
	if v.inferring {
		v.abandon(classfile.ClassFormatError, v.inferenceMessage(inferred))
	}
	method := classfile.JavaMethod(v.javaName()+"."+v.method.Name, v.method.Descriptor)
	v.abandon(classfile.ClassFormatError, fmt.Sprintf("%s in method '%s'", checked, method))
}

func (v *verifier) inferenceMessage(complaint string) string {
	m := v.method
	return fmt.Sprintf("(class: %s, method: %s signature: %s) %s", v.file.Name, m.Name, m.Descriptor, complaint)
}

// abandon unwinds to methods.
func (v *verifier) abandon(class, message string) {
	v.fault = &classfile.Error{Class: class, Message: classfile.Text(message)}
	panic(v.fault)
}

func (v *verifier) javaName() string { return strings.ReplaceAll(v.file.Name, "/", ".") }

func (v *verifier) methods(verify func()) (fault *classfile.Error) {
	v.fault = nil
	defer func() {
		fault = v.fault
		if fault != nil {
			_ = recover() // any other panic is the Hierarchy's, and goes on untouched
		}
	}()
	for i := range v.file.Methods {
		v.method = &v.file.Methods[i]
		var hasCode bool
		v.code, hasCode = v.file.Code(v.method)
		if hasCode {
			v.bci, v.depth = 0, 0
			v.arena, v.spent = v.arena[:0], 0
			v.findInstructions()
			v.enter()
			verify()
		}
	}
	return nil
}

func (v *verifier) findInstructions() {
	code := v.code.Bytes
	v.starts = zeroed(v.starts, len(code)+1)
	for bci := 0; bci < len(code); {
		v.starts[bci] = true
		length := classfile.Length(code, bci)
		if length == 0 {
			v.bci = bci
			v.rejectInstruction()
		}
		bci += length
	}
	v.starts[len(code)] = true
}

func (v *verifier) rejectInstruction() {
	// HotSpot has uses of its own for the opcodes up to this, and names the one that it meets.
	const lastReserved = 0xee
	op := classfile.Op(v.code.Bytes[v.bci])
	switch {
	case v.inferring && (op > classfile.JsrW || op == classfile.Wide || isSwitch(op)):
		v.rejectf("Illegal instruction found at offset %d", v.bci)
	case v.inferring:
		v.rejectf("Code stops in the middle of instruction  starting at offset %d", v.bci)
	case op > classfile.JsrW && op <= lastReserved:
		v.rejectf("Bad instruction: %x", uint8(op))
	}
	v.rejectf("Bad instruction")
}

// enter sets up the frame in which the method starts.
func (v *verifier) enter() {
	v.load(&frame{})
	if !v.method.Flags.Has(classfile.Static) {
		this := v.self
		if v.method.Name == classfile.Constructor && v.file.Name != classfile.Object {
			this, v.thisUninit = uninitThis, true
		}
		v.locals = append(v.locals, this)
	}
	v.locals, v.result = v.appendSignature(v.locals, v.method.Descriptor)
}

// zeroed returns n zero values, in buffer's memory if that is large enough.
func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }
