package leaks

import (
	"math"
	"slices"
	"strings"

	"govm/tools/hprof"
	"govm/tools/output"
)

// bound is a limit on the entries of a site.
type bound struct {
	name string
	// used is in the unit of limit, which for some caches is a weight.
	limit, used int64
	// certain says that a library or an LRU map enforces it. Otherwise only its name and its value suggest so.
	certain bool
}

var (
	boundNames = pattern(`(?i)max|limit|cap|bound|size|entries|keep`)
	queues     = pattern(`Queue|Deque|LinkedList`)
	// fixedSizes are the collections that cannot grow.
	fixedSizes = pattern(`Immutable|Arrays\$ArrayList|Unmodifiable|AtomicReferenceArray`)
)

// parts are the objects from a site's holder to its store, and the first few of the store's own.
func (s *site) parts() []uint32 {
	const inside, most = 4, 24
	end := min(max(slices.Index(s.path, s.store), s.at)+inside, len(s.path)-1)
	return s.path[max(s.at, end-most):end]
}

func (a *analysis) boundOf(s *site) (bound, bool) {
	for _, node := range s.parts() {
		if b, found := a.libraryBound(node); found {
			return b, true
		}
	}
	var best bound
	for _, node := range s.parts() {
		for name, field := range a.ownNumbers(node) {
			limit, _ := field.Integer()
			isCounter := limit == s.entries && strings.EqualFold(field.Name, "size")
			fits := limit >= s.entries-s.entries/10 && boundNames().MatchString(field.Name) && !isCounter
			if fits && (best.name == "" || limit < best.limit || limit == best.limit && name < best.name) {
				best = bound{name: name, limit: limit, used: s.entries}
			}
		}
	}
	best.certain = a.isOwnLRU(s.store)
	return best, best.name != ""
}

// libraryBound knows the JDK's blocking queues, and the caches of Guava and Caffeine.
func (a *analysis) libraryBound(node uint32) (bound, bool) {
	class := a.Class(node)
	if class.Is("java.util.concurrent.ArrayBlockingQueue") {
		return bound{"its capacity", a.Array(a.Follow(node, "items")).Length, a.sizeOf(node), true}, true
	}
	for _, fields := range [][2]string{
		{"capacity", "count"}, {"maxSegmentWeight", "totalWeight"}, {"maximum", "weightedSize"},
	} {
		limit, _ := a.Number(node, fields[0])
		used, counted := a.Number(node, fields[1])
		if counted && a.role(node) == container && limit > 0 && limit != math.MaxInt32 {
			return bound{"its " + fields[0], limit, used, true}, true
		}
	}
	return bound{}, false
}

// ownNumbers are the integers that the program has in an object, in its class, and in the class around that.
func (a *analysis) ownNumbers(node uint32) map[string]hprof.Field {
	numbers := map[string]hprof.Field{}
	class := a.Class(node)
	if a.IsClass(node) && a.Mirrored[node] != nil {
		class = a.Mirrored[node]
	}
	if class.LoaderID == 0 || a.isLibrary(class.Name) {
		return nil
	}
	add := func(owner string, fields []hprof.Field) {
		for _, field := range fields {
			if _, isInteger := field.Integer(); isInteger {
				numbers[owner+"."+strings.TrimPrefix(field.Name, "val$")] = field
			}
		}
	}
	add(class.Name, a.Fields(node))
	outer, _, _ := strings.Cut(class.Name, "$")
	for _, c := range a.Classes {
		if c == class || c.Name == outer && c.LoaderID == class.LoaderID {
			add(c.Name, c.Statics)
		}
	}
	return numbers
}

// protects tells whether a holding of some size reaches the bound before it fills the heap.
func (b bound) protects(size, maxHeap uint64) bool {
	const nearlyFull, mostGrowth = 1.25, 4
	factor := float64(b.limit) / float64(max(b.used, 1))
	if maxHeap != 0 && b.certain {
		return factor <= nearlyFull || factor*float64(size) < 0.8*float64(maxHeap)
	}
	return factor <= nearlyFull || b.certain && factor <= mostGrowth
}

func (b bound) String() string { return b.name + " is " + output.Grouped(uint64(b.limit)) }

// canGrow tells whether a site is more than an array, or a fixed collection, or a single object.
func (a *analysis) canGrow(s *site, size uint64) bool {
	if s.kind == kindThreadLocal && a.Class(s.store).Name == "java.lang.ThreadLocal$ThreadLocalMap" {
		const mostScratch = 32 << 20 // a plain array for each thread is usually a buffer that is meant to stay
		return !a.Class(s.entry()).IsArray() || size > mostScratch
	}
	isBuilder := func(n uint32) bool { return a.Class(n).Is("java.lang.AbstractStringBuilder") }
	if slices.ContainsFunc(s.parts(), isBuilder) || strings.HasSuffix(s.phrase, "ByteArrayOutputStream.buf") {
		return true
	}
	if a.Class(s.store).IsArray() { // one with room to spare is that of a program's own list or map
		return s.kind == kindField && s.entries < a.Array(s.store).Length
	}
	return s.store != 0 && !fixedSizes().MatchString(a.Class(s.store).Name)
}

// removes tells whether a collection shows that a good part of its entries have been removed again.
func (a *analysis) removes(s *site) bool {
	c, ok := a.Collection(s.store)
	if !ok {
		return false
	}
	class := a.Class(c.Store)
	if class.Is("java.util.ArrayDeque") {
		return a.Value(c.Store, "head") != 0 && a.Value(c.Store, "tail") != 0
	}
	if class.LoaderID == 0 && a.Value(c.Store, "accessOrder") != 0 { // it counts reads too, and evicts nothing
		return false
	}
	changes, _ := a.Number(c.Store, "modCount")
	if a.isOwnLRU(s.store) {
		return changes > s.entries
	}
	return changes > 2*s.entries
}

// isOwnLRU knows the usual way to write an LRU cache, a subclass of LinkedHashMap.
func (a *analysis) isOwnLRU(store uint32) bool {
	c, ok := a.Collection(store)
	return ok && a.Class(c.Store).LoaderID != 0 && a.Class(c.Store).Is("java.util.LinkedHashMap")
}

// isQueue tells whether a site's length may swing widely in a healthy program.
func (a *analysis) isQueue(s *site) bool { return queues().MatchString(a.Class(s.store).Name) }

// wasLarger goes by a collection's array, which never shrinks: a batch that is filled and flushed has room to spare.
func (a *analysis) wasLarger(s *site) bool {
	c, ok := a.Collection(s.store)
	if !ok {
		return false
	}
	// A list's array grows by half when it is full, and a map's doubles when it is three quarters full.
	const listSlack, mapSlack = 1.55, 2.75
	capacity := func(field string) float64 { return float64(a.Array(a.Follow(c.Store, field)).Length) }
	entries := float64(s.entries)
	return capacity("elementData") > listSlack*entries || capacity("table") > mapSlack*entries
}
