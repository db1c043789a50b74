package exec

import (
	"fmt"
	"strconv"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
)

// newFault makes the exception for a check that has failed, from the operands that abi.Fault lists.
func newFault(t *env.Thread, fault abi.Fault, subject *class.Class, operands ...env.Value) env.Handle {
	message := ""
	switch fault {
	case abi.NullPointer: // its message is worked out when it is asked for
	case abi.DivideByZero:
		message = "/ by zero"
	case abi.OutOfBounds:
		message = fmt.Sprintf("Index %d out of bounds for length %d", operands[0].Int(), operands[1].Int())
	case abi.NegativeSize:
		message = strconv.Itoa(int(operands[0].Int()))
	case abi.BadCast:
		from := class.Of(operands[0].Ref())
		message = fmt.Sprintf("class %s cannot be cast to class %s (%s)", from, subject,
			class.Whereabouts(from, subject))
	case abi.BadElement:
		message = class.Of(operands[0].Ref()).String()
	}
	return t.NewException(fault.Exception(), message)
}

// raiseFault throws for a check of the interpreter's, and notes that in the profile.
func raiseFault(t *env.Thread, fault abi.Fault, subject *class.Class, operands ...env.Value) env.Outcome {
	if body := t.TopFrame().Body(); body != nil {
		body.NoteFault(t.PC)
	}
	return raise(t, newFault(t, fault, subject, operands...).Ref())
}
