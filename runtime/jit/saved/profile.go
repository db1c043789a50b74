package saved

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/code"
)

// Saved code takes over before the interpreter has seen much. If it stays hot, the thorough compilation would have to
// guess from that little. So a record has the profile too.

// manyClasses stands for code.Many among the places of classes.
const manyClasses = -1

func hasReceivers(op code.Op) bool { return op == code.CallVirtual || op == code.CallInterface }

func (w *writer) putProfiles() {
	w.put(len(w.Bodies))
	for _, body := range w.Bodies {
		w.put(w.method(body.Method))
		putList(&w.output, body.Entered)
		for _, index := range body.Used {
			switch instr := &body.Instrs[index]; {
			case instr.Op.IsConditional():
				w.put(index+1, int(*instr.Taken()), int(*instr.Passed()))
			case hasReceivers(instr.Op):
				w.put(index + 1)
				w.putReceivers(*instr.Receivers())
			}
		}
		w.put(0)
	}
}

// putReceivers leaves out the classes for which the code need not wait.
func (w *writer) putReceivers(receivers code.Receivers) {
	for _, key := range receivers {
		place := slices.IndexFunc(w.classes, func(c *class.Class) bool { return c.Record.Key == key }) + 1
		if key == code.Many {
			place = manyClasses
		}
		w.put(place - manyClasses)
	}
}

func (r *reader) mergeProfiles() {
	for range r.next() {
		body := r.method().Body.Load()
		for i, wasEntered := range r.take(r.next()) {
			if wasEntered != 0 {
				body.Handlers[i].Entered = true
			}
		}
		for place := r.next(); place != 0; place = r.next() {
			instr := instrOf(body, place-1)
			if hasReceivers(instr.Op) {
				r.mergeReceivers(instr.Receivers())
				continue
			}
			for _, count := range [...]*code.Count{instr.Taken(), instr.Passed()} {
				if earlier := code.Count(r.next()); earlier > *count {
					*count = earlier
				}
			}
		}
	}
}

func (r *reader) mergeReceivers(receivers *code.Receivers) {
	for range receivers {
		switch place := r.next() + manyClasses; {
		case place == manyClasses && receivers[0] != 0:
			receivers[1] = code.Many
		case place > 0:
			receivers.Note(r.classes[place].Record.Key)
		}
	}
}
