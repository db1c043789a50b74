package command

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

func (t *Tool) usage() string {
	return "Usage: " + t.Name + " " + strings.Join(t.Synopsis, "\n       "+t.Name+" ") + "\n"
}

// AllOptions adds those that every tool has, as the help shows them.
func (t *Tool) AllOptions() []Option {
	return slices.Concat(t.Options, []Option{
		{Name: "completion", Value: " SHELL", Help: "Print the completion script for bash, zsh or fish"},
		{Name: "J", Value: "<flag>", Help: "Ignored: there is no JVM to pass it to"},
		{Name: "version --version", Help: "Print the build's version"},
		{Name: "? -h -help --help", Help: "Print this help"},
	})
}

// Help returns the text of --help.
func (t *Tool) Help() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s\n%s\n\nOptions:\n", t.usage(), t.Summary)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, option := range t.AllOptions() {
		fmt.Fprintf(table, "  -%s%s\t%s\n", option.Name, option.Value, strings.ReplaceAll(option.Help, "\n", "\n\t  "))
	}
	fmt.Fprint(table, "\nExamples:\n")
	for _, example := range t.Examples {
		fmt.Fprintf(table, "  %s %s\t%s\n", t.Name, example.Line, example.Does)
	}
	_ = table.Flush() // into memory
	return b.Bytes()
}
