package verify

import "fmt"

// handler is a row of the exception table.
type handler struct {
	start, end, target int
	caught             [1]vtype // the stack on entry
	localsVersion      int      // the last that it has seen
}

func (v *verifier) readHandlers() {
	v.handlers = v.handlers[:0]
	for _, row := range v.code.Handlers {
		const badRange, badTarget = "Illegal exception table range", "Illegal exception table handler"
		v.checkBoundary(int(row.Start), "Illegal exception table start_pc %d", badRange)
		v.checkBoundary(int(row.End), "Illegal exception table end_pc %d", badRange)
		v.checkBoundary(int(row.Target), "Illegal exception table handler_pc %d", badTarget)
		if row.Target == 0 && v.inferring {
			v.rejectFormat("", badTarget)
		}
		caught := throwable
		if row.CatchType != 0 {
			caught = v.classAt(row.CatchType)
		}
		if !v.assignable(caught, throwable) {
			v.bci = int(row.Target)
			v.reject(v.notAssignable(v.inPool(caught, row.CatchType), v.typeName(throwable)),
				fmt.Sprintf("Catch type is not a subclass of Throwable in exception handler %d", row.Target),
				"catch_type not a subclass of Throwable")
		}
		v.handlers = append(v.handlers, handler{int(row.Start), int(row.End), int(row.Target), [1]vtype{caught}, -1})
	}
}

func (v *verifier) checkBoundary(bci int, checked, inferred string) {
	if !v.starts[bci] {
		v.rejectFormat(fmt.Sprintf(checked, bci), inferred)
	}
}

// reachHandlers passes the current locals to each handler that covers this instruction and has not seen them.
func (v *verifier) reachHandlers() {
	for i := range v.handlers {
		if h := &v.handlers[i]; v.bci >= h.start && v.bci < h.end && h.localsVersion != v.localsVersion {
			v.reachHandler(h)
		}
	}
}

func (v *verifier) reachHandler(h *handler) {
	h.localsVersion = v.localsVersion
	thrown := v.frame
	thrown.stack = h.caught[:]
	switch {
	case !v.inferring:
		v.checkHandler(&thrown, h.target)
	case v.code.MaxStack == 0:
		v.rejectf("Stack size too large")
	default:
		v.flow(&thrown, h.target)
	}
}
