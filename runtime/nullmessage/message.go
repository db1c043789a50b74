// Package nullmessage explains a NullPointerException as HotSpot does (JEP 358): what the instruction
// could not do, and which expression was null. It works from the bytecode alone, when the message is asked for.
package nullmessage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"govm/runtime/classfile"
)

// maxDepth is how many steps of an access path such as a.b[i].c are shown.
const maxDepth = 5

// arrayKinds follows the order of the array load and store opcodes.
var arrayKinds = [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}

// For returns the message, in modified UTF-8, for an exception raised at bci in a verified method.
// It is "" if that instruction cannot meet a null, as when the program itself made the exception.
func For(file *classfile.File, m *classfile.Member, bci int) string {
	code, ok := file.Code(m)
	if !ok || bci < 0 || bci >= len(code.Bytes) {
		return ""
	}
	a := analysis{file: file, method: m, code: code}
	action := a.action(bci)
	if action == "" {
		return ""
	}
	a.run(bci)
	// The null is always the instruction's first operand.
	cause, isCall := a.operand(bci, 0, maxDepth)
	switch {
	case cause == "":
		return action
	case isCall:
		return action + ` because the return value of "` + cause + `" is null`
	}
	return action + ` because "` + cause + `" is null`
}

func (a *analysis) member(bci int) (class, name, descriptor string) {
	index, name, descriptor := a.file.Pool.Member(classfile.U2(a.code.Bytes, bci+1))
	class = strings.ReplaceAll(a.file.Pool.Text(index), "/", ".")
	if class == "java.lang.Object" || class == "java.lang.String" {
		class = strings.TrimPrefix(class, "java.lang.")
	}
	return class, name, descriptor
}

func (a *analysis) call(bci int) string {
	class, name, descriptor := a.member(bci)
	// HotSpot shortens any parameter type that starts like these, such as StringBuilder.
	short := strings.NewReplacer(" java.lang.Object", " Object", " java.lang.String", " String")
	return class + "." + name + "(" + short.Replace(" " + classfile.JavaParams(descriptor))[1:] + ")"
}

func (a *analysis) action(bci int) string {
	switch op := classfile.Op(a.code.Bytes[bci]); {
	case op >= classfile.Iaload && op <= classfile.Saload:
		return "Cannot load from " + arrayKinds[op-classfile.Iaload] + " array"
	case op >= classfile.Iastore && op <= classfile.Sastore:
		return "Cannot store to " + arrayKinds[op-classfile.Iastore] + " array"
	case op == classfile.Arraylength:
		return "Cannot read the array length"
	case op == classfile.Athrow:
		return "Cannot throw exception"
	case op == classfile.Monitorenter:
		return "Cannot enter synchronized block"
	case op == classfile.Monitorexit:
		return "Cannot exit synchronized block"
	case op == classfile.Getfield:
		_, name, _ := a.member(bci)
		return `Cannot read field "` + name + `"`
	case op == classfile.Putfield:
		_, name, _ := a.member(bci)
		return `Cannot assign field "` + name + `"`
	case op == classfile.Invokevirtual, op == classfile.Invokespecial, op == classfile.Invokeinterface:
		if _, name, _ := a.member(bci); name != classfile.Constructor {
			return `Cannot invoke "` + a.call(bci) + `"`
		}
	}
	return ""
}

// operand spells the expression behind the n-th slot that the instruction at user pops; "" if it cannot.
func (a *analysis) operand(user, n, depth int) (text string, isCall bool) {
	before, code := a.states[user], a.code.Bytes
	if before == nil || depth == 0 {
		return "", false
	}
	pops, _ := classfile.StackEffect(&a.file.Pool, code, user)
	bci := before.top.below(pops - 1 - n).source
	if bci == unknown {
		return "", false
	}
	switch op, local := classfile.Local(code, bci); {
	case op == classfile.Iload, op == classfile.Aload:
		return a.variable(bci, local, before.unwritten(local)), false
	case op == classfile.AconstNull:
		return "null", false
	case op >= classfile.IconstM1 && op <= classfile.Iconst5:
		return strconv.Itoa(int(op) - int(classfile.Iconst0)), false
	case op == classfile.Bipush:
		return strconv.Itoa(int(int8(code[bci+1]))), false
	case op == classfile.Sipush:
		return strconv.Itoa(int(int16(classfile.U2(code, bci+1)))), false
	case op == classfile.Iaload, op == classfile.Aaload:
		array, _ := a.operand(bci, 0, depth-1)
		index, _ := a.operand(bci, 1, depth)
		return cmp.Or(array, "<array>") + "[" + cmp.Or(index, "...") + "]", false
	case op == classfile.Getstatic:
		class, name, _ := a.member(bci)
		return class + "." + name, false
	case op == classfile.Getfield:
		_, name, _ := a.member(bci)
		if holder, _ := a.operand(bci, 0, depth-1); holder != "" {
			return holder + "." + name, false
		}
		return name, false
	case op >= classfile.Invokevirtual && op <= classfile.Invokeinterface:
		return a.call(bci), true
	}
	return "", false
}

// variable names the local that is loaded at bci. Without debug information, one that still
// holds what the caller passed is named as a parameter.
func (a *analysis) variable(bci, slot int, unwritten bool) string {
	for v := range a.file.LocalVariables(&a.code) {
		if v.Slot == slot && bci >= v.Start && bci <= v.Start+v.Length {
			return v.Name
		}
	}
	if unwritten {
		next, number := 0, 0
		if !a.method.Flags.Has(classfile.Static) {
			next++
			if slot == 0 {
				return "this"
			}
		}
		for param := range classfile.Params(a.method.Descriptor) {
			number++
			next += classfile.Slots(param)
			if slot < next {
				return fmt.Sprintf("<parameter%d>", number)
			}
		}
	}
	return fmt.Sprintf("<local%d>", slot)
}
