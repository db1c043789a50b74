package classfile

import (
	"iter"
	"strings"
)

// typeLength measures the field descriptor at the start of s, which must be well formed.
func typeLength(s string) int {
	n := 0
	for s[n] == '[' {
		n++
	}
	if s[n] == 'L' {
		n += strings.IndexByte(s[n:], ';')
	}
	return n + 1
}

// Params yields the descriptor of each parameter in a well-formed method descriptor.
func Params(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := descriptor[1:]; rest[0] != ')'; {
			n := typeLength(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// measure walks the parameters, because a class name may itself contain a parenthesis.
func measure(descriptor string) (paramSlots int, result string) {
	rest := descriptor[1:]
	for rest[0] != ')' {
		paramSlots += Slots(rest)
		rest = rest[typeLength(rest):]
	}
	return paramSlots, rest[1:]
}

// Result returns the descriptor of a method's result, "V" for void.
func Result(descriptor string) string {
	_, result := measure(descriptor)
	return result
}

// Slots is the number of JVM slots that a value of the given type takes: 2 for long and double, 0 for void.
func Slots(descriptor string) int {
	switch descriptor[0] {
	case 'J', 'D':
		return 2
	case 'V':
		return 0
	}
	return 1
}

var primitiveNames = [...]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int",
	'J': "long", 'S': "short", 'V': "void", 'Z': "boolean",
}

// JavaType spells a field descriptor or "V" as source code would, such as "java.lang.String[]".
func JavaType(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name := primitiveNames[element[0]]
	if element[0] == 'L' {
		name = strings.ReplaceAll(element[1:len(element)-1], "/", ".")
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

// JavaMethod spells a method as source code would, such as "void run(int, long)".
func JavaMethod(name, descriptor string) string {
	return JavaType(Result(descriptor)) + " " + name + "(" + JavaParams(descriptor) + ")"
}

// JavaParams spells a method's parameter types as source code would, such as "int, java.lang.String[]".
func JavaParams(descriptor string) string {
	var names []string
	for param := range Params(descriptor) {
		names = append(names, JavaType(param))
	}
	return strings.Join(names, ", ")
}
