package leaks

import (
	"cmp"
	"slices"

	pb "govm/proto/govmv1"
	"govm/tools/growth"
)

// Evidence is what is known of a heap besides its dump. All of it is optional.
type Evidence struct {
	// Histograms are of the live objects, oldest first, and the last is from about the time of the dump.
	// It takes two to show growth. With more, only what kept growing counts.
	Histograms []*pb.Histogram
	// Uncollected is a histogram with the garbage, from just before the last of the Histograms.
	Uncollected *pb.Histogram
	// Earlier is the report on an earlier dump of the same process.
	Earlier *Report
	// Baseline says that the report will be the Earlier of another, so that it must list smaller holdings too.
	Baseline bool
	// MaxHeap is the limit of the heap in bytes.
	MaxHeap uint64
}

func (e Evidence) showsTrends() bool { return len(e.Histograms) > 1 || e.Earlier != nil || e.Baseline }

// trend is how a holding changed.
type trend struct {
	known, grows bool
	// turnsOver says that it shrank at times, or that its entries are not the earlier dump's, or that their like die.
	turnsOver bool
	// byDumpsAlone says that the histograms cannot tell the holding from others.
	byDumpsAlone bool
	bytes        int64
}

// A holding grows if it gains one part in so many, and enough bytes to be more than the JDK's own coming and going.
// One whose entries are also removed, such as a queue, swings more.
const (
	leastGain         = 200
	leastSwingingGain = 20
	leastGainedBytes  = 32 << 10
	// manyEntries are so many that a class with as many instances is a part of each.
	manyEntries = 100
)

// classCounts are the rows of a histogram by class name.
type classCounts map[string]struct{ instances, bytes int64 }

func countsOf(histograms []*pb.Histogram) (series []classCounts) {
	for _, histogram := range histograms {
		counts := classCounts{}
		for _, row := range histogram.GetRows() {
			sum := counts[row.ClassName]
			sum.instances += int64(row.Instances)
			sum.bytes += int64(row.Bytes)
			counts[row.ClassName] = sum
		}
		series = append(series, counts)
	}
	return series
}

// trendOf measures a holding against itself in an earlier dump, or else by the histograms' changes in the classes of
// which it has most. Only the histograms can show that it grew all the time.
func (a *analysis) trendOf(s *Suspect, swings bool) trend {
	sizes := a.sizesOverTime(s)
	t := trend{turnsOver: a.shedsGarbage(s), byDumpsAlone: len(sizes) == 0}
	if len(sizes) > 0 {
		t.known, t.bytes = true, sizes[len(sizes)-1]-sizes[0]
	}
	for i := 1; i < len(sizes); i++ {
		t.turnsOver = t.turnsOver || sizes[i-1]-sizes[i] > int64(s.size())/leastSwingingGain
	}
	// A dump lacks the loaders' metaspace, for which the histograms' sizes allow.
	if earlier := a.evidence.Earlier; earlier != nil && !(t.known && s.Kind == kindLoader) {
		before, found := earlier.find(s)
		if !found { // it was too small to be listed
			before.Retained = min(s.size(), earlier.unlisted)
		}
		t.known, t.bytes = true, int64(s.size())-int64(before.size())
		t.turnsOver = t.turnsOver || len(before.Samples) > 1 &&
			!slices.ContainsFunc(s.Samples, func(e Sample) bool { return slices.Contains(before.Samples, e) })
	}
	part := int64(leastGain)
	if swings {
		part = leastSwingingGain
	}
	t.grows = t.bytes >= max(int64(s.size())/part, leastGainedBytes)
	if t.turnsOver && len(sizes) > 2 { // it may keep rising by chance, but seldom at an even pace
		t.grows = t.grows && growth.Steady(sizes) > 0
	} else if len(sizes) > 2 {
		t.grows = t.grows && keepsRising(sizes)
	}
	return t
}

// mayHaveGainedOnce takes a gain between two dumps, in a holding that the histograms cannot follow.
func (a *analysis) mayHaveGainedOnce(s *Suspect, at *site, gain int64) bool {
	isOneArray := len(s.Contents) == 1 && s.Instances == 1 && a.Classes[s.Contents[0].key].IsArray()
	if isOneArray && len(a.series) > 2 && !a.isBuilder(at) { // a buffer, whichever collection lies on the way to it
		return true
	}
	return (at.kind == kindRoot || !a.canGrow(at, s.size())) && a.mayBePassing(gain)
}

// mayBePassing tells whether the histograms speak against a gain: a dump can catch a thread amid a piece of work.
func (a *analysis) mayBePassing(gain int64) bool {
	totals := make([]int64, len(a.series))
	for i, counts := range a.series {
		for _, row := range counts {
			totals[i] += row.bytes
		}
	}
	return len(totals) > 2 && growth.Steady(totals) < gain/2
}

