package lang

import (
	"fmt"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

const arrayStore = "java/lang/ArrayStoreException"

func arrayCopy(t *env.Thread, a env.Args) env.Value {
	from, to := t.NonNull(a.Ref(0)), t.NonNull(a.Ref(2))
	fromIndex, toIndex := int(a.Int(1)), int(a.Int(3))
	count := int(a.Int(4))
	shape, sameClass := from.Shape(), from.Class() == to.Class()
	isArray := shape.Kind == heap.PrimitiveArray || shape.Kind == heap.RefArray
	if !isArray || !sameClass && (shape.Kind != heap.RefArray || to.Shape().Kind != heap.RefArray) {
		t.Throw(arrayStore, "arraycopy: "+typeFault(class.Of(from), class.Of(to)))
	}
	if fromIndex|toIndex|count < 0 || fromIndex+count > from.Length() || toIndex+count > to.Length() {
		fault := boundsFault(from, fromIndex, to, toIndex, count)
		t.Throw("java/lang/ArrayIndexOutOfBoundsException", "arraycopy: "+fault)
	}
	if sameClass || class.Of(from).Is(class.Of(to)) {
		t.CopyElements(a.Handle(2), toIndex, a.Handle(0), fromIndex, count)
		return env.Void
	}
	const checkedPiece = 1 << 16
	for start, end := range t.Pieces(count, checkedPiece) {
		copyChecked(t, a.Ref(0), fromIndex+start, a.Ref(2), toIndex+start, end-start)
	}
	return env.Void
}

// copyChecked copies references one at a time, and throws at the first that the target cannot hold.
func copyChecked(t *env.Thread, from heap.Ref, fromIndex int, to heap.Ref, toIndex, count int) {
	source, target := class.Of(from).Element, class.Of(to).Element
	for i := range count {
		element := t.Element(from, fromIndex+i)
		switch {
		case element == 0 || class.Of(element).Is(target):
			t.Store(to, heap.ElementOffset(toIndex+i), element)
		case target.Is(source):
			t.Throwf(arrayStore, "arraycopy: element type mismatch: can not cast one of the elements of %s[] "+
				"to the type of the destination array, %s", source, target)
		default:
			t.Throwf(arrayStore, "arraycopy: type mismatch: can not copy %s[] into %s[]", source, target)
		}
	}
}

func elementName(array *class.Class) string {
	if array.Element.Primitive == 0 {
		return "object array"
	}
	return array.Element.Name
}

func typeFault(from, to *class.Class) string {
	switch {
	case from.Element == nil:
		return fmt.Sprintf("source type %s is not an array", from)
	case to.Element == nil:
		return fmt.Sprintf("destination type %s is not an array", to)
	}
	return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", elementName(from), elementName(to))
}

func boundsFault(from heap.Ref, fromIndex int, to heap.Ref, toIndex, count int) string {
	outside := func(which string, index int, array heap.Ref) string {
		element := elementName(class.Of(array))
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", which, index, element, array.Length())
	}
	switch {
	case fromIndex < 0:
		return outside("source", fromIndex, from)
	case toIndex < 0:
		return outside("destination", toIndex, to)
	case count < 0:
		return fmt.Sprintf("length %d is negative", count)
	case fromIndex+count > from.Length():
		return outside("last source", fromIndex+count, from)
	}
	return outside("last destination", toIndex+count, to)
}
