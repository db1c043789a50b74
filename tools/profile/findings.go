package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"govm/tools/finding"
	"govm/tools/output"
)

// A site stands out if it has half of the weight, and enough samples for that to be no chance. Few are enough if it
// has nearly all, as a sampler gets few on a crowded machine.
const (
	leastPercent          = 50
	EnoughSamples         = 15
	fewSamples, nearlyAll = 5, 85
)

// Findings are what the profile shows by itself: threads that compute in one place all the time, or one place that
// allocates at a high pace.
func (p *Profile) Findings() []finding.Finding {
	if p.Length < time.Second {
		return nil
	}
	switch {
	case p.Event == CPU && p.Unit == Nanoseconds:
		var busy []string
		for _, thread := range p.Threads() {
			if time.Duration(thread.Weight) >= p.Length*7/10 {
				busy = append(busy, thread.Name)
			}
		}
		findings, _ := p.HotSpots(busy)
		return findings
	case p.Event == Alloc && p.Unit == Bytes:
		const fast = 100 << 20
		if site, found := p.MainSite(); found && float64(site.Weight) >= fast*p.Length.Seconds() {
			return []finding.Finding{p.Storm(site)}
		}
	}
	return nil
}

// only has the samples that match. It shares the frames and names.
func (p *Profile) only(matches func(Sample) bool) *Profile {
	part := *p
	part.Samples = slices.DeleteFunc(slices.Clone(p.Samples), func(s Sample) bool { return !matches(s) })
	return &part
}

// MainSite is the Site that stands out, if one does.
func (p *Profile) MainSite() (_ Share, found bool) {
	sites := p.SharesBy(p.sureSite)
	if len(sites) == 0 {
		return Share{}, false
	}
	top := sites[0]
	return top, top.Percent >= leastPercent && top.Count >= EnoughSamples ||
		top.Percent >= nearlyAll && top.Count >= fewSamples
}

// sureSite passes over inlined methods if the source may have mistaken them. It is empty if the program's frames are
// cut off, so that the finding is left to a thread dump, which has them.
func (p *Profile) sureSite(sample Sample) string {
	stack := p.Stacks[sample.Stack]
	if p.isCutOff(stack) && !slices.ContainsFunc(stack, func(id FrameID) bool { return p.Frames[id].isOwn() }) {
		return ""
	}
	if !p.InlinedUnsure {
		return p.Site(sample)
	}
	return p.innermost(sample, func(f Frame) bool { return f.isOwn() && f.Kind != Inlined })
}

// isCutOff reports whether a stack lacks its outermost frames. HotSpot does not say so where its walk has failed.
func (p *Profile) isCutOff(stack []FrameID) bool {
	outermost := p.Frames[stack[len(stack)-1]]
	if !outermost.IsJava() {
		return outermost.Method == labelOf(Truncated).Method
	}
	_, method := outermost.Split()
	return method != "run" && method != "main" && method != "enter"
}

// Place names a site for a title. It adds the usual caller, since the site is often a mere helper.
func (p *Profile) Place(site string) string {
	callers := p.at(site).SharesBy(func(s Sample) string {
		isBelow := false
		for _, id := range p.Stacks[s.Stack] {
			frame := p.Frames[id]
			class, method := frame.Split()
			isEntry := method == "run" || strings.HasPrefix(method, "lambda$") || strings.HasSuffix(class, "$$Lambda")
			if isBelow && frame.isOwn() && !isEntry && frame.Method != site {
				return frame.Method
			}
			isBelow = isBelow || frame.Method == site
		}
		return ""
	})
	if len(callers) == 0 || callers[0].Percent < leastPercent {
		return site
	}
	return site + " (called by " + callers[0].Name + ")"
}

func (p *Profile) at(site string) *Profile {
	return p.only(func(s Sample) bool { return p.sureSite(s) == site })
}

// Listed words the first few shares.
func Listed(shares []Share) string {
	var parts []string
	for _, share := range shares[:min(len(shares), 3)] {
		parts = append(parts, fmt.Sprintf("%s (%.0f%%)", share.Name, share.Percent))
	}
	return strings.Join(parts, ", ")
}

// HotSpots names the site of each busy thread that has one, and lists those threads.
func (p *Profile) HotSpots(busy []string) (findings []finding.Finding, explained []string) {
	isBusy := func(s Sample) bool { return slices.Contains(busy, p.Names[s.Thread]) }
	for rest := p.only(isBusy); len(rest.Samples) > 0; {
		// The threads of a pool may each have too few samples, so those that favour one site are judged together.
		top := rest.SharesBy(rest.sureSite)
		if len(top) == 0 {
			break
		}
		var threads []string
		for _, thread := range rest.at(top[0].Name).Threads() {
			threads = append(threads, thread.Name)
		}
		isAmong := func(s Sample) bool { return slices.Contains(threads, p.Names[s.Thread]) }
		theirs := rest.only(isAmong)
		if site, found := theirs.MainSite(); found {
			findings, explained = append(findings, theirs.hotSpot(site, threads)), append(explained, threads...)
		}
		if len(theirs.Samples) == 0 {
			break
		}
		rest = rest.only(func(s Sample) bool { return !isAmong(s) })
	}
	return findings, explained
}

func (p *Profile) hotSpot(site Share, threads []string) finding.Finding {
	who := `"` + threads[0] + `" spends`
	if len(threads) > 1 {
		who = fmt.Sprintf(`"%s" and %d more spend`, threads[0], len(threads)-1)
	}
	f := finding.Finding{
		Kind: "hot_spot", Confidence: finding.Likely,
		Title: fmt.Sprintf("Hot spot: %s %.0f%% of the time in %s", who, site.Percent, p.Place(site.Name)),
		Try:   []string{"unless that is a long computation, end the loop, make it block, or make it cheaper"},
	}
	count, _ := p.Total()
	f.Note("The thread hardly ever rested, and %d of its %d samples were there. Source: %s",
		site.Count, count, p.Source)
	there := p.at(site.Name)
	if leaves := there.SharesBy(there.Leaf); p.InlinedUnsure {
		f.Note("The time may be that of any method inlined there, such as %s: "+
			"only -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints tells which", Listed(leaves))
	} else if leaves[0].Name != site.Name {
		f.Note("Within it: %s", Listed(leaves))
	}
	return f
}

// Storm is the finding on a site of allocation.
func (p *Profile) Storm(site Share) finding.Finding {
	f := finding.Finding{
		Kind: "allocation_storm", Confidence: finding.Likely,
		Title: fmt.Sprintf("Allocation storm: %s makes %.0f%% of the new objects' bytes",
			p.Place(site.Name), site.Percent),
		Try: []string{"reuse those objects, or make fewer or smaller ones"},
	}
	p.NoteAllocation(&f, site)
	return f
}

// NoteAllocation adds what a site allocates, and on which threads.
func (p *Profile) NoteAllocation(f *finding.Finding, site Share) {
	there := p.at(site.Name)
	rate := output.Bytes(float64(site.Weight) / max(p.Length.Seconds(), 0.001))
	f.Note("%s allocates %s/s, %.0f%% of all: %s", site.Name, rate, site.Percent, Listed(there.Classes()))
	f.Note("On the threads %s. Source: %s", cmp.Or(Listed(there.Threads()), "that are not named"), p.Source)
}
