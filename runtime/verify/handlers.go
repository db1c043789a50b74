package verify

import (
	"fmt"

	"govm/runtime/classfile"
)

// handler is a row of the exception table.
type handler struct {
	start, end, target int
	caught             [1]vtype // the stack on entry
	edition            int      // of the locals that it saw last
}

func (v *verifier) readHandlers() {
	v.handlers = v.handlers[:0]
	for _, row := range v.code.Handlers {
		const badRange, badTarget = "Illegal exception table range", "Illegal exception table handler"
		v.checkBoundary(int(row.Start), "Illegal exception table start_pc %d", badRange)
		v.checkBoundary(int(row.End), "Illegal exception table end_pc %d", badRange)
		v.checkBoundary(int(row.Target), "Illegal exception table handler_pc %d", badTarget)
		if row.Target == 0 && v.inferring {
			v.throw(classfile.ClassFormatError, "", badTarget)
		}
		caught := throwable
		if row.CatchType != 0 {
			caught = v.classAt(row.CatchType)
		}
		if !v.assignable(caught, throwable) {
			v.reject(fmt.Sprintf("Catch type is not a subclass of Throwable in exception handler %d", row.Target),
				"catch_type not a subclass of Throwable")
		}
		v.handlers = append(v.handlers, handler{int(row.Start), int(row.End), int(row.Target), [1]vtype{caught}, -1})
	}
}

func (v *verifier) checkBoundary(bci int, checked, inferred string) {
	if !v.starts[bci] {
		v.throw(classfile.ClassFormatError, fmt.Sprintf(checked, bci), inferred)
	}
}

// reachHandlers passes the current locals to each handler that covers this instruction and has not seen them.
func (v *verifier) reachHandlers() {
	for i := range v.handlers {
		if h := &v.handlers[i]; v.bci >= h.start && v.bci < h.end && h.edition != v.edition {
			v.reachHandler(h)
		}
	}
}

func (v *verifier) reachHandler(h *handler) {
	h.edition = v.edition
	thrown := v.frame
	thrown.stack = h.caught[:]
	if v.inferring {
		if v.code.MaxStack == 0 {
			v.rejectf("Stack size too large")
		}
		v.flow(&thrown, h.target)
	} else if declared := v.declaredAt(h.target); declared == nil {
		v.rejectf("Expecting a stackmap frame at branch target %d", h.target)
	} else if !v.matches(&thrown, declared) {
		v.rejectf("Stack map does not match the one at exception handler %d", h.target)
	}
}
