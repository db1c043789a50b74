// Package dcmd describes diagnostic commands, for the attach server that runs them and the bean that lists them.
package dcmd

import "strings"

// Command is what help says of a command.
type Command struct {
	Name, Summary, Impact string
	Parameters            []Parameter
}

// Parameter is an option, or an argument that is taken by position.
type Parameter struct {
	Name, Type, Help string
	Required         bool
}

// The types of parameter.
const (
	Boolean = "BOOLEAN"
	Integer = "INT"
	Text    = "STRING"
)

// IsOption holds if the name starts with a dash or has a dot.
func (p Parameter) IsOption() bool { return p.Name[0] == '-' || strings.Contains(p.Name, ".") }

// Default is empty if the parameter has none.
func (p Parameter) Default() string {
	if p.Type == Boolean {
		return "false"
	}
	return ""
}
