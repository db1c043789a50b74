package leaks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/tools/dominators"
	"govm/tools/hprof"
	"govm/tools/output"
)

// Loaders of the same classes are listed from the first two numbers on, and count as leaked without growth from the
// next two. A server may well have a few that it knows of.
const (
	leastPinned      = 2
	leastCopies      = 5
	leastStalePinned = 3
	leastStaleCopies = 20
	// mostFamilies bounds the report.
	mostFamilies = 10
)

// family is a set of class loaders that define the same class.
type family struct {
	loaders        []uint32
	sample         *hprof.Class
	closed, pinned bool
	classes        int
	size           uint64
}

// leaked is the families of leaked loaders, with the way to tell which one an object belongs to.
type leaked struct {
	*analysis
	families []*family
	ofLoader map[uint32]uint32
	ofClass  []uint32
}

// numbers are all that generated classes differ in.
var numbers = pattern(`[0-9a-f]*[0-9][0-9a-f]*`)

// families groups the application's loaders by their class, and by the class of theirs that most loaders define.
func (a *analysis) families() (families []*family) {
	var defined []*hprof.Class
	stems, definers := map[*hprof.Class]string{}, map[string]map[uint32]bool{}
	isProxy := func(c *hprof.Class) bool { return strings.Contains(c.Name, "$Proxy") }
	hasCode := map[uint32]bool{} // unrelated loaders all have proxies, so those count only where there is nothing else
	for _, c := range a.Classes {
		hasCode[c.Loader] = hasCode[c.Loader] || !isProxy(c)
	}
	for _, c := range a.Classes {
		if c.Loader == 0 || a.BuiltIn(c) || !a.Reachable(c.Loader) || c.IsHidden() || c.IsArray() ||
			isProxy(c) && hasCode[c.Loader] ||
			strings.HasSuffix(a.Class(c.Loader).Name, ".reflect.DelegatingClassLoader") {
			continue
		}
		stem := a.Class(c.Loader).Name + " " + numbers().ReplaceAllString(c.Name, "#")
		if definers[stem] == nil {
			definers[stem] = map[uint32]bool{}
		}
		defined = append(defined, c)
		stems[c] = stem
		definers[stem][c.Loader] = true
	}
	slices.SortStableFunc(defined, func(x, y *hprof.Class) int {
		return cmp.Or(len(definers[stems[y]])-len(definers[stems[x]]), strings.Compare(stems[x], stems[y]))
	})
	placed := map[uint32]bool{}
	for _, c := range defined {
		if placed[c.Loader] {
			continue
		}
		if len(families) == 0 || stems[families[len(families)-1].sample] != stems[c] {
			families = append(families, &family{sample: c})
		}
		f := families[len(families)-1]
		f.loaders, placed[c.Loader] = append(f.loaders, c.Loader), true
	}
	return families
}

func (a *analysis) isClosed(loader uint32) bool {
	return a.Class(loader).Is("java.net.URLClassLoader") && a.Value(a.Follow(loader, "ucp"), "closed") != 0
}

// isPinned tells whether the way to a loader leads through one of its classes, rather than to the loader itself.
func (a *analysis) isPinned(loader uint32) bool {
	c := a.Mirrored[a.Previous[loader]]
	return c != nil && c.Loader == loader
}

func (a *analysis) leakedLoaders() *leaked {
	l := &leaked{analysis: a, ofLoader: map[uint32]uint32{}, ofClass: slices.Repeat([]uint32{noKey}, len(a.Classes))}
	those := func(f *family, is func(uint32) bool) []uint32 {
		return slices.DeleteFunc(slices.Clone(f.loaders), func(loader uint32) bool { return !is(loader) })
	}
	for _, f := range a.families() {
		if closed := those(f, a.isClosed); len(closed) > 0 {
			f.loaders, f.closed = closed, true
		} else if pinned := those(f, a.isPinned); len(pinned) >= leastPinned {
			f.loaders, f.pinned = pinned, true
		} else if len(f.loaders) < leastCopies {
			continue
		}
		l.families = append(l.families, f)
	}
	l.families = largest(l.families, mostFamilies, func(f *family) uint64 { return uint64(len(f.loaders)) })
	for key, f := range l.families {
		for _, loader := range f.loaders {
			l.ofLoader[loader] = uint32(key)
		}
	}
	for _, c := range a.Classes {
		if key, found := l.ofLoader[c.Loader]; found {
			l.ofClass[c.Index] = key
			l.families[key].classes++
		}
	}
	if len(l.families) > 0 {
		for key, share := range a.tally(dominators.Top, nil, len(l.families), l.familyOf) {
			l.families[key].size = share.Retained
		}
	}
	return l
}

// familyOf is the key of a leaked loader, of its classes and of their instances.
func (l *leaked) familyOf(node uint32) uint32 {
	if l.role(node) == loader {
		if key, found := l.ofLoader[node]; found {
			return key
		}
	} else if l.IsClass(node) && l.Mirrored[node] != nil {
		return l.ofClass[l.Mirrored[node].Index]
	}
	return l.ofClass[l.ClassIndex[node]]
}

// explain tells whether an accumulation is only leaked loaders, or no more than one's usual content.
func (l *leaked) explain(top uint32, skip func(uint32) bool, size uint64) bool {
	if len(l.families) == 0 {
		return false
	}
	for node := top; node != dominators.Top; node = l.Dominator[node] {
		if key := l.familyOf(node); key != noKey {
			return size*uint64(len(l.families[key].loaders)) <= 2*l.families[key].size
		}
	}
	var inside uint64
	for _, share := range l.tally(top, skip, len(l.families), l.familyOf) {
		inside += share.Retained
	}
	return 2*inside >= size
}

func (l *leaked) suspects() (suspects []Suspect) {
	for key, f := range l.families {
		path := l.Path(f.loaders[len(f.loaders)/2]) // neither the oldest nor the newest, which may be in use
		h := l.holder(path, func(node uint32) bool { return l.familyOf(node) == uint32(key) })
		h = l.placed(h, path)
		s := Suspect{
			Holder: h.name, Retained: f.size, Percent: l.percent(f.size), Class: l.Class(f.loaders[0]).Name,
			Instances: uint64(len(f.loaders)), Path: l.Steps(path), Contents: []Share{},
		}
		s.Kind = kindLoader
		s.Try = []string{"drop the last reference on this path from outside the loader when its code is unloaded"}
		s.Title = fmt.Sprintf("%s in %s leaked class loader%s %s (%.0f%% of the heap), held by %s",
			output.Bytes(f.size), output.Grouped(s.Instances), "s"[:min(s.Instances-1, 1)], s.Class, s.Percent,
			h.phrase)
		if f.closed {
			s.Note("Closed, but still reachable. One of the classes is %s.", f.sample.Name)
		} else {
			s.Note("Each defines its own %s.", f.sample.Name)
		}
		s.Note("Classes that cannot be unloaded: %s. Their metaspace is not in the dump.",
			output.Grouped(uint64(f.classes)))
		t := l.trendOf(&s, false)
		s.noteTrend(t)
		switch {
		case t.grows:
			s.Verdict = Grows
		case f.closed || f.pinned && len(f.loaders) >= leastStalePinned || len(f.loaders) >= leastStaleCopies:
			s.Verdict = Stale
		default:
			s.Verdict = Modest
			s.Title = strings.Replace(s.Title, " leaked", "", 1)
		}
		suspects = append(suspects, s)
	}
	return suspects
}
