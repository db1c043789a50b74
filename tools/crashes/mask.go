package crashes

import (
	"strings"

	"govm/tools/secret"
)

// Masked is the text without its secrets, and without the sections that quote memory.
func (r *Report) Masked(masker *secret.Masker) string {
	var b strings.Builder
	section := ""
	for _, line := range r.Lines {
		switch {
		case strings.HasPrefix(line, "--- "), startsSection(line):
			section = line
			b.WriteString(line + "\n")
			continue
		case line == "" && !quotesMemory(section), endsMemory(line):
			section = ""
		}
		label, rest, _ := strings.Cut(line, ": ")
		switch {
		case quotesMemory(section):
			continue
		case section == "Environment Variables:":
			line = masker.Variable(line)
		case label == "Command Line" || label == "jvm_args" || label == "java_command":
			line = label + ": " + masker.Command(rest)
		case label == "Command":
			program, arguments, _ := strings.Cut(rest, " ")
			line = label + ": " + program + " " + masker.Command(arguments)
		case section == "--- Flags" && strings.HasPrefix(line, "-"):
			line = masker.Command(line)
		default:
			line = masker.Text(line)
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

func startsSection(line string) bool { return line == "Environment Variables:" || quotesMemory(line) }

// quotesMemory also holds for the log of exceptions, whose messages are the program's data.
func quotesMemory(section string) bool {
	for _, start := range [...]string{
		"Register to memory mapping:", "Top of Stack:", "Stack slot to memory mapping:", "Internal exceptions (",
	} {
		if strings.HasPrefix(section, start) {
			return true
		}
	}
	return false
}

// endsMemory knows what follows those sections, which have empty lines within them.
func endsMemory(line string) bool {
	return strings.HasPrefix(line, "Instructions:") || strings.HasPrefix(line, "-------") ||
		strings.HasPrefix(line, "Dynamic libraries:") || strings.HasSuffix(line, " events):")
}
