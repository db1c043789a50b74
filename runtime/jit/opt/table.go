package opt

import (
	"sync"

	"govm/runtime/class"
	"govm/runtime/jit/ssa"
)

// key is what makes values equal. A fact has the key of the Guard that would test it.
type key struct {
	op      ssa.Op
	t       ssa.Type
	cond    ssa.Cond
	kind    byte
	args    [4]int32 // by idOf, and 0 where there is none
	aux     int64
	subject *class.Class
}

func idOf(v *ssa.Value) int32 { return int32(v.Base().ID) + 1 }

func keyOf(v *ssa.Value) key {
	k := key{op: v.Op, t: v.Type, cond: v.Cond, kind: v.Access.Kind, aux: v.Aux, subject: v.Subject}
	for i := range min(len(v.Args), len(k.args)) {
		k.args[i] = idOf(v.Args[i])
	}
	return k
}

// factOf returns the key of a condition on test's operands.
func factOf(test *ssa.Value, c ssa.Cond) key {
	k := keyOf(test)
	k.op, k.t = ssa.Guard, ssa.Void
	k.cond = c
	k.args[2], k.args[3] = 0, 0
	return k
}

// table is value numbering's hash table. It lists the values under each key, the latest first. Its links are one
// more than an index.
type table struct {
	latest  map[key]int32
	entries []entry
}

type entry struct {
	value   *ssa.Value
	earlier int32
}

var tables = sync.Pool{New: func() any { return &table{latest: make(map[key]int32)} }}

func newTable() *table {
	t, _ := tables.Get().(*table)
	return t
}

func (t *table) release() {
	const worthKeeping = 1024 // clearing a map takes as long as it has ever been
	if len(t.latest) > worthKeeping {
		t.latest = make(map[key]int32)
	}
	clear(t.latest)
	clear(t.entries)
	t.entries = t.entries[:0]
	tables.Put(t)
}

func (t *table) add(k key, v *ssa.Value) {
	t.entries = append(t.entries, entry{v, t.latest[k]})
	t.latest[k] = int32(len(t.entries))
}

// find returns a value with the key that dominates b, or nil.
func (t *table) find(k key, b *ssa.Block) *ssa.Value {
	for at := t.latest[k]; at != 0; at = t.entries[at-1].earlier {
		if v := t.entries[at-1].value; v.Block.Dominates(b) {
			return v
		}
	}
	return nil
}
