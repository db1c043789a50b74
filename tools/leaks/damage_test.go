package leaks

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/tools/hprof"
	"govm/tools/objects"
	"govm/tools/output"
)

func pack(values ...any) (b []byte) {
	for _, v := range values {
		if n, isWord := v.(int); isWord {
			v = uint32(n)
		}
		b = must.Get(binary.Append(b, binary.BigEndian, v))
	}
	return b
}

func record(tag byte, body []byte) []byte { return pack(tag, 0, len(body), body) }

// preamble gives each name its index as an id, and to the class with that id.
func preamble(names []string) []byte {
	dump := pack([]byte("JAVA PROFILE 1.0.1\x00"), 4, 0, 0)
	for id, text := range names {
		dump = pack(dump, record(1, pack(id, []byte(text))), record(2, pack(id, id, 0, id)))
	}
	return dump
}

const ref, none, one, two = byte(2), uint16(0), uint16(1), uint16(2)

func class(id, super, loader int, tables ...any) []byte {
	return pack(byte(0x20), id, 0, super, loader, 0, 0, 0, 0, 8, none, pack(tables...))
}

// leakyDump has a leak of each kind, in miniature: a thread's ThreadLocal with equal strings, a closed loader in a
// static field, and a linked list in a local variable.
func leakyDump() []byte {
	names := []string{
		1: "java/lang/Thread", "java/lang/String", "java/lang/ClassLoader",
		"java/net/URLClassLoader", "Path", "Plugin", "Main", "Node",
		"java/lang/ThreadLocal$ThreadLocalMap$Entry", "[Ljava/lang/Object;",
		"name", "value", "ucp", "closed", "next", "listeners",
	}
	instance := func(id, class int, fields ...any) []byte {
		return pack(byte(0x21), id, 0, class, len(pack(fields...)), pack(fields...))
	}
	text := func(id int) []byte {
		return pack(instance(id, 2, id+1), byte(0x23), id+1, 0, 60, byte(8), bytes.Repeat([]byte("x"), 60))
	}
	heap := pack(
		class(1, 0, 0, none, two, 11, ref, 12, ref), class(2, 0, 0, none, one, 12, ref),
		class(3, 0, 0, none, none), class(4, 3, 0, none, one, 13, ref),
		class(5, 0, 0, none, one, 14, byte(4)), class(6, 0, 40, none, none),
		class(7, 0, 0, one, 16, ref, 42, none), class(8, 0, 0, none, one, 15, ref),
		class(9, 0, 0, none, one, 12, ref), class(10, 0, 0, none, none),
		instance(20, 1, 30, 21), instance(21, 9, 22), byte(0x22), 22, 0, 2, 10, 32, 34, text(30), text(32), text(34),
		instance(40, 4, 41), instance(41, 5, true), instance(42, 6),
		byte(8), 20, 1, 1, byte(3), 50, 1, 0, byte(5), 7, byte(5), 8,
	)
	for node := 50; node < 66; node++ {
		heap = pack(heap, instance(node, 8, node+1))
	}
	return pack(preamble(names), record(4, pack(1, 15, 0, 7, 7, 3)),
		record(5, pack(1, 1, 1, 1)), record(0x1C, heap), record(0x2C, nil))
}

// tinyDump has 4-byte ids, one unsegmented heap record, and classes after their instances, as other VMs
// than HotSpot write.
// A static field holds an array of a Finalizer, whose object is waiting, and of a weak reference.
func tinyDump() []byte {
	dump := preamble([]string{1: "java/lang/ref/Reference", "java/lang/ref/FinalReference",
		"Main", "[Ljava/lang/Object;", "referent", "next", "ALL"})
	return pack(dump, record(0x0C, pack(
		byte(0x22), 10, 0, 2, 4, 11, 12,
		byte(0x21), 11, 0, 2, 8, 13, 11, byte(0x21), 12, 0, 1, 8, 14, 12,
		byte(0x23), 13, 0, 2, byte(11), 0, 0, 0, 0, byte(0x23), 14, 0, 1, byte(10), 0,
		class(1, 0, 0, none, two, 5, ref, 6, ref), class(2, 1, 0, none, none),
		class(3, 0, 0, one, 7, ref, 10, none), class(4, 0, 0, none, none),
		byte(5), 3,
	)))
}

func analyzeBytes(data []byte) (*Report, error) {
	dump, err := hprof.Read(bytes.NewReader(data), int64(len(data)), quiet)
	if err != nil {
		return nil, err
	}
	r := must.Get(analyzeFrom(must.Get(objects.Load(dump, nil)), Evidence{}, nil, 120))
	r.Page().Bytes()
	return r, r.Write(output.New(io.Discard, output.Plain))
}

func TestOnlyAWaitingFinalizerHoldsItsReferent(t *testing.T) {
	r := must.Get(analyzeBytes(tinyDump()))
	sizes := map[string]uint64{}
	for _, c := range r.Classes {
		sizes[c.Class] = c.Shallow
	}
	if r.Incomplete != nil || r.UnreachableObjects != 1 || sizes["long[]"] != 32 ||
		sizes["int[]"] != 0 || sizes["java.lang.Object[]"] != 24 {
		t.Errorf("%+v", r)
	}
}

func TestDamageNeverPanics(t *testing.T) {
	for cut := range tinyDump() {
		if r, err := analyzeBytes(tinyDump()[:cut]); err == nil && r.Incomplete == nil {
			t.Errorf("a cut at %d went unnoticed", cut)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		data := tinyDump()
		for range rapid.IntRange(1, 8).Draw(t, "changes") {
			data[len(data)-1-rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			if r, err := analyzeBytes(data); err == nil && r.Objects+r.UnreachableObjects == 0 {
				t.Fatal("a report of nothing")
			}
		}
	})
}

func FuzzDumps(f *testing.F) {
	var kinds []string
	seed := must.Get(analyzeBytes(leakyDump()))
	for _, suspect := range slices.Concat(seed.Findings, seed.Large) {
		kinds = append(kinds, suspect.Kind)
	}
	for _, kind := range []string{kindThreadLocal, kindLoader, kindRoot} {
		if !slices.Contains(kinds, kind) {
			f.Fatalf("the seed has the leaks %v, and none of the kind %s", kinds, kind)
		}
	}
	f.Add(leakyDump())
	f.Add(tinyDump())
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = analyzeBytes(data) })
}
