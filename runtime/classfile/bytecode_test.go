package classfile_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

func TestInstructions(t *testing.T) {
	c := classtest.NewClass(cf.Java17)
	call, field := c.Ref("T", "m", "(J[DLa)b;)D"), c.Ref("T", "f", "J")
	pool := &must.Get(cf.Parse(c.Bytes(), cf.Options{})).Pool
	for _, test := range []struct {
		code                 []any
		length, pops, pushes int
		targets              []int
	}{
		{[]any{cf.Dup2X1}, 1, 3, 5, nil},
		{[]any{cf.Lshl}, 1, 3, 2, nil},
		{[]any{cf.Wide, cf.Dstore, uint16(300)}, 4, 2, 0, nil},
		{[]any{cf.Wide, cf.Iinc, uint16(300), int16(-1)}, 6, 0, 0, nil},
		{[]any{cf.Invokevirtual, call}, 3, 5, 2, nil},
		{[]any{cf.Invokestatic, call}, 3, 4, 2, nil},
		{[]any{cf.Putfield, field}, 3, 3, 0, nil},
		{[]any{cf.Multianewarray, uint16(1), 3}, 4, 3, 1, nil},
		{[]any{cf.IfAcmpne, int16(-1)}, 3, 2, 0, []int{0}},
		{[]any{cf.JsrW, int32(40000)}, 5, 0, 1, []int{40001}},
		{[]any{cf.Tableswitch, 0, 0, []int32{9, -1, 0, 10, 11}}, 23, 1, 0, []int{10, 11, 12}},
		{[]any{cf.Lookupswitch, 0, 0, []int32{9, 1, 77, 10}}, 19, 1, 0, []int{10, 11}},
	} {
		code := classtest.Bytes(cf.Nop, classtest.Bytes(test.code...))
		pops, pushes := cf.StackEffect(pool, code, 1)
		length, targets := cf.Length(code, 1), slices.Collect(cf.Targets(code, 1))
		if length != test.length || pops != test.pops || pushes != test.pushes || !slices.Equal(targets, test.targets) {
			t.Errorf("%v: length %d, pops %d, pushes %d, targets %v", test.code, length, pops, pushes, targets)
		}
		if len(code) > 2 && cf.Length(code[:len(code)-1], 1) != 0 {
			t.Errorf("%v: has a length when cut short", test.code)
		}
	}
}

func TestMalformedInstructionsHaveNoLength(t *testing.T) {
	for _, code := range [][]any{
		{0xca}, {cf.Wide, cf.Nop, 0, 0}, {cf.Lookupswitch, 0, 0, 0, []int32{0, -1}},
		{cf.Tableswitch, 0, 0, 0, []int32{0, 1, 0}},
		{cf.Tableswitch, 0, 0, 0, []int32{0, math.MinInt32, math.MaxInt32}},
	} {
		if got := cf.Length(classtest.Bytes(code...), 0); got != 0 {
			t.Errorf("%v: length %d", code, got)
		}
	}
}

func TestModifiedUTF8RoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chars := rapid.SliceOf(rapid.Uint16()).Draw(t, "chars")
		c := classtest.NewClass(cf.Java17)
		index := c.Utf8(cf.EncodeUTF16(chars))
		file := must.Get(cf.Parse(c.Bytes(), cf.Options{}))
		if got := cf.DecodeUTF16(file.Pool.Utf8(index)); !slices.Equal(got, chars) {
			t.Fatalf("got %x", got)
		}
	})
}

func TestDescriptorsSplitIntoTheirParts(t *testing.T) {
	types := rapid.StringMatching(`\[{0,2}([BCDFIJSZ]|L[a-cL()]{1,3};)`)
	rapid.Check(t, func(t *rapid.T) {
		params, result := rapid.SliceOf(types).Draw(t, "params"), types.Draw(t, "result")
		descriptor := "(" + strings.Join(params, "") + ")" + result
		if got := slices.Collect(cf.Params(descriptor)); !slices.Equal(got, params) || cf.Result(descriptor) != result {
			t.Fatalf("got %q and %q", got, cf.Result(descriptor))
		}
	})
}
