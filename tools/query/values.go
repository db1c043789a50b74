package query

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm/runtime"

	"govm/tools/hprof"
	"govm/tools/output"
)

// value is what an expression works with: nil, a bool, an int, a float64, a string, an object, a list or a map.
type value = any

// object is one that has no simpler form. A collection stays one until its content is needed.
type object struct{ node uint32 }

type function = func(arguments ...value) (value, error)

func (e *evaluator) functions() map[string]function {
	unary := func(f func(value) value) function {
		return func(arguments ...value) (value, error) {
			if len(arguments) != 1 {
				return nil, errors.New("one argument is needed")
			}
			return f(arguments[0]), nil
		}
	}
	ofObject := func(f func(node uint32) value) function {
		return func(arguments ...value) (value, error) {
			if len(arguments) == 0 {
				return f(e.this), nil
			} else if o, ok := arguments[0].(object); ok {
				return f(o.node), nil
			} else if arguments[0] == nil {
				return nil, nil
			}
			return nil, fmt.Errorf("%v is a plain value, and no object", arguments[0])
		}
	}
	functions := map[string]function{
		"$this":     func(...value) (value, error) { return e.ofNode(e.this), nil },
		"$field":    unary(e.fieldOfThis),
		"$member":   func(arguments ...value) (value, error) { return e.member(arguments[0], arguments[1]) },
		"$element":  func(arguments ...value) (value, error) { return e.element(arguments[0], arguments[1]) },
		"$truth":    func(arguments ...value) (value, error) { return e.truth(arguments[0]) },
		"$content":  unary(e.content),
		"$length":   unary(e.length),
		"retained":  ofObject(func(node uint32) value { return int(e.heap.Retained[node]) }),
		"shallow":   ofObject(func(node uint32) value { return int(e.heap.Shallow(node)) }),
		"className": ofObject(func(node uint32) value { return e.heap.Name(node) }),
		"address":   ofObject(func(node uint32) value { return e.heap.Address(node) }),
	}
	for operator, f := range nullableOperators() {
		functions["$"+operator] = f
	}
	return functions
}

// nullableOperators replace the language's own, which fail on nil: in a heap, some instance nearly always has one.
func nullableOperators() map[string]function {
	return map[string]function{
		"<": nullable(runtime.Less, false), "<=": nullable(runtime.LessOrEqual, false),
		">": nullable(runtime.More, false), ">=": nullable(runtime.MoreOrEqual, false),
		"+": nullable(runtime.Add, nil), "-": nullable(runtime.Subtract, nil),
		"*": nullable(runtime.Multiply, nil), "/": nullable(runtime.Divide, nil), "%": nullable(runtime.Modulo, nil),
		"**": nullable(runtime.Exponent, nil), "^": nullable(runtime.Exponent, nil),
	}
}

func nullable[Result any](operate func(a, b value) Result, ofNil value) function {
	return func(operands ...value) (value, error) {
		if operands[0] == nil || operands[1] == nil {
			return ofNil, nil
		}
		return operate(operands[0], operands[1]), nil
	}
}

// truth takes null for false.
func (e *evaluator) truth(v value) (bool, error) {
	holds, isBool := v.(bool)
	if !isBool && v != nil {
		return false, fmt.Errorf("%v is not true or false", e.cell(v))
	}
	return holds, nil
}

func (e *evaluator) ofNode(node uint32) value { return e.of(e.heap.Reference(node)) }

func (e *evaluator) of(field hprof.Field) value {
	h := e.heap
	field = h.Unbox(field)
	if n, ok := field.Integer(); ok {
		return int(n)
	} else if x, ok := field.Real(); ok {
		return x
	}
	switch node := h.Target(field); {
	case field.Type == hprof.Boolean:
		return field.Value != 0
	case field.Type == hprof.Char:
		return string(rune(field.Value))
	case node == 0:
		return nil
	case h.IsString(node):
		return h.Text(node, math.MaxInt32)
	case h.Class(node).Is("java.lang.Enum"):
		return h.Text(h.Follow(node, "name"), math.MaxInt32)
	default:
		return object{node}
	}
}

func (e *evaluator) fieldOfThis(name value) value {
	field, _ := e.heap.OwnField(e.this, fmt.Sprint(name))
	return e.of(field)
}

// member is a field, or else what element finds.
func (e *evaluator) member(owner, name value) (value, error) {
	if o, ok := owner.(object); ok {
		if field, found := e.heap.OwnField(o.node, fmt.Sprint(name)); found {
			return e.of(field), nil
		}
	}
	return e.element(owner, name)
}

// element is that of a list, a map's value or a field of any other object, or nil if there is none.
func (e *evaluator) element(owner, key value) (value, error) {
	name, isName := key.(string)
	if o, ok := owner.(object); ok && isName {
		if c, ok := e.heap.Collection(o.node); !ok || !c.IsMap {
			return e.field(o.node, name)
		}
	}
	switch content := e.content(owner).(type) {
	case map[string]value:
		return content[fmt.Sprint(e.cell(key))], nil
	case []value:
		if i, ok := key.(int); ok && -len(content) <= i && i < len(content) {
			return content[(i+len(content))%len(content)], nil
		}
	}
	return nil, nil
}

// field is nil if only other classes have it. A name that none has is a slip, which would match nothing.
func (e *evaluator) field(node uint32, name string) (value, error) {
	field, found := e.heap.OwnField(node, name)
	if !found && !e.isMember(name) {
		return nil, fmt.Errorf("%s has no field %s, nor has any other class", e.heap.Name(node), name)
	}
	return e.of(field), nil
}

func (e *evaluator) isMember(name string) bool {
	if e.members == nil {
		e.members = map[string]bool{}
		for _, c := range e.heap.Classes {
			for _, field := range c.FieldNames() {
				e.members[field] = true
			}
			for _, static := range c.Statics {
				e.members[static.Name] = true
			}
		}
	}
	return e.members[name]
}

// content makes a list of an array or a collection, and a map with texts as keys of a map.
func (e *evaluator) content(v value) value {
	o, _ := v.(object)
	list, entries := []value{}, map[string]value{}
	if e.heap.Class(o.node).IsArray() {
		for _, element := range e.heap.Array(o.node).All() {
			list = append(list, e.of(element))
		}
		return list
	}
	c, ok := e.heap.Collection(o.node)
	if !ok {
		return v
	}
	for entry := range c.Entries() {
		if c.IsMap {
			entries[fmt.Sprint(e.cell(e.ofNode(entry.Key)))] = e.ofNode(entry.Value)
		} else {
			list = append(list, e.ofNode(entry.Value))
		}
	}
	if c.IsMap {
		return entries
	}
	return list
}

func (e *evaluator) length(v value) value {
	o, _ := v.(object)
	if c, ok := e.heap.Collection(o.node); ok {
		return int(c.Size())
	} else if v == nil || e.heap.Class(o.node).IsArray() {
		return int(e.heap.Array(o.node).Length)
	}
	return builtin.Len(v)
}

// cell is a value as every format can show it.
func (e *evaluator) cell(v value) output.Cell {
	switch v := v.(type) {
	case nil, bool, int, string:
		return v
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return v
		}
	case object:
		return e.heap.DescribeNode(v.node)
	case []value:
		parts := make([]string, len(v))
		for i, element := range v {
			parts[i] = output.Shown(e.cell(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]value:
		cells := map[string]output.Cell{}
		for key, element := range v {
			cells[key] = e.cell(element)
		}
		return strings.TrimPrefix(fmt.Sprint(cells), "map")
	}
	return fmt.Sprint(v)
}
