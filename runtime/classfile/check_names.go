package classfile

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// MaxDimensions is the most dimensions that an array type can have.
const MaxDimensions = 255

// The characters with a special meaning in names, as bits.
const (
	reservedChar = 1 << iota // in no name
	slashChar                // only between the parts of a class name
	angleChar                // in no method name
)

var nameChars = [256]uint8{
	'.': reservedChar, ';': reservedChar, '[': reservedChar, '/': slashChar, '<': angleChar, '>': angleChar,
}

// legalName checks a name that may have none of the forbidden kinds of character.
func (p *parser) legalName(name string, forbidden uint8) bool {
	var found uint8
	for i := range len(name) {
		found |= nameChars[name[i]]
	}
	switch {
	case name == "" || found&forbidden != 0:
		return false
	case found&slashChar != 0 && strings.Contains(name, "//"):
		return false
	case p.Major < Java5:
		return isIdentifier(name)
	}
	return name[0] != '/' && name[len(name)-1] != '/'
}

// isIdentifier applies the rule from before Java 5: a name is a Java identifier, but for its slashes.
func isIdentifier(name string) bool {
	for i, r := range utf16.Decode(DecodeUTF16(name)) {
		starts := r == '/' || unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc)
		ignorable := r == 0 || r > unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Cf)
		if !starts && (i == 0 || !ignorable && !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc)) {
			return false
		}
	}
	return true
}

func (p *parser) checkClassName(name string) {
	isArray := strings.HasPrefix(name, "[")
	if isArray && p.checkedTypeLength(name) != len(name) || !isArray && !p.legalName(name, reservedChar) {
		p.fail(`Illegal class name "%s"`, name)
	}
}

func (p *parser) checkFieldName(name string) {
	if !p.legalName(name, reservedChar|slashChar) {
		throw(ClassFormatError, `Illegal field name "%s" in class %s`, name, p.Name)
	}
}

func (p *parser) checkMethodName(name string) {
	if name != Constructor && name != ClassInitializer && !p.legalName(name, reservedChar|slashChar|angleChar) {
		throw(ClassFormatError, `Illegal method name "%s" in class %s`, name, p.Name)
	}
}

// checkedTypeLength measures the field descriptor at the start of s; -1 if there is none.
func (p *parser) checkedTypeLength(s string) int {
	for n := range len(s) {
		switch s[n] {
		case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z':
			return n + 1
		case '[':
			if n == MaxDimensions {
				p.fail("Array type descriptor has more than 255 dimensions")
			}
		case 'L':
			name, _, closed := strings.Cut(s[n+1:], ";")
			if closed && p.legalName(name, reservedChar) {
				return n + len(name) + 2
			}
			if closed && p.Major >= Java5 {
				p.fail("Class name is empty or contains illegal character in descriptor")
			}
			return -1
		default:
			return -1
		}
	}
	return -1
}

func (p *parser) illegalDescriptor(kind, name, descriptor string) {
	throw(ClassFormatError, `%s "%s" in class %s has illegal signature "%s"`, kind, name, p.Name, descriptor)
}

func (p *parser) checkFieldDescriptor(name, descriptor string) {
	if p.checkedTypeLength(descriptor) != len(descriptor) {
		p.illegalDescriptor("Field", name, descriptor)
	}
}

// checkMethodDescriptor returns the slots that the parameters take.
func (p *parser) checkMethodDescriptor(name, descriptor string) (slots int) {
	rest, legal := strings.CutPrefix(descriptor, "(")
	if name == ClassInitializer && p.Major >= Java7 {
		legal = descriptor == "()V"
	}
	for legal && !strings.HasPrefix(rest, ")") {
		n := p.checkedTypeLength(rest)
		legal = n > 0
		if legal {
			slots += Slots(rest)
			rest = rest[n:]
		}
	}
	if legal && rest != ")V" {
		legal = !strings.HasPrefix(name, "<") && p.checkedTypeLength(rest[1:]) == len(rest)-1
	}
	if !legal {
		p.illegalDescriptor("Method", name, descriptor)
	}
	return slots
}
