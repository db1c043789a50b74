package leaks

import (
	"fmt"
	"math"
	"slices"

	"govm/tools/output"
)

// resource is a class whose instances own memory outside the heap.
type resource struct {
	kind, class, memory, advice string
	// size is 0 for an instance that has given its memory back, or owns none.
	size func(a *analysis, node uint32) uint64
	// isSuspect tells whether what one holder has is a finding without growth.
	isSuspect func(instances, size uint64) bool
}

// leastNative is the size from which a holder of native memory is listed.
const leastNative = 4 << 20

// from suspects so many small instances, or fewer that are very large.
func from(many uint64) func(instances, size uint64) bool {
	return func(instances, size uint64) bool {
		return instances >= many && size >= 16<<20 || instances >= 16 && size >= 128<<20
	}
}

func resources() []resource {
	const end = "call end() on each when it is done, or close the stream that owns it"
	zlib := func(size uint64) func(*analysis, uint32) uint64 {
		return func(a *analysis, node uint32) uint64 {
			return size * min(a.Value(a.Follow(node, "zsRef"), "address"), 1)
		}
	}
	buffer := func(isMapped bool) func(*analysis, uint32) uint64 {
		return func(a *analysis, node uint32) uint64 {
			cleaner := a.Follow(node, "cleaner") // which a view of another buffer lacks
			if a.Value(cleaner, "thunk")|a.Value(cleaner, "action") == 0 || (a.Value(node, "fd") != 0) != isMapped {
				return 0
			}
			return a.Value(node, "capacity")
		}
	}
	never := func(_, _ uint64) bool { return false } // a store may well map all its files
	return []resource{
		{
			kindDirect, "java.nio.DirectByteBuffer", "direct memory",
			"let go of each buffer when it is done, or reuse a bounded pool of them", buffer(false), from(64),
		},
		{
			kindMapped, "java.nio.DirectByteBuffer", "mapped files",
			"let go of each buffer when it is done: only then is its file unmapped", buffer(true), never,
		},
		{kindZlib, "java.util.zip.Deflater", "zlib memory (an estimate)", end, zlib(256 << 10), from(100)},
		{kindZlib, "java.util.zip.Inflater", "zlib memory (an estimate)", end, zlib(40 << 10), from(400)},
	}
}

// nativeHolding is the instances of a resource that one holder has.
type nativeHolding struct {
	site
	// class is that of the first instance, which may be a subclass of the resource's.
	class                       string
	instances, native, retained uint64
}

func (a *analysis) nativeSuspects() (suspects []Suspect) {
	for _, r := range resources() {
		holdings, exact := a.nativeHoldings(r)
		for _, h := range holdings {
			if h.native >= leastNative {
				suspects = append(suspects, a.nativeSuspect(r, h, exact))
			}
		}
	}
	return suspects
}

// nativeHoldings groups the instances by holder. Of very many, or with very long paths, it takes every so many.
func (a *analysis) nativeHoldings(r resource) (holdings []*nativeHolding, exact bool) {
	const mostPaths, mostSteps = 5000, 20_000_000
	var owners []uint32
	var total uint64
	for node := range a.Instances(a.ClassesNamed(r.class)) {
		if size := r.size(a, node); size > 0 && a.Reachable(node) {
			owners = append(owners, node)
			total += size
		}
	}
	a.native[r.kind] += total
	if total < leastNative {
		return nil, true
	}
	paths := min(mostPaths, mostSteps/len(a.Path(owners[len(owners)/2]))+1)
	stride := (len(owners) + paths - 1) / paths
	byHolder := map[string]*nativeHolding{}
	for i := 0; i < len(owners); i += stride {
		s := a.siteOf(owners[i])
		if byHolder[s.name] == nil {
			byHolder[s.name] = &nativeHolding{site: s, class: a.Class(owners[i]).Name}
			holdings = append(holdings, byHolder[s.name])
		}
		h, weight := byHolder[s.name], uint64(min(stride, len(owners)-i))
		h.instances += weight
		h.native += weight * r.size(a, owners[i])
		h.retained += weight * a.Retained[owners[i]]
	}
	return largest(holdings, math.MaxInt, func(h *nativeHolding) uint64 { return h.native }), stride == 1
}

func (a *analysis) nativeSuspect(r resource, h *nativeHolding, exact bool) Suspect {
	holder := a.placed(h.holder, h.path)
	s := Suspect{
		Holder: holder.name, Retained: h.retained, Percent: a.percent(h.retained), Native: h.native,
		Class: h.class, Instances: h.instances, Path: a.Steps(h.path), Contents: []Share{},
	}
	s.Kind = r.kind
	s.Try = []string{r.advice}
	s.Title = fmt.Sprintf("%s of %s in %s %s, held by %s",
		output.Bytes(h.native), r.memory, output.Grouped(h.instances), h.class, holder.phrase)
	if !exact {
		s.Note("The figures are from a sample of the instances.")
	}
	a.sample(&s, &h.site)
	a.judge(&s, &h.site)
	if s.Verdict == Unbounded && !r.isSuspect(h.instances, h.native) {
		s.Verdict = Modest
	}
	return s
}

// NativeGrowth is how much the holdings of direct buffers and zlib streams were seen to grow.
func (r *Report) NativeGrowth() (size uint64) {
	for _, s := range slices.Concat(r.Findings, r.Large) {
		if s.Native > 0 && s.Kind != kindMapped && s.Growth != nil {
			size += uint64(max(*s.Growth, 0))
		}
	}
	return size
}
