package command

import (
	"bytes"
	"fmt"
	"strings"
	"text/tabwriter"
)

func (t *Tool) usage() string {
	return "Usage: " + t.Name + " " + strings.Join(t.Synopsis, "\n       "+t.Name+" ") + "\n"
}

// Help returns the text of --help.
func (t *Tool) Help() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s\n%s\n\nOptions:\n", t.usage(), t.Summary)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, option := range t.Options {
		fmt.Fprintf(table, "  -%s%s\t%s\n", option.Name, option.Value, strings.ReplaceAll(option.Help, "\n", "\n\t  "))
	}
	fmt.Fprint(table, "  -completion SHELL\tPrint the completion script for bash, zsh or fish\n",
		"  -J<flag>\tIgnored: there is no JVM to pass it to\n", "  -? -h -help --help\tPrint this help\n", "\nExamples:\n")
	for _, example := range t.Examples {
		fmt.Fprintf(table, "  %s %s\t%s\n", t.Name, example.Line, example.Does)
	}
	_ = table.Flush() // into memory
	return b.Bytes()
}
