package deps_test

import (
	"slices"
	"testing"

	"govm/runtime/class/loadtest"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/meta"
)

func TestASetListsEachDependencyOnceByName(t *testing.T) {
	l := loadtest.New(t)
	c := l.Define("p/T", l.Object, func(c *classtest.Class) {
		c.Field(cf.Static|cf.Final, "x", "I")
		c.Method(cf.Public, "run", "()V", cf.Return)
	})
	m := &c.Methods[0]
	var set deps.Set
	for _, d := range []deps.Dependency{
		deps.Loaded(c), deps.OnlyTarget(c, m, m), deps.Initialized(c), deps.Constant(&c.Fields[0]), deps.Body(m, 0),
	} {
		first, second := set.Add(d), set.Add(d)
		if !first || second || !d.NamesClass(c) || d.NamesClass(l.Object) {
			t.Errorf("%v: new at first: %t, and then: %t", d, first, second)
		}
	}
	const want = `loaded p/T
only-target p/T.run()V on p/T is p/T.run()V
initialized p/T
constant p/T.x:I
body p/T.run()V version 0
`
	if got := set.String(); got != want {
		t.Errorf("got\n%s", got)
	}
	if set.Holds() {
		t.Error("the set holds before the class is initialised")
	}
	c.Record.Initializer.Store(meta.Initialized)
	if !set.Holds() {
		t.Error("the set does not hold")
	}
}

func TestEachChangeBreaksItsDependency(t *testing.T) {
	l := loadtest.New(t)
	c := l.Define("T", l.Object, loadtest.WithRun(cf.Public))
	m := &c.Methods[0]
	overrider := l.Define("Overrider", c, loadtest.WithRun(cf.Public))
	leaf := deps.OnlyTarget(c, m, m)
	if !leaf.IsBrokenBy(overrider) || leaf.IsBrokenBy(l.Define("Heir", c, nil)) {
		t.Error("an override, and only that, must break a leaf method")
	}
	for _, test := range []struct {
		deps.Dependency
		change func()
	}{
		{leaf, overrider.JoinHierarchy},
		{deps.Body(m, 0), func() { m.SetBody(loadtest.Translate(m, c.File)) }},
		{deps.Loaded(c), func() { c.Record.Mirror = 0 }},
	} {
		before := test.Holds()
		test.change()
		if !before || test.Holds() {
			t.Errorf("%v: holds before: %t, and after: %t", test.Dependency, before, test.Holds())
		}
	}
}

func TestShortcutsAreFoundAndUnlinkedInOldBodiesToo(t *testing.T) {
	l := loadtest.New(t)
	c := l.Define("T", l.Object, func(c *classtest.Class) {
		c.Method(cf.Final, "empty", "()V", cf.Return)
		c.Method(0, "caller", "()V", cf.Aload0, cf.Invokevirtual, c.Ref("T", "empty", "()V"), cf.Return)
	})
	empty, caller := &c.Methods[0], &c.Methods[1]
	call := code.InstrAt(loadtest.Prepare(caller).Start)
	call.Rewrite(code.CallEmpty, 1, uint32(empty.Meta), 0)
	caller.SetBody(loadtest.Translate(caller, c.File))

	found := slices.Collect(deps.Shortcuts)
	if len(found) != 1 || found[0].Caller != caller || found[0].BCI != 1 || !found[0].Dependency().IsOnBodyOf(empty) {
		t.Fatalf("found %v", found)
	}
	deps.UnlinkShortcuts(empty)
	if call.Op != code.CallDirect || call.X != uint32(empty.Meta) {
		t.Errorf("the call is %+v", call)
	}
}
