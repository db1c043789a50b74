package query

import (
	"fmt"
	"slices"
	"strings"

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
	fields []string
	// members are the names that any class has. They are gathered when a member is first missed.
	members map[string]bool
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
	r := &rewriter{source: []rune(text), kept: map[string]bool{}, callees: map[int]bool{}}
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

// rewriter turns names and members into calls, and makes room for null where the language has none.
type rewriter struct {
	source []rune
	// kept are the expression's own variables, and callees the places of the names of functions.
	kept    map[string]bool
	callees map[int]bool
	used    []string
	// guards counts the variables that unlessNull has declared.
	guards int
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
		if r.followsDot(n.Property) {
			ast.Patch(node, call("$member", n.Node, n.Property))
		} else {
			ast.Patch(node, call("$element", n.Node, n.Property))
		}
	case *ast.ChainNode: // every member of nil is nil
		ast.Patch(node, n.Node)
	case *ast.UnaryNode:
		if n.Operator == "-" || n.Operator == "+" {
			ast.Patch(node, call("$"+n.Operator, &ast.IntegerNode{}, n.Node))
		} else {
			n.Node = call("$truth", n.Node)
		}
	case *ast.BinaryNode:
		switch {
		case n.Operator == "in":
			n.Right = call("$content", n.Right)
		case slices.Contains([]string{"&&", "and", "||", "or"}, n.Operator):
			n.Left, n.Right = call("$truth", n.Left), call("$truth", n.Right)
		case nullableOperators()[n.Operator] != nil:
			ast.Patch(node, call("$"+n.Operator, n.Left, n.Right))
		}
	case *ast.ConditionalNode:
		n.Cond = call("$truth", n.Cond)
	case *ast.SliceNode:
		r.unlessNull(node, &n.Node)
	case *ast.BuiltinNode:
		r.builtin(node, n)
	}
}

// followsDot tells a.size from a["size"], for which the parser makes the same nodes.
func (r *rewriter) followsDot(property ast.Node) bool {
	_, isName := property.(*ast.StringNode)
	at := property.Location().From
	return isName && at < len(r.source) && !strings.ContainsRune("\"'`", r.source[at])
}

func (r *rewriter) builtin(node *ast.Node, n *ast.BuiltinNode) {
	tests := []string{"all", "none", "any", "one", "filter", "count", "find", "findIndex", "findLast", "findLastIndex"}
	for _, argument := range n.Arguments {
		if predicate, ok := argument.(*ast.PredicateNode); ok && slices.Contains(tests, n.Name) {
			predicate.Node = call("$truth", predicate.Node)
		}
	}
	if n.Name == "len" {
		ast.Patch(node, call("$length", n.Arguments...))
	} else if len(n.Arguments) > 0 {
		r.unlessNull(node, &n.Arguments[0])
	}
}

// unlessNull gives a node the content of its operand, or makes it null if the operand is.
func (r *rewriter) unlessNull(node, operand *ast.Node) {
	r.guards++
	name := fmt.Sprint("$operand", r.guards)
	content := call("$content", *operand)
	*operand = &ast.IdentifierNode{Value: name}
	isNull := &ast.BinaryNode{Operator: "==", Left: &ast.IdentifierNode{Value: name}, Right: &ast.NilNode{}}
	choice := &ast.ConditionalNode{Ternary: true, Cond: isNull, Exp1: call("$content", &ast.NilNode{}), Exp2: *node}
	ast.Patch(node, &ast.VariableDeclaratorNode{Name: name, Value: content, Expr: choice})
}
