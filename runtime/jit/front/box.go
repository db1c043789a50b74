package front

import (
	"govm/gc/heap"
	"govm/runtime/jit/ssa"
)

// box builds the valueOf of a class that keeps a cache of its small values.
func (c *intrinsicCall) box() *ssa.Value {
	boxes := c.callee.Class
	holder := c.runtime.BootClass(boxes.Name + "$" + boxes.Name[len("java/lang/"):] + "Cache")
	if holder == nil || !holder.IsInitialized() {
		return nil
	}
	cache := c.getField(holder.FieldNamed("cache"), c.root(holder.Mirror()))
	if cache.Op != ssa.Root {
		return nil
	}
	c.omitInitCheck(holder)
	field, length := boxes.FieldNamed("value"), c.length(cache)
	value := c.narrow(c.args[0], field.Descriptor[0])
	box := c.New(ssa.Box, ssa.Ref, value, cache, length)
	box.Aux, box.Access = int64(field.Offset), accessTo(field)
	if index := value.Aux - box.FirstCached(); value.Op == ssa.Const && uint64(index) < uint64(length.Aux) {
		return c.fold(cache, constantPlace{offset: heap.ElementOffset(int(index)), kind: 'L', isFinal: true})
	}
	box.Subject, box.Known = boxes, ssa.Known{Class: boxes, Exact: true, NonNull: true}
	box.Handled = c.handlesOutOfMemory()
	return c.addWithState(box)
}
