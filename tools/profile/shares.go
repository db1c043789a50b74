package profile

import (
	"cmp"
	"math"
	"slices"
)

// Share is the part of a profile that has one name, such as a method's or a thread's.
type Share struct {
	Name          string
	Count, Weight int64
	// Percent is the weight's share of the whole.
	Percent float64
}

func percent(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// SharesBy groups the samples, and puts the heaviest first. It leaves out those named "", and those without weight.
func (p *Profile) SharesBy(name func(Sample) string) (shares []Share) {
	_, whole := p.Total()
	indexes := map[string]int{}
	for _, sample := range p.Samples {
		key := name(sample)
		if key == "" || sample.Weight == 0 {
			continue
		}
		index, known := indexes[key]
		if !known {
			index = len(shares)
			indexes[key] = index
			shares = append(shares, Share{Name: key})
		}
		share := &shares[index]
		share.Count += sample.Count
		share.Weight += sample.Weight
		share.Percent = percent(share.Weight, whole)
	}
	slices.SortFunc(shares, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Name, b.Name))
	})
	return shares
}

// innermost is the method of the first frame that is wanted, or else of the first frame.
func (p *Profile) innermost(sample Sample, wanted func(Frame) bool) string {
	stack := p.Stacks[sample.Stack]
	index := slices.IndexFunc(stack, func(id FrameID) bool { return wanted(p.Frames[id]) })
	return p.Frames[stack[max(index, 0)]].Method
}

// Leaf is the method in which a sample was taken.
func (p *Profile) Leaf(sample Sample) string { return p.Frames[p.Stacks[sample.Stack][0]].Method }

// Site is the innermost of the program's own methods, or else the Leaf.
func (p *Profile) Site(sample Sample) string {
	return p.innermost(sample, Frame.isOwn)
}

func (f Frame) isOwn() bool { return f.IsJava() && !f.InJDK() }

// Compiled is the innermost method that was not inlined.
func (p *Profile) Compiled(sample Sample) string {
	return p.innermost(sample, func(f Frame) bool { return f.Kind != Inlined })
}

// Threads has the share of each thread.
func (p *Profile) Threads() []Share {
	return p.SharesBy(func(s Sample) string { return p.Names[s.Thread] })
}

// Classes has the share of each class of allocated object or of lock.
func (p *Profile) Classes() []Share {
	return p.SharesBy(func(s Sample) string { return p.Names[s.Class] })
}

// Owners has the share of the waiting that each thread caused.
func (p *Profile) Owners() []Share {
	return p.SharesBy(func(s Sample) string { return p.Names[s.Owner] })
}

// Sites has the share of each Site.
func (p *Profile) Sites() []Share { return p.SharesBy(p.Site) }

// Method is a method's own share, and more about it.
type Method struct {
	Share
	// TotalPercent includes what it calls.
	TotalPercent float64
	// SureCaller is set if most of its samples may belong elsewhere in the method into which it was inlined.
	SureCaller string
}

// Methods returns those with the most weight of their own.
func (p *Profile) Methods(most int) []Method {
	shares := p.SharesBy(p.Leaf)
	methods := make([]Method, min(most, len(shares)))
	ranks := map[string]int{}
	for i := range methods {
		methods[i].Share = shares[i]
		ranks[shares[i].Name] = i + 1
	}
	totals := p.totals(ranks)
	_, whole := p.Total()
	for i := range methods {
		methods[i].TotalPercent = percent(totals[i+1], whole)
		if p.InlinedUnsure {
			methods[i].SureCaller = p.sureCaller(methods[i].Share)
		}
	}
	return methods
}

// totals has, for the methods with ranks from 1, the weight of the stacks that they are on.
func (p *Profile) totals(ranks map[string]int) []int64 {
	rankOf := make([]int, len(p.Frames))
	for id, frame := range p.Frames {
		rankOf[id] = ranks[frame.Method]
	}
	totals := make([]int64, len(ranks)+1)
	countedIn := slices.Repeat([]int{-1}, len(totals))
	for stack, weight := range p.stackWeights() {
		for _, frame := range p.Stacks[stack] {
			if rank := rankOf[frame]; countedIn[rank] != stack { // once, however deep it recurses
				countedIn[rank] = stack
				totals[rank] += weight
			}
		}
	}
	return totals
}

func (p *Profile) stackWeights() []int64 {
	weights := make([]int64, len(p.Stacks))
	for _, sample := range p.Samples {
		weights[sample.Stack] += sample.Weight
	}
	return weights
}

func (p *Profile) sureCaller(method Share) string {
	callers := p.SharesBy(func(s Sample) string {
		if p.Leaf(s) != method.Name {
			return ""
		}
		return p.Compiled(s)
	})
	if len(callers) == 0 || callers[0].Name == method.Name {
		return ""
	}
	return callers[0].Name
}

// Change is how a method's own share differs between two profiles.
type Change struct {
	Method        string
	Before, After float64
}

// Changes compares shares, since two profiles seldom have the same length. The largest change comes first.
func (p *Profile) Changes(base *Profile) (changes []Change) {
	before := map[string]float64{}
	for _, share := range base.SharesBy(base.Leaf) {
		before[share.Name] = share.Percent
	}
	for _, share := range p.SharesBy(p.Leaf) {
		changes = append(changes, Change{share.Name, before[share.Name], share.Percent})
		delete(before, share.Name)
	}
	for method, share := range before {
		changes = append(changes, Change{method, share, 0})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		larger := cmp.Compare(math.Abs(b.After-b.Before), math.Abs(a.After-a.Before))
		return cmp.Or(larger, cmp.Compare(a.Method, b.Method))
	})
	return changes
}
