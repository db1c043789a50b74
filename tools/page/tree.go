package page

import "govm/tools/output"

// Branch is a row of a tree. Its bar is as long as its share, from 0 to 1.
type Branch struct {
	Label, Shown string
	Share        float64
	Children     []Branch
}

// Tree adds rows that open level by level. It needs no script.
func (p *Page) Tree(branches []Branch) {
	p.Markup("\n" + `<div class="tree">`)
	p.branches(branches)
	p.Markup("</div>")
}

func (p *Page) branches(branches []Branch) {
	const row = `<span title="%[1]s">%[1]s</span><b>%[2]s</b><u><i style="width:%.1[3]f%%"></i></u>`
	for _, b := range branches {
		if len(b.Children) == 0 {
			p.Markup("\n<p>"+row+"</p>", output.Text(b.Label), b.Shown, 100*b.Share)
			continue
		}
		p.Markup("\n<details><summary>"+row+"</summary>", output.Text(b.Label), b.Shown, 100*b.Share)
		p.branches(b.Children)
		p.Markup("</details>")
	}
}
