package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hasEffect reports whether the statement in the header of an if or a switch does more than name a value or an error.
func hasEffect(header ast.Stmt) bool {
	assignment, isAssignment := header.(*ast.AssignStmt)
	switch {
	case header == nil:
		return false
	case !isAssignment:
		return true
	case assignment.Tok == token.DEFINE:
		return false
	}
	last, isName := assignment.Lhs[len(assignment.Lhs)-1].(*ast.Ident)
	return len(assignment.Rhs) > 1 || !isName || last.Name != "err"
}

func doesSeveralThings(node ast.Node) bool {
	switch statement := node.(type) {
	case *ast.IfStmt:
		return hasEffect(statement.Init)
	case *ast.SwitchStmt:
		return hasEffect(statement.Init)
	case *ast.AssignStmt:
		return len(statement.Rhs) > 2
	}
	return false
}

func offendingLines(t *testing.T, name string, text []byte) (lines []int) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	if ast.IsGenerated(file) {
		return nil
	}
	for node := range ast.Preorder(file) {
		if doesSeveralThings(node) {
			lines = append(lines, positions.Position(node.Pos()).Line)
		}
	}
	return lines
}

func TestTheRuleFindsWhatItShould(t *testing.T) {
	const sample = `package p
	func f() {
		if step(); done {}
		if x = next(); x > 0 {}
		a, b, c = 1, 2, 3
		if x, err = read(); err != nil {}
		if v, ok := m[k]; ok {}
		a, b, c = three()
	}`
	if got, want := offendingLines(t, "sample.go", []byte(sample)), []int{3, 4, 5}; !slices.Equal(got, want) {
		t.Errorf("found lines %v, want %v", got, want)
	}
}

func TestOneActionToAStatement(t *testing.T) {
	const root = "../.."
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(root, "build") || entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go"):
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			for _, line := range offendingLines(t, path, text) {
				t.Errorf("%s:%d: give each action a statement of its own", path, line)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
