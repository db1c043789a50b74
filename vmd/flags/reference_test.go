package flags

import (
	"flag"
	"fmt"
	"os"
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

govmd also takes every other flag of HotSpot 8, 17, 21 and 25, and checks its type. An unknown name is an error.

| Such a flag | govmd |
|---|---|
| Only tunes or logs HotSpot's insides, as ~UseSSE~ and ~LoopUnrollLimit~ do | Ignores it. One line warns of them all. |
| Asks for a file, as ~HeapDumpBeforeFullGC~ does | Ignores it, with a warning of its own. |
| Changes what a program does or guards it, as ~AbortVMOnException~ does | Refuses to start, and says why. |
| Chooses Shenandoah or Epsilon | The same. |
`

func reference() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceHead, "~", "`"))
	for _, section := range Reference() {
		fmt.Fprintf(&page, "\n## %s\n\n", section.Title)
		if section.Intro != "" {
			fmt.Fprintf(&page, "%s\n\n", section.Intro)
		}
		page.WriteString("| Flag | Default | Meaning |\n|---|---|---|\n")
		for _, f := range section.Entries {
			mark := ""
			if f.Manageable {
				mark = " †"
			}
			fmt.Fprintf(&page, "| `%s`%s | %s | %s |\n", f.Name, mark, f.Default, f.Help)
		}
	}
	return page.String()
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
