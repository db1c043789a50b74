package leaks

import (
	"fmt"

	"govm/tools/dominators"
	"govm/tools/output"
	"govm/tools/page"
)

// ShowTree adds the dominator tree to a page, where it opens level by level.
func (r *Report) ShowTree(p *page.Page) {
	p.Text("Dominator tree: what would be freed with each object. Click a row to open it.")
	p.Tree(r.tree)
}

// branches describes the largest objects that a node dominates, and below them those that are worth opening.
func (a *analysis) branches(node uint32, depth int) (branches []page.Branch) {
	const mostChildren, mostDepth, leastOpened = 12, 16, 200
	branch := func(label string, size uint64) page.Branch {
		shown := fmt.Sprintf("%s, %.1f%%", output.Bytes(size), a.percent(size))
		return page.Branch{Label: label, Shown: shown, Share: a.percent(size) / 100}
	}
	var others, otherBytes uint64
	for child := range a.Children(node) {
		others++
		otherBytes += a.Retained[child]
	}
	for _, child := range a.Largest(a.Children(node), mostChildren) {
		label := a.Name(child)
		if a.Retained[child] < a.Total()/leastOpened && !a.IsClass(child) {
			label = a.DescribeNode(child) // it cannot be opened
		}
		if node != dominators.Top && a.Previous[child] == node {
			label = a.Via(child) + " → " + label
		}
		b := branch(a.Address(child)+" "+label, a.Retained[child])
		if depth < mostDepth && a.Retained[child] >= a.Total()/leastOpened {
			b.Children = a.branches(child, depth+1)
		}
		branches = append(branches, b)
		others--
		otherBytes -= a.Retained[child]
	}
	if others > 0 {
		branches = append(branches, branch(output.Grouped(others)+" more", otherBytes))
	}
	return branches
}
