package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/tools"
)

const root = "../../"

var update = flag.Bool("update", false, "rewrite the help in the manual")

func TestTheManualHasTheHelp(t *testing.T) {
	for _, tool := range tools.All() {
		name := root + "docs/" + tool.Name + ".md"
		page := must.Get(os.ReadFile(name))
		usage := regexp.MustCompile("(?s)```text\nUsage:.*?```")
		want := usage.ReplaceAllLiteral(page, []byte("```text\n"+string(tool.Help())+"```"))
		if *update {
			must.Succeed(os.WriteFile(name, want, 0o644))
		} else if !bytes.Equal(page, want) || !bytes.Contains(page, tool.Help()) {
			t.Errorf("%s is stale: run make docs", name)
		}
	}
}

// The guides say "`Name` in `path.go`" and "`path.go`", which a rename must not leave behind.
func TestTheGuidesNameCodeThatExists(t *testing.T) {
	place := regexp.MustCompile("(?:`(\\w+)` in )?`((?:attach|gc|runtime|tools|vmd)/[\\w/]+\\.go)`")
	for _, guide := range []string{"docs/architecture.md", "CONTRIBUTING.md"} {
		for _, match := range place.FindAllStringSubmatch(string(must.Get(os.ReadFile(root+guide))), -1) {
			source, err := os.ReadFile(root + match[2])
			if err != nil || !regexp.MustCompile(`\b`+match[1]+`\b`).Match(source) {
				t.Errorf("%s: there is no %s", guide, match[0])
			}
		}
	}
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n-]`)
	for _, page := range append(must.Get(filepath.Glob(root+"*.md")), must.Get(filepath.Glob(root+"docs/*.md"))...) {
		for _, match := range link.FindAllStringSubmatch(string(must.Get(os.ReadFile(page))), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target)
			hyphenated := strings.NewReplacer("# ", "#\n", " ", "-").Replace(strings.ToLower(string(text)))
			anchors := notInAnchor.ReplaceAllString(hyphenated, "")
			if err != nil || match[2] != "" && !strings.Contains(anchors, "\n"+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
