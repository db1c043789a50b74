package saved

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// A damaged record never gets here, which cachedir's FuzzTable checks. What is left to go wrong is that a reader
// gets other values than the writer had.

func FuzzFunctionsAreReadAsWritten(f *testing.F) { f.Fuzz(rapid.MakeFuzz(checkRoundTrip)) }

func TestFunctionsAreReadAsWritten(t *testing.T) { rapid.Check(t, checkRoundTrip) }

func draw[T any](t *rapid.T) T { return rapid.Make[T]().Draw(t, "value") }

func checkRoundTrip(t *rapid.T) {
	owner := new(class.Class)
	method := &class.Method{Class: owner}
	method.Body.Store(&code.Body{Start: heap.Meta(draw[uint16](t))})
	want := drawFunction(t, method)
	w := &writer{Evidence: new(Evidence)}
	w.putFunction(want)

	r := &reader{input: input{bytes: w.bytes}, Function: new(Function)}
	r.classes, r.methods = []*class.Class{nil, owner}, w.methods
	if err := r.readFunction(nil); err != nil {
		t.Fatal(err)
	}
	r.Sites = r.LateSites.Read()
	options := cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.EquateComparable(owner, method),
		cmpopts.IgnoreFields(Function{}, "Dependencies", "LateSites"),
	}
	if diff := cmp.Diff(want, r.Function, options); diff != "" {
		t.Fatalf("(-written +read):\n%s", diff)
	}
}

func drawFunction(t *rapid.T, m *class.Method) *Function {
	f := &Function{Entry: draw[[]code.Slot](t), Hidden: draw[uint8](t)}
	f.Bytes, f.StubUses = draw[[]byte](t), draw[[]int32](t)
	f.Constants, f.Marks = draw[[]uint64](t), draw[[]abi.Mark](t)
	f.FrameSize, f.RootsOffset = draw[int](t), draw[int](t)
	f.Sources = []abi.Source{{Method: m, Start: m.Body.Load().Start, Call: draw[abi.Origin](t)}}
	var site abi.Site
	for range rapid.IntRange(0, 8).Draw(t, "sites") {
		changeSite(t, &site, f.Sources[0])
		f.Sites = append(f.Sites, site)
	}
	return f
}

// changeSite keeps some parts, since a record leaves out what a site shares with the one before it.
func changeSite(t *rapid.T, site *abi.Site, source abi.Source) {
	site.Offset, site.Catches = draw[int32](t), draw[bool](t)
	site.Op, site.Type = draw[abi.Op](t), draw[code.Kind](t)
	site.Reason, site.Details = draw[abi.Reason](t), nil
	if draw[bool](t) {
		site.Scope = &abi.Scope{
			Caller: site.Scope, Method: source.Method, PC: source.Start + heap.Meta(draw[uint16](t)),
			Slots: draw[[]code.Slot](t), Elided: draw[[]bool](t),
		}
	}
	if draw[bool](t) {
		site.Values = draw[[]abi.Location](t)
	}
	if draw[bool](t) {
		site.Refs = draw[[]abi.Location](t)
	}
	if draw[bool](t) {
		site.Details = drawDetails(t, source.Method.Class)
	}
}

func drawDetails(t *rapid.T, c *class.Class) *abi.Details {
	d := &abi.Details{
		Args: draw[[]abi.Location](t), Address: draw[abi.Address](t), Fault: draw[abi.Fault](t),
		Initializes: draw[bool](t), Subject: c,
	}
	for range rapid.IntRange(0, 2).Draw(t, "objects") {
		d.Objects = append(d.Objects, abi.Object{
			Class: c, Length: draw[int](t), Fields: draw[[]abi.Field](t), IsBox: draw[bool](t),
			Cache: draw[abi.Location](t), FirstCached: draw[int64](t),
		})
	}
	return d
}
