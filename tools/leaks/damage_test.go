package leaks

import (
	"bytes"
	"encoding/binary"
	"io"
	"testing"

	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/tools/hprof"
	"govm/tools/output"
)

// tinyDump has 4-byte ids, one unsegmented heap record, and classes after their instances, as other VMs than HotSpot write.
// A static field holds an array of a Finalizer, whose object is waiting, and of a weak reference.
func tinyDump() []byte {
	pack := func(values ...any) (b []byte) {
		for _, v := range values {
			if n, isWord := v.(int); isWord {
				v = uint32(n)
			}
			b = must.Get(binary.Append(b, binary.BigEndian, v))
		}
		return b
	}
	record := func(tag byte, body []byte) []byte { return pack(tag, 0, len(body), body) }
	dump := pack([]byte("JAVA PROFILE 1.0.1\x00"), 4, 0, 0)
	for id, text := range []string{1: "java/lang/ref/Reference", "java/lang/ref/FinalReference", "Main", "[Ljava/lang/Object;", "referent", "next", "ALL"} {
		dump = pack(dump, record(1, pack(id, []byte(text))), record(2, pack(id, id, 0, id)))
	}
	const ref, none, one, two = byte(2), uint16(0), uint16(1), uint16(2)
	class := func(id, super int, tables ...any) []byte {
		return pack(byte(0x20), id, 0, super, 0, 0, 0, 0, 0, 8, none, pack(tables...))
	}
	return pack(dump, record(0x0C, pack(
		byte(0x22), 10, 0, 2, 4, 11, 12,
		byte(0x21), 11, 0, 2, 8, 13, 11, byte(0x21), 12, 0, 1, 8, 14, 12,
		byte(0x23), 13, 0, 2, byte(11), 0, 0, 0, 0, byte(0x23), 14, 0, 1, byte(10), 0,
		class(1, 0, none, two, 5, ref, 6, ref), class(2, 1, none, none), class(3, 0, one, 7, ref, 10, none), class(4, 0, none, none),
		byte(5), 3,
	)))
}

func analyzeBytes(data []byte) (*Report, error) {
	dump, err := hprof.Read(bytes.NewReader(data), int64(len(data)), quiet)
	if err != nil {
		return nil, err
	}
	r := must.Get(Analyze(dump, func(string, float64) {}))
	r.Page().Bytes()
	return r, r.Write(output.New(io.Discard, output.Plain))
}

func TestOnlyAWaitingFinalizerHoldsItsReferent(t *testing.T) {
	r := must.Get(analyzeBytes(tinyDump()))
	sizes := map[string]uint64{}
	for _, c := range r.Classes {
		sizes[c.Class] = c.Shallow
	}
	if r.Incomplete != nil || r.UnreachableObjects != 1 || sizes["long[]"] != 32 || sizes["int[]"] != 0 || sizes["java.lang.Object[]"] != 24 {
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
	f.Add(tinyDump())
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = analyzeBytes(data) })
}
