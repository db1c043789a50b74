package class_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"govm/runtime/class"
	"govm/runtime/class/loadtest"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

func run(c *class.Class) *class.Method { return c.Method("run", "()V") }

func withDefault(c *classtest.Class) {
	c.Flags = cf.Public | cf.Interface | cf.Abstract
	c.Method(cf.Public, "run", "()V", cf.Return)
}

func TestFieldsAreAlignedAndDoNotOverlap(t *testing.T) {
	l := loadtest.New(t)
	descriptors := rapid.SliceOfN(rapid.SampledFrom([]string{"B", "S", "I", "J", "D", "LT;"}), 0, 9)
	rapid.Check(t, func(t *rapid.T) {
		taken := make(map[uintptr]bool)
		c := l.Object
		for range 3 {
			c = l.Define("T", c, func(source *classtest.Class) {
				for i, descriptor := range descriptors.Draw(t, "fields") {
					source.Field(0, fmt.Sprint("f", i), descriptor)
				}
			})
			for _, f := range c.Fields {
				size := class.SizeOf(f.Descriptor)
				if f.Offset == 0 || f.Offset%size != 0 || f.Offset+size > c.InstanceSize {
					t.Fatalf("%s is at %d of %d", f.Descriptor, f.Offset, c.InstanceSize)
				}
				for at := f.Offset; at < f.Offset+size; at++ {
					if taken[at] {
						t.Fatalf("two fields share byte %d", at)
					}
					taken[at] = true
				}
			}
		}
	})
}

func TestAnInterfacesFieldHidesTheSuperclasses(t *testing.T) {
	l := loadtest.New(t)
	withField := func(c *classtest.Class) { c.Field(cf.Public|cf.Static|cf.Final, "x", "I") }
	super := l.Define("Super", l.Object, withField)
	face := l.Define("Face", l.Object, func(c *classtest.Class) {
		withDefault(c)
		withField(c)
	})
	sub := l.Define("Sub", super, nil, face)
	if f := sub.FindField("x", "I"); f == nil || f.Class != face {
		t.Errorf("found %v", f)
	}
	if sub.FindField("x", "J") != nil {
		t.Error("found a field of another type")
	}
	if m := sub.FindMethod("run", "()V"); m != run(face) {
		t.Errorf("found %v", m)
	}
}

func TestSelection(t *testing.T) {
	l := loadtest.New(t)
	base := l.Define("p/Base", l.Object, loadtest.WithRun(0))
	near := l.Define("p/Near", base, loadtest.WithRun(cf.Public))
	far := l.Define("q/Far", base, loadtest.WithRun(cf.Public))
	farBelowNear := l.Define("q/Below", near, loadtest.WithRun(cf.Public))
	face := l.Define("Face", l.Object, withDefault)
	subface := l.Define("Subface", l.Object, withDefault, face)
	rival := l.Define("Rival", l.Object, withDefault)
	for name, test := range map[string]struct {
		receiver       *class.Class
		resolved, want *class.Method
	}{
		"the same package":      {near, run(base), run(near)},
		"another package":       {far, run(base), run(base)},
		"through a public one":  {farBelowNear, run(base), run(farBelowNear)},
		"the lowest default":    {l.Define("A", l.Object, nil, face, subface), run(face), run(subface)},
		"a class over defaults": {l.Define("B", near, nil, face), run(face), run(near)},
		"conflicting defaults":  {l.Define("C", l.Object, nil, face, rival), run(face), nil},
	} {
		if got := test.receiver.Target(test.resolved); got != test.want {
			t.Errorf("%s: selected %v, want %v", name, got, test.want)
		}
	}
}

func TestAPackagesClassIsClosedToOthers(t *testing.T) {
	l := loadtest.New(t)
	closed := l.Define("p/Closed", l.Object, func(c *classtest.Class) { c.Flags = cf.Super })
	near, far := l.Define("p/Near", l.Object, nil), l.Define("q/Far", l.Object, nil)
	if err := near.CheckAccess(closed); err != nil {
		t.Error(err)
	}
	if err := far.CheckAccess(near); err != nil {
		t.Error(err)
	}
	err := far.CheckAccess(closed)
	if err == nil || !strings.Contains(err.Error(), "failed to access class p.Closed from class q.Far") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTargetFollowsTheHierarchy(t *testing.T) {
	l := loadtest.New(t)
	base := l.Define("Base", l.Object, loadtest.WithRun(cf.Public))
	l.Define("Heir", base, nil).JoinHierarchy()
	if base.OnlyTarget(run(base)) != run(base) {
		t.Error("a subclass that only inherits counts as overriding")
	}
	overrider := l.Define("Overrider", base, loadtest.WithRun(cf.Public))
	overrider.JoinHierarchy()
	if base.OnlyTarget(run(base)) != nil {
		t.Error("an override is missed")
	}
	overrider.Record.Mirror = 0
	class.LeaveHierarchy([]*class.Class{overrider})
	if base.OnlyTarget(run(base)) != run(base) {
		t.Error("a dead class still counts")
	}
}
