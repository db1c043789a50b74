package class

import (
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

// Constrain makes two loaders agree on the classes in a descriptor, from now on. It returns the name of one on
// which they disagree already, or "".
func Constrain(descriptor string, a, b *Loader) string {
	if a == b {
		return ""
	}
	names.Lock()
	defer names.Unlock()
	for name := range foreignClasses(descriptor) {
		if !constrain(name, a, b) {
			return name
		}
	}
	return ""
}

func constrain(name string, a, b *Loader) bool {
	if c := a.given(name); c != nil && b.given(name) != nil {
		return c == b.given(name)
	}
	var rules [2]*constraint
	for i, l := range [...]*Loader{a, b} {
		if rules[i] = constraintOn(name, l); rules[i] == nil {
			rules[i] = &constraint{[]*Loader{l}, l.given(name)}
		}
	}
	kept, merged := rules[0], rules[1]
	if kept.class != nil && merged.class != nil || kept == merged {
		return kept.class == merged.class
	}
	if kept.loaders = append(kept.loaders, merged.loaders...); kept.class == nil {
		kept.class = merged.class
	}
	if names.constraints == nil {
		names.constraints = make(map[string][]*constraint)
	}
	others := slices.DeleteFunc(names.constraints[name], func(rule *constraint) bool { return rule == kept || rule == merged })
	names.constraints[name] = append(others, kept)
	return true
}

// ConstrainOverrides makes the loaders of each method that c overrides or implements agree on its descriptor's
// classes with the loader of the method that takes its place (JVMS 5.4.2).
func (c *Class) ConstrainOverrides() error {
	if c.IsInterface() || c.Loader.IsBoot() {
		return nil
	}
	supers := slices.Clip(c.allInterfaces)
	for s := c.Super; s != nil; s = s.Super {
		supers = append(supers, s)
	}
	for _, s := range supers {
		if s.Loader == c.Loader && (!s.IsInterface() || c.Super.Super == nil) {
			continue
		}
		for i := range s.Methods {
			inherited := &s.Methods[i]
			if !isOverridable(inherited) || inherited.Name[0] == '<' || !NamesForeignClass(inherited.Descriptor) {
				continue
			}
			m := c.Method(inherited.Name, inherited.Descriptor)
			if s.IsInterface() {
				m = c.FindMethod(inherited.Name, inherited.Descriptor)
			}
			if !isOverridable(m) || !m.overrides(inherited) {
				continue
			}
			if name := Constrain(m.Descriptor, m.Class.Loader, s.Loader); name != "" {
				return errorf("LinkageError", "loader constraint violation for class %s: when selecting overriding method '%s' "+
					"the class loader %s of the selected method's type %s and the class loader %s for its super type %s "+
					"have different Class objects for the type %s used in the signature (%s)",
					c, m, m.Class.Loader, m.Class, s.Loader, s, Dotted(name), Whereabouts(m.Class, s))
			}
		}
	}
	return nil
}

// foreignClasses yields the classes in a descriptor on which two loaders could disagree: only the JDK's own
// loaders can define those under java/.
func foreignClasses(descriptor string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(descriptor, "L")
			if !found {
				return
			}
			var name string
			if name, descriptor, _ = strings.Cut(rest, ";"); !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

// NamesForeignClass reports whether a descriptor can be the subject of a loader constraint.
func NamesForeignClass(descriptor string) bool {
	for range foreignClasses(descriptor) {
		return true
	}
	return false
}
