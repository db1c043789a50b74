package jit

import (
	"errors"
	"testing"

	"govm/runtime/class"
	"govm/runtime/class/loadtest"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/deps"
	"govm/runtime/event"
)

// addBlob gives m code without instructions that has inlined the given methods.
func addBlob(c *Compiler, m *class.Method, inlined ...*class.Method) *Blob {
	b := &Blob{Method: m, unit: &unit{method: m}}
	for _, callee := range append(inlined, m) {
		b.Dependencies.Add(deps.Body(callee, callee.Version()))
	}
	b.unit.blob, c.units[m] = b, b.unit
	c.blobs = append(c.blobs, b)
	c.openEntry(b)
	return b
}

func TestReplaceBody(t *testing.T) {
	c, err := New(Options{Enabled: true, Events: new(event.Stream)}, 0, 0)
	if err != nil || !c.Enabled {
		t.Skip("no compiler here: ", err)
	}
	l := loadtest.New(t)
	owner := l.Define("T", l.Object, func(c *classtest.Class) {
		for _, name := range []string{"changed", "caller", "bystander"} {
			c.Method(cf.Public, name, "()V", cf.Return)
		}
	})
	changed, caller := &owner.Methods[0], &owner.Methods[1]
	old := loadtest.Prepare(changed)
	loadtest.Prepare(caller)
	own, inliner := addBlob(c, changed), addBlob(c, caller, changed)
	other := addBlob(c, &owner.Methods[2])

	file := loadtest.Parse("T", func(c *classtest.Class) { c.Method(cf.Public, "changed", "()V", cf.Nop, cf.Return) })
	body := loadtest.Translate(changed, file)
	if err := c.ReplaceBody(changed, body); err != nil {
		t.Fatal(err)
	}
	if !own.IsInvalid() || !inliner.IsInvalid() || other.IsInvalid() {
		t.Errorf("invalid: own %t, inliner %t, bystander %t", own.IsInvalid(), inliner.IsInvalid(), other.IsInvalid())
	}
	if changed.Record().Entry != body.Start || changed.IsEmpty() {
		t.Error("new calls do not run the new body")
	}
	if changed.BodyAt(old.Start).File() != owner.File || changed.BodyAt(body.Start).File() != file {
		t.Error("a frame does not find its own body's class file")
	}
	if queued, _ := c.Sample(changed, old.Start, 0); queued {
		t.Error("a loop of the old body is queued")
	}
	if err := c.ReplaceBody(&l.Object.Methods[0], body); !errors.Is(err, ErrObjectInit) {
		t.Errorf("Object's constructor: got %v", err)
	}
}
