package classfile

import "math/bits"

const visibility = Public | Private | Protected

func (f Flags) hasAll(flags Flags) bool { return f&flags == flags }
func (f Flags) count(flags Flags) int   { return bits.OnesCount16(uint16(f & flags)) }

// since returns flags if the file is of the given version or newer, else none.
func (p *parser) since(major uint16, flags Flags) Flags {
	if p.Major < major {
		return 0
	}
	return flags
}

func (p *parser) checkClassFlags(f Flags) {
	if f.Has(Module) {
		throw(NoClassDefFoundError, "%s is not a class because access_flag ACC_MODULE is set", p.Name)
	}
	illegal := f.Has(p.since(Java5, Annotation))
	if f.Has(Interface) {
		illegal = !f.Has(Abstract) || f.Has(p.since(Java5, Super|Enum))
	}
	if illegal || f.hasAll(Abstract|Final) {
		throw(ClassFormatError, "Illegal class modifiers in class %s: 0x%X", p.Name, f)
	}
}

func (p *parser) checkFieldFlags(f Flags) {
	illegal := f.count(visibility) > 1 || f.hasAll(Final|Volatile)
	if p.Flags.Has(Interface) {
		illegal = illegal || !f.hasAll(Public|Static|Final) || f.Has(Transient|p.since(Java5, Enum))
	}
	if illegal {
		throw(ClassFormatError, "Illegal field modifiers in class %s: 0x%X", p.Name, f)
	}
}

func (p *parser) checkMethodFlags(m *Member) {
	switch {
	case m.Name == ClassInitializer:
		if !m.Flags.Has(Static) {
			p.fail("Method <clinit> is not static")
		}
	case !p.legalMethodFlags(m):
		throw(ClassFormatError, "Method %s in class %s has illegal modifiers: 0x%X", m.Name, p.Name, m.Flags)
	case m.Name == Constructor && p.Flags.Has(Interface):
		p.fail("Interface cannot have a method named <init>")
	}
}

func (p *parser) legalMethodFlags(m *Member) bool {
	f := m.Flags
	// Strict lost its meaning in Java 17.
	needsBody := Static | Final | Native | p.since(Java5, Private|Synchronized|Strict)&^p.since(Java17, Strict)
	switch isInterface := p.Flags.Has(Interface); {
	case f.Has(Abstract) && f.Has(needsBody):
		return false
	case isInterface && p.Major >= Java8:
		return f.count(Public|Private) == 1 && !f.Has(Protected|Final|Native|Synchronized)
	case isInterface:
		return f.hasAll(Public|Abstract) && !f.Has(p.since(Java5, Protected))
	case m.Name == Constructor && f.Has(Static|Final|Synchronized|Native|Abstract|p.since(Java5, Bridge)):
		return false
	}
	return f.count(visibility) <= 1 && !f.hasAll(Abstract|Private)
}
