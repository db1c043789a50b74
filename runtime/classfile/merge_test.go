package classfile_test

import (
	"bytes"
	"testing"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

// annotated returns a pool, and the attribute @A(value = {7L}) that goes with it.
func annotated() (*cf.Pool, []byte) {
	c := classtest.NewClass(cf.Java8)
	body := classtest.Bytes(uint16(1), c.Utf8("LA;"), uint16(1), c.Utf8("value"),
		byte('['), uint16(1), byte('J'), c.Entry(cf.TagLong, int64(7)))
	return &must.Get(cf.Parse(c.Bytes(), cf.Options{})).Pool, body
}

func TestMergedPoolKeepsItsIndexesAndAddsEachConstantOnce(t *testing.T) {
	first := caller(3, "text", "callee", cf.Return)
	merged := cf.NewMergedPool(&first.Pool)
	later, body := annotated()
	got := must.Get(merged.Import(later, "RuntimeVisibleAnnotations", body))
	again := must.Get(merged.Import(later, "RuntimeVisibleAnnotations", body))

	pool := &merged.Pool
	if pool.Utf8(cf.U2(got, 2)) != "LA;" || pool.Utf8(cf.U2(got, 6)) != "value" || pool.Bits(cf.U2(got, 12)) != 7 {
		t.Errorf("the annotation has become % x", got)
	}
	if !bytes.Equal(got, again) || pool.Len() != first.Pool.Len()+3 || pool.Text(first.ThisIndex) != "T" {
		t.Errorf("the pool has grown from %d to %d entries", first.Pool.Len(), pool.Len())
	}
}

func FuzzImportAnnotations(f *testing.F) {
	pool, body := annotated()
	f.Add(body)
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, attribute := range []string{
			"RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations", "RuntimeVisibleTypeAnnotations",
			"AnnotationDefault",
		} {
			if got, err := cf.NewMergedPool(pool).Import(pool, attribute, body); err != nil || len(got) != len(body) {
				t.Errorf("%s: got % x, %v", attribute, got, err)
			}
		}
	})
}
