package saved

import (
	"sync"

	"govm/runtime/class"
)

// Record returns the record of a function, or nil if no later run could use it. Its Bytes are those for the offset 0.
func (all *Classes) Record(user *class.Class, f *Function, evidence *Evidence) []byte {
	w := &writer{Evidence: evidence}
	for _, c := range evidence.Classes {
		w.class(c)
	}
	w.putLinks()
	w.putDependencies(&f.Dependencies)
	w.putHeap()
	w.putProfiles()
	w.putFunction(f)
	all.lock()
	defer all.mu.Unlock()
	symbols := w.symbols(all, user)
	if w.IsUnfit {
		return nil
	}
	return append(symbols, w.bytes...)
}

// readers keep their lists, since most attempts to restore end early.
var readers = sync.Pool{New: func() any { return new(reader) }}

// Restore returns the function of a record for a method of user, if this run is as the one that made it was. Its Bytes
// and Marks are the record's, and it has no Sites yet. The profiles of its methods get what that run's had.
func (all *Classes) Restore(user *class.Class, record []byte, runtime Runtime) (*Function, error) {
	r, _ := readers.Get().(*reader)
	defer func() {
		clear(r.classes)
		clear(r.methods)
		*r = reader{classes: r.classes[:0], methods: r.methods[:0]}
		readers.Put(r)
	}()
	r.input, r.runtime = input{bytes: record}, runtime
	r.classes, r.Function = append(r.classes, nil), new(Function)
	if err := r.findClasses(all, user); err != nil {
		return nil, err
	}
	steps := [...]func(*reader) error{(*reader).findMethods, (*reader).checkLinks, (*reader).checkDependencies}
	for _, step := range steps {
		if err := step(r); err != nil {
			return nil, err
		}
	}
	roots, err := r.checkHeap()
	if err != nil {
		return nil, err
	}
	r.mergeProfiles()
	return r.Function, r.readFunction(roots)
}
