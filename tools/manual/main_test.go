package main

import (
	"strings"
	"testing"

	"govm/tools"
	"govm/vmd/flags"
	"govm/vmd/launcher"
)

func TestManPagesKeepEveryWordOfTheTables(t *testing.T) {
	all := files()
	unescape := strings.NewReplacer(`\fB`, "", `\fP`, "", `\fR`, "", `\-`, "-", `\&`, "", `\\`, `\`)
	check := func(program string, texts ...string) {
		page := unescape.Replace(string(all["man/man1/"+program+".1"]))
		for word := range strings.FieldsSeq(strings.Join(texts, " ")) {
			if !strings.Contains(page, word) {
				t.Errorf("the page of %s lacks %q", program, word)
			}
		}
	}
	check("govmd", strings.NewReplacer("Usage:", "", "Options:", "").Replace(launcher.Help), launcher.ExtraHelp)
	for _, chapter := range flags.Reference() {
		for _, f := range chapter.Entries {
			check("govmd", f.Name, f.Default, strings.ReplaceAll(f.Help, "`", ""))
		}
	}
	for _, tool := range tools.All() {
		withoutHeadings := strings.NewReplacer("Usage:", "", "Options:", "", "Examples:", "")
		check(tool.Name, tool.Purpose, withoutHeadings.Replace(string(tool.Help())))
	}
}
