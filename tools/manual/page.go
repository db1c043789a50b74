package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"

	"govm/internal/version"
)

// page is a man page, built in Markdown.
type page struct {
	name string
	body strings.Builder
}

func newPage(name, purpose string, synopsis []string, description string) *page {
	p := &page{name: name}
	p.section("NAME", name+" - "+purpose)
	p.section("SYNOPSIS", "")
	for _, form := range synopsis {
		fmt.Fprintf(&p.body, "**%s** %s\n\n", name, plain(form))
	}
	p.section("DESCRIPTION", plain(description))
	return p
}

// plain keeps Markdown from reading anything into a text.
func plain(text string) string {
	return regexp.MustCompile("[\\\\`*_\\[\\]<>|&~-]").ReplaceAllString(strings.TrimSpace(text), `\$0`)
}

func (p *page) section(title, markdown string) {
	fmt.Fprintf(&p.body, "# %s\n\n%s\n\n", title, markdown)
}

func (p *page) define(term, markdown string) {
	fmt.Fprintf(&p.body, "**%s**\n: %s\n\n", plain(term), markdown)
}

func (p *page) roff(all []*page) []byte {
	var others []string
	for _, other := range all {
		if other != p {
			others = append(others, "**"+other.name+"**(1)")
		}
	}
	return md2man.Render(fmt.Appendf(nil, "%% %s 1 \"\" \"govm %s\" \"govm manual\"\n\n%s# SEE ALSO\n\n%s\n\n%s\n",
		strings.ToUpper(p.name), version.Number(),
		&p.body, strings.Join(others, ", "), "The full manual is installed in share/doc/govm, beside the bin folder."))
}
