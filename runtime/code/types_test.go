package code_test

import (
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/code"
)

// The tests' statements have one size, and leave the operand stack empty.
const statementSize = 5

func store(constant, op cf.Op, local int) []byte {
	return classtest.Bytes(constant, cf.Wide, op, uint16(local))
}

func branch(statements int) []byte {
	return classtest.Bytes(cf.Iload0, cf.Ifeq, int16(statements*statementSize-1), cf.Nop)
}

func TestKindsAgreeWithThePlainAnalysis(t *testing.T) {
	arena := newArena(t)
	rapid.Check(t, func(t *rapid.T) {
		defer arena.Free()
		locals := rapid.SampledFrom([]int{3, 300, 600}).Draw(t, "locals")
		var statements [][]byte
		for local := range locals {
			statements = append(statements, store(cf.AconstNull, cf.Astore, 1+local))
		}
		end := locals + rapid.IntRange(1, 80).Draw(t, "statements")
		for at := locals; at < end; at++ {
			local := 1 + rapid.IntRange(0, 2).Draw(t, "local")*(locals-1)/2
			statements = append(statements, rapid.SampledFrom([][]byte{
				store(cf.AconstNull, cf.Astore, local), store(cf.Iconst1, cf.Istore, local),
				branch(rapid.IntRange(locals, end).Draw(t, "target") - at),
			}).Draw(t, "statement"))
		}
		statements = append(statements, classtest.Bytes(cf.Nop, cf.Nop, cf.Nop, cf.Nop, cf.Return))
		c := classtest.NewClass(49)
		c.MaxLocals = uint16(1 + locals)
		for range rapid.IntRange(0, 3).Draw(t, "handlers") {
			start := rapid.IntRange(0, end*statementSize-1).Draw(t, "start") / statementSize
			stop := rapid.IntRange(start*statementSize+1, end*statementSize).Draw(t, "stop")
			if stop%statementSize != 1 { // the only boundary within every statement
				stop += (statementSize - stop%statementSize) % statementSize
			}
			c.Handlers = append(c.Handlers, cf.Handler{
				Start: uint16(start * statementSize), End: uint16(stop),
				Target: uint16(len(statements) * statementSize),
			})
			back := (rapid.IntRange(locals, end).Draw(t, "resume") - len(statements)) * statementSize
			statements = append(statements, classtest.Bytes(cf.Pop, cf.Goto, int16(back-1), cf.Return))
		}
		if err := check(translateIn(c, arena, "(I)V", slices.Concat(statements...))); err != nil {
			t.Fatal(err)
		}
	})
}

func TestMapsOfAWideFrameTakeLittleMemory(t *testing.T) {
	const locals = 6000
	var bytecode []byte
	for local := 1; local <= locals; local++ {
		bytecode = append(bytecode, store(cf.AconstNull, cf.Astore, local)...)
		if local%10 == 0 {
			bytecode = append(bytecode, branch(1)...)
		}
	}
	c := classtest.NewClass(49)
	c.MaxLocals = 1 + locals
	body := translateIn(c, newArena(t), "(I)V", bytecode, cf.Return)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	references := body.References(body.PC(body.Length() - 1))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
		t.Errorf("%d bytes for the maps of %d bytes of code", allocated, len(bytecode))
	}
	for slot := range body.Slots {
		if isRoot := references[slot/64]>>(slot%64)&1 != 0; isRoot != (slot >= 1 && slot <= locals) {
			t.Fatalf("slot %d is a root: %v", slot, isRoot)
		}
	}
}

func TestALongHidesTheLocalThatItOverlaps(t *testing.T) {
	body := translate(newArena(t), "()V", cf.AconstNull, cf.Astore1, cf.Lconst1, cf.Lstore0, cf.Return)
	locals, _ := body.Words(body.PC(body.Length() - 1))
	if locals[0].Kind != 0 || locals[1].Kind != code.Long {
		t.Errorf("the locals are %v", locals)
	}
}
