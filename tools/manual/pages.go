package main

import (
	"strings"

	"govm/tools"
	"govm/tools/command"
	"govm/vmd/flags"
	"govm/vmd/launcher"
)

func pages() []*page {
	all := []*page{govmdPage()}
	for _, tool := range tools.All() {
		all = append(all, toolPage(tool))
	}
	return all
}

func toolPage(tool *command.Tool) *page {
	p := newPage(tool.Name, tool.Purpose, tool.Synopsis, tool.Summary)
	p.section("OPTIONS", "")
	for _, option := range tool.AllOptions() {
		lines := strings.Split(option.Help, "\n")
		meaning := plain(lines[0])
		for _, line := range lines[1:] {
			item, does, _ := strings.Cut(line, "  ")
			meaning += "  \n**" + plain(item) + "**: " + plain(does)
		}
		p.define("-"+option.Name+option.Value, meaning)
	}
	p.section("EXAMPLES", "")
	for _, example := range tool.Examples {
		p.define(tool.Name+" "+example.Line, plain(example.Does))
	}
	p.section("EXIT STATUS", "0 on success and 1 on a failure, unless an option says otherwise.")
	return p
}

func govmdPage() *page {
	paragraphs := strings.Split(launcher.Help, "\n\n")
	usage := paragraphs[0]
	description := paragraphs[1]
	environment := paragraphs[len(paragraphs)-1]
	p := newPage("govmd", "run a Java program", strings.Split(usage, " govmd ")[1:], description+"\n"+environment)
	p.section("OPTIONS", "")
	spellings := ""
	for _, row := range launcher.HelpRows() {
		spellings += row.Spellings
		if row.Meaning == "" {
			spellings += ", "
			continue
		}
		p.define(spellings, plain(row.Meaning))
		spellings = ""
	}
	for _, chapter := range flags.Reference() {
		p.section("FLAGS: "+strings.ToUpper(chapter.Title), chapter.Intro)
		for _, f := range chapter.Entries {
			term, meaning := "-XX:"+f.Name+"=VALUE", strings.TrimSuffix(f.Help, ".")+"."
			if f.Boolean {
				term = "-XX:[+-]" + f.Name
			}
			if f.Default != "" {
				meaning += " Default: " + plain(f.Default) + "."
			}
			if f.Manageable {
				meaning += " It can change while the program runs."
			}
			p.define(term, meaning)
		}
	}
	return p
}
