package saved

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/deps"
	"govm/runtime/meta"
)

// A record begins with its classes and methods, and the rest names those by their places. Class 0 is none.

// The sorts of class, by the way in which one is found.
const (
	byFingerprint = iota
	byName
	bySnapshotKey
	primitive
	array
)

// writer makes one record.
type writer struct {
	output
	*Evidence
	classes []*class.Class
	methods []*class.Method
}

func (w *writer) class(c *class.Class) int {
	if c == nil {
		return 0
	}
	if !slices.Contains(w.classes, c) {
		w.class(c.Element)
		w.classes = append(w.classes, c)
	}
	return slices.Index(w.classes, c) + 1
}

func (w *writer) method(m *class.Method) int {
	if !slices.Contains(w.methods, m) {
		w.class(m.Class)
		w.methods = append(w.methods, m)
	}
	return slices.Index(w.methods, m)
}

// symbols returns the start of the record. The caller has locked all.
func (w *writer) symbols(all *Classes, user *class.Class) []byte {
	var o output
	o.put(len(w.classes))
	for _, c := range w.classes {
		switch {
		case c.Element != nil:
			o.put(array, w.class(c.Element))
			continue
		case c.Primitive != 0:
			o.put(primitive, int(c.Primitive))
			continue
		case isFoundByName(c):
			o.put(byName)
		case c.IsFromSnapshot():
			o.put(bySnapshotKey, int(c.Record.Key))
		default:
			o.put(byFingerprint)
		}
		o.putBits(Fingerprint(c))
		o.putText(c.FirstPool.File.Name)
		w.IsUnfit = w.IsUnfit || !all.standsAlone(c, user)
	}
	o.put(len(w.methods))
	for _, m := range w.methods {
		o.put(w.class(m.Class), min(int(m.Record().Index), len(m.Class.Methods)))
		if m.IsSpecialized() {
			o.putText(m.Name)
			o.putText(m.Descriptor)
		}
	}
	return o.bytes
}

// Mismatch says why a record cannot be used, or not yet.
type Mismatch struct{ Subject, Problem string }

func (m Mismatch) Error() string { return m.Subject + " " + m.Problem }

// reader restores one record.
type reader struct {
	input
	runtime Runtime
	classes []*class.Class
	methods []*class.Method
	*Function
}

func (r *reader) class() *class.Class   { return r.classes[r.next()] }
func (r *reader) method() *class.Method { return r.methods[r.next()] }

func (r *reader) findClasses(all *Classes, user *class.Class) error {
	all.lock()
	defer all.mu.Unlock()
	for range r.next() {
		c, name := r.findClass(all, user)
		if c == nil || c.Mirror() == 0 {
			return Mismatch{name, "is not loaded, or differs"}
		}
		if c.Record.Unloadable {
			r.runtime.Keep(c.Mirror())
			r.Dependencies.AddNew(deps.Loaded(c))
		}
		r.classes = append(r.classes, c)
	}
	return nil
}

func (r *reader) findClass(all *Classes, user *class.Class) (_ *class.Class, name string) {
	sort := r.next()
	var hinted *class.Class
	switch sort {
	case array:
		return r.class().Array.Load(), "the class of an array"
	case primitive:
		return r.runtime.Primitive(byte(r.next())), ""
	case bySnapshotKey:
		hinted = class.ByKey(meta.Key(r.next()))
	}
	fingerprint, name := r.nextBits(), r.nextText()
	c := all.find(fingerprint, user)
	if c == nil && sort == byName {
		hinted = r.runtime.BootClass(name)
	}
	if c == nil && hinted != nil && hinted.File != nil && Fingerprint(hinted) == fingerprint {
		c = hinted
		all.add(c)
	}
	if !all.standsAlone(c, user) {
		return nil, name
	}
	return c, name
}

func (r *reader) findMethods() error {
	for range r.next() {
		c, index := r.class(), r.next()
		if index < len(c.Methods) {
			r.methods = append(r.methods, &c.Methods[index])
			continue
		}
		name := r.nextText()
		m := c.Specialized(name, r.nextText())
		if m == nil {
			return Mismatch{name, "has not been linked"}
		}
		r.methods = append(r.methods, m)
	}
	return nil
}
