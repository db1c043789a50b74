package flags

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/flags.md")

const referenceHead = `# Flags

<!-- Generated from vmd/flags/table.go by "make docs". -->

Set a flag with ~-XX:+Name~, ~-XX:-Name~ or ~-XX:Name=value~; the last setting wins. A number may end in
~k~, ~m~, ~g~ or ~t~. ~govmd -XX:+PrintFlagsFinal -version~ lists the values in force, and ~govmd -help~ and
~govmd -X~ list the other options. ~gojinfo -flag~ can change the flags marked † while the program runs.
`

func reference() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceHead, "~", "`"))
	for _, section := range NewSet().table() {
		fmt.Fprintf(&page, "\n## %s\n\n", section.title)
		if section.intro != "" {
			fmt.Fprintf(&page, "%s\n\n", section.intro)
		}
		page.WriteString("| Flag | Default | Meaning |\n|---|---|---|\n")
		for _, f := range section.flags {
			mark := ""
			if f.canChange {
				mark = " †"
			}
			fmt.Fprintf(&page, "| `%s`%s | %s | %s |\n", f.name, mark, readableDefault(f), f.help)
		}
	}
	return page.String()
}

// readableDefault leaves a derived default blank: the help says what it is.
func readableDefault(f row) string {
	switch value := f.field.(type) {
	case *boolField:
		return map[boolField]string{true: "on", false: "off"}[*value]
	case *decimalField:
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

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/flags.md"
	if *update {
		if err := os.WriteFile(path, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(saved), reference()); diff != "" {
		t.Errorf("docs/flags.md is stale; run `make docs`:\n%s", diff)
	}
}
