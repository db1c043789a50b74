package saved

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// The last part of a record is the function itself.

func (w *writer) putFunction(f *Function) {
	w.put(f.FrameSize, f.RootsOffset, f.FirstWord, int(f.Hidden))
	putList(&w.output, f.Bytes)
	putList(&w.output, f.StubUses)
	putList(&w.output, f.Constants)
	putList(&w.output, f.Marks)
	putList(&w.output, f.Entry)
	w.put(len(f.Roots))
	for _, slot := range f.Roots {
		w.put(slices.IndexFunc(w.Roots, func(root Root) bool { return root.Slot == slot }))
	}
	w.put(len(f.Sources))
	for _, source := range f.Sources {
		w.put(w.method(source.Method), int(source.Call.Source), int(source.Call.Index))
	}
	w.put(len(f.Pins))
	for _, pin := range f.Pins {
		w.put(w.class(pin.User), w.class(pin.Form))
	}
	w.putWords(f.Words)
	w.putSites(f.Sites, f.Sources)
}

func (r *reader) readFunction(roots []Root) error {
	r.FrameSize, r.RootsOffset = r.next(), r.next()
	r.FirstWord, r.Hidden = r.next(), uint8(r.next())
	r.Bytes = r.take(r.next())
	r.StubUses = viewList[int32](&r.input)
	r.Constants = nextList[uint64](&r.input)
	r.Marks = viewList[abi.Mark](&r.input)
	r.Entry = nextList[code.Slot](&r.input)
	r.Roots = make([]*heap.Ref, r.next())
	for i := range r.Roots {
		r.Roots[i] = roots[r.next()].Slot
	}
	r.Sources = make([]abi.Source, r.next())
	for i := range r.Sources {
		m := r.method()
		call := abi.Origin{Source: uint16(r.next()), Index: uint16(r.next())}
		r.Sources[i] = abi.Source{Method: m, Start: m.Body.Load().Start, Call: call}
	}
	for range r.next() {
		r.Pins = append(r.Pins, Pin{r.class(), r.class()})
	}
	err := r.readWords()
	r.LateSites = &LateSites{r.bytes[r.at:], slices.Clone(r.classes), r.Sources}
	return err
}

func (w *writer) putWords(words []abi.Word) {
	w.put(len(words))
	for _, word := range words {
		w.put(int(word.Kind))
		switch word.Kind {
		case abi.MethodRecord:
			w.put(w.method(class.MethodAt(word.Record)))
		case abi.Selector:
			selector := w.Selectors[word.Record]
			w.put(w.class(selector.Named), w.method(selector.Method))
		default:
			w.put(w.class(class.At(word.Record)))
		}
	}
}

func (r *reader) readWords() (err error) {
	r.Words = make([]abi.Word, r.next())
	for i := 0; i < len(r.Words) && err == nil; i++ {
		word := &r.Words[i]
		word.Kind = abi.WordKind(r.next())
		switch word.Kind {
		case abi.MethodRecord:
			word.Record = r.method().Meta
		case abi.Selector:
			word.Record, err = r.class().Selector(r.method())
		default:
			word.Record = r.class().Meta
		}
	}
	return err
}