// keepsRising holds for a series that gains in each half, and never loses more than the JDK's own coming and going.
func keepsRising(sizes []int64) bool {
	for i := 1; i < len(sizes); i++ {
		if sizes[i] < sizes[i-1]-leastGainedBytes {
			return false
		}
	}
	middle, last := sizes[len(sizes)/2], sizes[len(sizes)-1]
	leastHalf := max((last-sizes[0])/50, 1)
	return middle-sizes[0] >= leastHalf && last-middle >= leastHalf
}

// shedsGarbage tells whether objects of the class that piles up also die, as those of a queue or a cache do.
func (a *analysis) shedsGarbage(s *Suspect) bool {
	const leastDead, leastDeadShare = 20, 500
	if a.evidence.Uncollected == nil || len(a.series) == 0 {
		return false
	}
	name := s.Class
	var usualSize int64
	if i := slices.IndexFunc(s.Contents, func(share Share) bool { return share.Class == s.Class }); i >= 0 {
		name = a.Classes[s.Contents[i].key].Name // which differs for an array
		usualSize = int64(s.Contents[i].Shallow / max(s.Contents[i].Instances, 1))
	}
	all, live := countsOf([]*pb.Histogram{a.evidence.Uncollected})[0][name], a.series[len(a.series)-1][name]
	dead, deadBytes := all.instances-live.instances, all.bytes-live.bytes
	areMany := dead >= max(leastDead, int64(s.Instances)/leastDeadShare) && deadBytes >= live.bytes/leastDeadShare
	return areMany && deadBytes >= dead*usualSize/4 // far smaller arrays are another's, such as those of strings
}

// sizesOverTime has a size for each histogram, of which only the differences mean something.
// It is empty if the holding's classes are mostly others'.
func (a *analysis) sizesOverTime(s *Suspect) (sizes []int64) {
	if len(a.series) < 2 {
		return nil
	}
	last := a.series[len(a.series)-1]
	add := func(size func(classCounts) int64) {
		if sizes == nil {
			sizes = make([]int64, len(a.series))
		}
		for i, counts := range a.series {
			sizes[i] += size(counts)
		}
	}
	if s.Kind == kindLoader || s.Native > 0 { // a histogram has only their number
		if 2*int64(s.Instances) >= last[s.Class].instances {
			each := int64(s.size() / max(s.Instances, 1))
			if s.Kind == kindLoader {
				each = max(each, leastGainedBytes/2) // for its metaspace
			}
			add(func(counts classCounts) int64 { return counts[s.Class].instances * each })
		}
		return sizes
	}
	// A class of the entries' own, such as a map's nodes, tells the growth where the bytes are in a common one.
	var marker *Share
	var covered uint64
	var perEntry []int64
	for i, share := range s.Contents {
		name := a.Classes[share.key].Name
		if last[name].instances == 0 || 2*int64(share.Shallow) < last[name].bytes {
			continue
		}
		add(func(counts classCounts) int64 { return counts[name].bytes })
		covered += share.Shallow
		if share.Instances >= s.Instances/2 {
			marker = cmp.Or(marker, &s.Contents[i])
			perEntry = append(perEntry, last[name].instances-a.series[0][name].instances)
		}
	}
	switch {
	case marker == nil && 2*covered < s.Retained:
		return nil
	case s.Instances >= manyEntries && slices.Contains(perEntry, 0) && slices.Max(perEntry) > 0:
		return make([]int64, len(a.series)) // its entries are as many as before, so the new objects are another's
	case 2*covered < s.Retained:
		sizes = nil
		name, each := a.Classes[marker.key].Name, int64(s.Retained/marker.Instances)
		add(func(counts classCounts) int64 { return counts[name].instances * each })
	}
	return sizes
}

// find returns what a report says of the same holding.
func (r *Report) find(s *Suspect) (Suspect, bool) {
	listed := slices.Concat(r.Findings, r.Large)
	for _, other := range listed {
		if other.Kind == s.Kind && (other.Class == s.Class || s.Native == 0) && sameHolder(other.Holder, s.Holder) {
			return other, true
		}
	}
	for _, other := range listed {
		if s.scattered && other.scattered && other.Class == s.Class { // each dump names its holder by chance
			return other, true
		}
	}
	return Suspect{}, false
}

var lineNumbers = pattern(`:\d+\)`)

// sameHolder overlooks the line that a local variable's method has got to.
func sameHolder(a, b string) bool {
	return lineNumbers().ReplaceAllString(a, ")") == lineNumbers().ReplaceAllString(b, ")")
}
