package env

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/meta"
)

// Clone returns a shallow copy of an object.
func Clone(t *Thread, original Handle) Handle {
	c, size := class.Of(original.Ref()), original.Ref().Size()
	length := 0
	if c.Element != nil {
		length = original.Ref().Length()
	}
	to := t.AllocateRaw(c, size, length)
	from, clone := original.Ref(), t.Handle(to)
	switch {
	case c.Element != nil:
		t.CopyElements(clone, 0, original, 0, length)
	default:
		for s := c; s != nil; s = s.Super {
			for i := range s.Fields {
				if f := &s.Fields[i]; !f.IsStatic() {
					t.Write(to, f.Offset, f.Descriptor[0], t.Read(from, f.Offset, f.Descriptor[0]))
				}
			}
		}
		if record := c.Record; record.Finalizable {
			t.RegisterFinalizer(clone)
		} else if record.Sort&meta.ClonesPlainly == 0 && record.Kind == heap.Instance {
			record.Sort |= meta.ClonesPlainly
		}
	}
	return clone
}
