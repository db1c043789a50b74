package class

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// constraint is a set of loaders that must give the same class for a name.
type constraint struct {
	loaders []*Loader
	class   *Class
}

func constraintOn(name string, l *Loader) *constraint {
	for _, rule := range names.constraints[name] {
		if slices.Contains(rule.loaders, l) {
			return rule
		}
	}
	return nil
}

// constrainTypes makes two loaders agree on the classes in a descriptor, from now on. It returns the name of a class
// or an array class on which they disagree already, or "".
func constrainTypes(descriptor string, a, b *Loader) string {
	if a == b {
		return ""
	}
	names.Lock()
	defer names.Unlock()
	for name, dimensions := range foreignClasses(descriptor) {
		switch {
		case constrain(name, a, b):
		case dimensions > 0:
			return strings.Repeat("[", dimensions) + "L" + name + ";"
		default:
			return name
		}
	}
	return ""
}

// constrain joins the constraints of two loaders on a name, and reports whether they allow that.
func constrain(name string, a, b *Loader) bool {
	if c := a.given(name); c != nil && b.given(name) != nil {
		return c == b.given(name)
	}
	kept, merged := constraintOrOwn(name, a), constraintOrOwn(name, b)
	if kept == merged {
		return true
	}
	if kept.class != nil && merged.class != nil && kept.class != merged.class {
		return false
	}
	kept.loaders = append(kept.loaders, merged.loaders...)
	kept.class = cmp.Or(kept.class, merged.class)
	if names.constraints == nil {
		names.constraints = make(map[string][]*constraint)
	}
	isJoined := func(rule *constraint) bool { return rule == kept || rule == merged }
	names.constraints[name] = append(slices.DeleteFunc(names.constraints[name], isJoined), kept)
	return true
}

// constraintOrOwn returns the constraint on l for a name, or else a new one on l alone.
func constraintOrOwn(name string, l *Loader) *constraint {
	if rule := constraintOn(name, l); rule != nil {
		return rule
	}
	return &constraint{[]*Loader{l}, l.given(name)}
}

// violation returns the error for l giving c where the constraint demands another class.
func (rule *constraint) violation(l *Loader, c *Class) error {
	return errorf(linkage, "loader constraint violation: loader %s wants to load %s %s. "+
		"A different %s with the same name was previously loaded by %s. (%s)",
		l, c.Kind(), c, rule.class.Kind(), rule.class.Loader, rule.class.lineage())
}

// foreignClasses yields the classes in a descriptor on which two loaders could disagree, each with its number of array
// dimensions. Only the JDK's own loaders can define those under java/.
func foreignClasses(descriptor string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for {
			before, rest, found := strings.Cut(descriptor, "L")
			if !found {
				return
			}
			var name string
			name, descriptor, _ = strings.Cut(rest, ";")
			if !strings.HasPrefix(name, "java/") && !yield(name, len(before)-len(strings.TrimRight(before, "["))) {
				return
			}
		}
	}
}

// namesForeignClass reports whether a descriptor can be the subject of a loader constraint.
func namesForeignClass(descriptor string) bool {
	for range foreignClasses(descriptor) {
		return true
	}
	return false
}
