package launcher

import (
	"regexp"
	"strings"

	"govm/vmd/flags"
)

// HelpRow is the spellings of an option, and what it does.
type HelpRow struct{ Spellings, Meaning string }

// HelpRows parts the options of Help and ExtraHelp. A row without a meaning shares that of the next.
func HelpRows() (rows []HelpRow) {
	const meaningAt = 26
	for line := range strings.Lines(Help + ExtraHelp) {
		spellings, meaning := line, ""
		if len(line) > meaningAt && line[meaningAt-1] == ' ' && line[meaningAt] >= 'a' {
			spellings, meaning = line[:meaningAt], line[meaningAt:]
		}
		if strings.HasPrefix(line, "  -") || strings.HasPrefix(line, "  @") {
			rows = append(rows, HelpRow{strings.TrimSpace(spellings), meaning})
		} else if rows != nil && strings.HasPrefix(line, "   ") {
			rows[len(rows)-1].Meaning += strings.TrimLeft(line, " ")
		}
	}
	return rows
}

// Propose offers the options that need no value joined on, and after -XX: the flags, for shell completion.
func Propose(_ []string, typed string) (proposals []string) {
	if strings.HasPrefix(typed, "-XX:") {
		for _, chapter := range flags.Reference() {
			for _, f := range chapter.Entries {
				if f.Boolean {
					proposals = append(proposals, "-XX:+"+f.Name, "-XX:-"+f.Name)
				} else {
					proposals = append(proposals, "-XX:"+f.Name+"=")
				}
			}
		}
	} else if strings.HasPrefix(typed, "-") {
		proposals = []string{"-jar", "--module"}
		whole := regexp.MustCompile(`^(-X?[-a-z]+(?:[A-Z][a-z]+)?[:=]?)([a-z|]*)(?:,|\[.*)?$`)
		for _, row := range HelpRows() {
			for word := range strings.FieldsSeq(row.Spellings) {
				if match := whole.FindStringSubmatch(word); match != nil {
					for choice := range strings.SplitSeq(match[2], "|") {
						proposals = append(proposals, match[1]+choice)
					}
				}
			}
		}
	}
	return proposals
}
