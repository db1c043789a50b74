package flags

import (
	"fmt"
	"strconv"
	"strings"
)

// Chapter is a section of the table as the manual shows it. Its texts are Markdown.
type Chapter struct {
	Title, Intro string
	Entries      []Entry
}

// Entry describes one flag.
type Entry struct {
	Name, Default, Help string
	Boolean, Manageable bool
}

// Reference describes every flag, for docs/flags.md, the man page and shell completion.
func Reference() (chapters []Chapter) {
	for _, section := range NewSet().table() {
		chapter := Chapter{Title: section.title, Intro: section.intro}
		for _, f := range section.flags {
			entry := Entry{f.name, readableDefault(f), f.help, f.field.kind() == "bool", f.canChange}
			chapter.Entries = append(chapter.Entries, entry)
		}
		chapters = append(chapters, chapter)
	}
	return chapters
}

// readableDefault leaves a derived default blank: the help says what it is.
func readableDefault(f row) string {
	switch value := f.field.(type) {
	case *boolField:
		return map[boolField]string{true: "on", false: "off"}[*value]
	case *decimalField:
		return strconv.FormatFloat(float64(*value), 'g', -1, 64)
	case *signedDecimalField:
		return strconv.FormatFloat(float64(*value), 'g', -1, 64)
	case *sizeField:
		switch *value {
		case 0:
			return ""
		case Unlimited:
			return "none"
		}
		for unit := 3; unit > 0; unit-- {
			if shift := 10 * unit; *value%(1<<shift) == 0 {
				return fmt.Sprintf("%d%c", *value>>shift, " kmg"[unit])
			}
		}
	}
	return strings.TrimPrefix(f.field.String(), "-1")
}
