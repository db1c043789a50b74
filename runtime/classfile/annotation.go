package classfile

// maxAnnotationDepth bounds the recursion over nested annotation values.
const maxAnnotationDepth = 256

// HasAnnotation reports whether the table's RuntimeVisibleAnnotations has one of the given type.
// Annotations are not format-checked, so the search just ends at the first malformed one.
func (f *File) HasAnnotation(table Attributes, descriptor string) bool {
	count, rest := cutU2(f.Attribute(table, "RuntimeVisibleAnnotations"))
	for ; count > 0; count-- {
		kind, _ := cutU2(rest)
		if f.Pool.Tag(kind) != TagUtf8 {
			break
		}
		if f.Pool.Utf8(kind) == descriptor {
			return true
		}
		rest = skipAnnotation(rest, 0)
	}
	return false
}

// skip drops n bytes. Like the functions below, it leaves nothing of input that is too short.
func skip(b []byte, n int) []byte { return b[min(n, len(b)):] }

func cutU2(b []byte) (uint16, []byte) {
	if len(b) < 2 {
		return 0, nil
	}
	return U2(b, 0), b[2:]
}

func skipAnnotation(b []byte, depth int) []byte {
	pairs, b := cutU2(skip(b, 2))
	for ; pairs > 0 && len(b) > 0; pairs-- {
		b = skipElementValue(skip(b, 2), depth)
	}
	return b
}

func skipElementValue(b []byte, depth int) []byte {
	if len(b) == 0 || depth > maxAnnotationDepth {
		return nil
	}
	switch b[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		return skip(b, 3)
	case 'e':
		return skip(b, 5)
	case '@':
		return skipAnnotation(b[1:], depth+1)
	case '[':
		count, rest := cutU2(b[1:])
		for ; count > 0 && len(rest) > 0; count-- {
			rest = skipElementValue(rest, depth+1)
		}
		return rest
	}
	return nil
}
