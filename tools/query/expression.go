package query

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"govm/tools/objects"
)

// evaluator runs expressions for one object after another. An expression's names and members become calls that
// read the dump, so that only what it uses is read.
type evaluator struct {
	heap *objects.Heap
	// fields are the names that the queried classes have.
	fields  []string
	this    uint32
	machine vm.VM
}

type expression struct {
	text    string
	program *vm.Program
}

func newEvaluator(heap *objects.Heap, classes []bool) *evaluator {
	e := &evaluator{heap: heap}
	for i, c := range heap.Classes {
		if classes[i] {
			e.fields = append(e.fields, c.FieldNames()...)
		}
	}
	slices.Sort(e.fields)
	e.fields = slices.Compact(e.fields)
	return e
}

func (e *evaluator) compile(text string) (expression, error) {
	tree, err := parser.Parse(text)
	if err != nil {
		return expression{}, err
	}
	r := &rewriter{kept: map[string]bool{}, callees: map[int]bool{}}
	ast.Walk(&tree.Node, declarations{r})
	options := []expr.Option{expr.Patch(r)}
	for name, function := range e.functions() {
		options = append(options, expr.Function(name, function))
	}
	program, err := expr.Compile(text, options...)
	for _, name := range r.used {
		if !slices.Contains(e.fields, name) {
			return expression{}, fmt.Errorf("the class has no field %s: it has %v", name, e.fields)
		}
	}
	return expression{text, program}, err
}

func (e *evaluator) run(x expression, node uint32) (value, error) {
	e.this = node
	result, err := e.machine.Run(x.program, nil)
	if err != nil {
		return nil, fmt.Errorf("for the %s at %s: %w", e.heap.Name(node), e.heap.Address(node), err)
	}
	return result, nil
}

// rewriter turns names and members into calls.
type rewriter struct {
	// kept are the expression's own variables, and callees the places of the names of functions.
	kept    map[string]bool
	callees map[int]bool
	used    []string
}

// declarations notes the names that are no fields.
type declarations struct{ *rewriter }

func (d declarations) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.VariableDeclaratorNode:
		d.kept[n.Name] = true
	case *ast.CallNode:
		d.callees[n.Callee.Location().From] = true
	}
}

func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}

func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		switch {
		case r.kept[n.Value] || r.callees[n.Location().From]:
		case n.Value == "this":
			ast.Patch(node, call("$this"))
		case n.Value == "null":
			ast.Patch(node, &ast.NilNode{})
		default:
			r.used = append(r.used, n.Value)
			ast.Patch(node, call("$field", &ast.StringNode{Value: n.Value}))
		}
	case *ast.MemberNode:
		ast.Patch(node, call("$member", n.Node, n.Property))
	case *ast.ChainNode: // every member of nil is nil
		ast.Patch(node, n.Node)
	case *ast.BinaryNode:
		if n.Operator == "in" {
			n.Right = call("$content", n.Right)
		} else if nullableOperators()[n.Operator] != nil {
			ast.Patch(node, call("$"+n.Operator, n.Left, n.Right))
		}
	case *ast.SliceNode:
		n.Node = call("$content", n.Node)
	case *ast.BuiltinNode:
		if n.Name == "len" {
			ast.Patch(node, call("$length", n.Arguments...))
		} else if len(n.Arguments) > 0 {
			n.Arguments[0] = call("$content", n.Arguments[0])
		}
	}
}
