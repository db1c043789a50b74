package objects

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"govm/tools/hprof"
)

// How much of an object Describe shows.
const (
	longestText = 100
	mostParts   = 5
	mostDepth   = 2
)

// Unbox returns the primitive value in a box, such as an Integer or an AtomicLong. Any other field stays as it is.
func (h *Heap) Unbox(field hprof.Field) hprof.Field {
	node := h.Target(field)
	if node == 0 {
		return field
	}
	switch h.Class(node).Name {
	case "java.lang.Boolean", "java.lang.Character", "java.lang.Byte", "java.lang.Short", "java.lang.Integer",
		"java.lang.Long", "java.lang.Float", "java.lang.Double",
		"java.util.concurrent.atomic.AtomicInteger", "java.util.concurrent.atomic.AtomicLong":
		if value, found := h.Field(node, "value"); found {
			return value
		}
	case "java.util.concurrent.atomic.AtomicBoolean":
		return hprof.Field{Type: hprof.Boolean, Value: h.Value(node, "value")}
	}
	return field
}

// Number returns an instance's field, if that is an integer or a box of one.
func (h *Heap) Number(node uint32, name string) (int64, bool) {
	field, _ := h.Field(node, name)
	return h.Unbox(field).Integer()
}

// Reference is a field that refers to a node.
func (h *Heap) Reference(node uint32) hprof.Field {
	return hprof.Field{Type: hprof.Reference, Value: h.ID(node)}
}

// IsString tells whether Text has the content of a node.
func (h *Heap) IsString(node uint32) bool { return h.Class(node).Name == "java.lang.String" }

// Describe shows a value in a short line: strings, boxes and collections by content, other objects by their fields.
func (h *Heap) Describe(field hprof.Field) string { return h.describe(field, 0) }

// DescribeNode is Describe for an object.
func (h *Heap) DescribeNode(node uint32) string { return h.Describe(h.Reference(node)) }

func (h *Heap) describe(field hprof.Field, depth int) string {
	field = h.Unbox(field)
	node := h.Target(field)
	class := h.Class(node)
	switch {
	case field.Type != hprof.Reference:
		return field.Primitive()
	case field.Value == 0:
		return "null"
	case node == 0:
		return fmt.Sprintf("<%#x is not in the dump>", field.Value)
	case h.IsString(node):
		return strconv.Quote(h.Text(node, longestText))
	case h.IsClass(node):
		return h.Name(node)
	case class.Is("java.lang.Enum"):
		return h.Text(h.Follow(node, "name"), longestText)
	case class.Is("java.lang.Thread"):
		return h.ThreadName(node)
	case class.Is("java.lang.AbstractStringBuilder"):
		return simpleName(class) + " " + strconv.Quote(h.Text(node, longestText))
	case class.Name == "java.util.UUID":
		digits := fmt.Sprintf("%016x%016x", h.Value(node, "mostSigBits"), h.Value(node, "leastSigBits"))
		return strings.Join([]string{digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]}, "-")
	case class.IsArray():
		return h.describeArray(node, depth)
	}
	if c, ok := h.Collection(node); ok {
		return fmt.Sprintf("%s(%d)%s", simpleName(class), c.Size(), h.describeEntries(c, depth))
	}
	return simpleName(class) + h.describeFields(node, depth)
}

func simpleName(c *hprof.Class) string {
	name, _, _ := strings.Cut(hprof.SourceName(c.Name), "/")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// enclose joins the first parts. One more than is shown stands for the rest.
func enclose(opening string, parts []string, closing string) string {
	if len(parts) == 0 {
		return ""
	} else if len(parts) > mostParts {
		parts = append(parts[:mostParts], "…")
	}
	return opening + strings.Join(parts, ", ") + closing
}

func (h *Heap) describeArray(node uint32, depth int) string {
	array := h.Array(node)
	var parts []string
	for i := int64(0); depth == 0 && i < min(array.Length, mostParts+1); i++ {
		parts = append(parts, h.describe(array.At(i), depth+1))
	}
	name := strings.Replace(simpleName(h.Class(node)), "[]", fmt.Sprintf("[%d]", array.Length), 1)
	return name + enclose(" {", parts, "}")
}

func (h *Heap) describeEntries(c Collection, depth int) string {
	var parts []string
	for e := range c.Entries() {
		if depth >= mostDepth || len(parts) > mostParts {
			break
		}
		part := h.describe(h.Reference(e.Value), depth+1)
		if c.IsMap {
			part = h.describe(h.Reference(e.Key), depth+1) + "=" + part
		}
		parts = append(parts, part)
	}
	if c.IsMap {
		return enclose(" {", parts, "}")
	}
	return enclose(" [", parts, "]")
}

func (h *Heap) describeFields(node uint32, depth int) string {
	if depth >= mostDepth {
		return ""
	}
	var parts []string
	for _, field := range h.SortedFields(node) {
		if len(parts) <= mostParts {
			parts = append(parts, field.Name+"="+h.describe(field, depth+1))
		}
	}
	return enclose("{", parts, "}")
}

// SortedFields are in the order of their names, since that of a dump differs from VM to VM.
func (h *Heap) SortedFields(node uint32) []hprof.Field {
	byName := func(a, b hprof.Field) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedStableFunc(slices.Values(h.Fields(node)), byName)
}
