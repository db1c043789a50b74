package leaks

import (
	"cmp"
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
	cacheNames = pattern(`(?i)cache|lru`)
	// limitNames has as its group what is limited, such as the Memory of maxMemory.
	limitNames = pattern(`^_?(?:max(?:imum)?|limit|capacity)(\w*)$`)
	// lruNames includes anonymous classes.
	lruNames = pattern(`(?i)(cache|lru)[^.]*$|\$\d+$`)
	queues   = pattern(`Queue|Deque|LinkedList`)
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
		if b, found := a.cacheBound(node, s.entries); found {
			return b, true
		}
	}
	if b, found := a.onlyNumber(s); found {
		return b, true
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

// cacheBound reads the limit of a program's own cache. That is measured against a field that is named alike, as
// maxMemory is against usedMemory, or else against the entries.
func (a *analysis) cacheBound(node uint32, entries int64) (bound, bool) {
	class := a.Class(node)
	simpleName := class.Name[strings.LastIndexByte(class.Name, '.')+1:]
	if class.LoaderID == 0 || a.isLibrary(class.Name) || !cacheNames().MatchString(simpleName) {
		return bound{}, false
	}
	for _, field := range a.Fields(node) {
		match := limitNames().FindStringSubmatch(field.Name)
		if match == nil {
			continue
		}
		limit, _ := field.Integer()
		used, isKnown := a.useOf(node, match[1])
		if !isKnown && slices.Contains([]string{"", "Size", "Entries", "Items", "Capacity"}, match[1]) {
			used = entries
		}
		if used > 0 && used < limit { // one that equals the use may only record its peak
			return bound{class.Name + "." + field.Name, limit, used, true}, true
		}
	}
	return bound{}, false
}

// useOf finds the field that says how much of something, such as "Memory", an object has.
func (a *analysis) useOf(node uint32, what string) (used int64, isKnown bool) {
	for _, field := range a.Fields(node) {
		for _, prefix := range []string{"", "used", "current", "total"} {
			if strings.EqualFold(field.Name, prefix+what) {
				return field.Integer()
			}
		}
	}
	return 0, false
}

// onlyNumber takes the one integer that an LRU map adds to LinkedHashMap for its limit, whatever its name.
func (a *analysis) onlyNumber(s *site) (bound, bool) {
	if !a.isOwnLRU(s.store) {
		return bound{}, false
	}
	c, _ := a.Collection(s.store)
	numbers := slices.DeleteFunc(a.Fields(c.Store), func(field hprof.Field) bool {
		_, isInteger := field.Integer()
		return !isInteger || slices.Contains([]string{"size", "modCount", "threshold", "putMode"}, field.Name)
	})
	if len(numbers) != 1 {
		return bound{}, false
	}
	limit, _ := numbers[0].Integer()
	name := a.Class(c.Store).Name + "." + strings.TrimPrefix(numbers[0].Name, "val$")
	return bound{name, limit, s.entries, true}, limit > s.entries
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
	if maxHeap == 0 {
		maxHeap = max(usualHeap, (mostGrowth+1)*size)
	}
	return b.factor() <= nearlyFull || b.certain && b.factor()*float64(size) < 0.8*float64(maxHeap)
}

// usualHeap stands in for the limit of the heap, which a dump does not show.
const usualHeap = 1 << 30

// factor is by how much a holding may yet grow.
func (b bound) factor() float64 { return float64(b.limit) / float64(max(b.used, 1)) }

func (b bound) String() string { return b.name + " is " + output.Grouped(uint64(b.limit)) }

// canGrow tells whether a site is more than an array, or a fixed collection, or a single object.
func (a *analysis) canGrow(s *site, size uint64) bool {
	if s.kind == kindThreadLocal && a.Class(s.store).Name == "java.lang.ThreadLocal$ThreadLocalMap" {
		const mostScratch = 32 << 20 // a plain array for each thread is usually a buffer that is meant to stay
		return !a.Class(s.entry()).IsArray() || size > mostScratch
	}
	if a.isBuilder(s) {
		return true
	}
	if a.Class(s.store).IsArray() { // one with room to spare is that of a program's own list or map
		return s.kind == kindField && s.entries < a.Array(s.store).Length
	}
	return s.store != 0 && !fixedSizes().MatchString(a.Class(s.store).Name)
}

// isBuilder tells the JDK's buffers that are there to be appended to.
func (a *analysis) isBuilder(s *site) bool {
	holdsText := func(n uint32) bool { return a.Class(n).Is("java.lang.AbstractStringBuilder") }
	return slices.ContainsFunc(s.parts(), holdsText) || strings.HasSuffix(s.phrase, "ByteArrayOutputStream.buf")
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

// mayBeFilling tells a map that is written like an LRU cache, and still leaves the heap much room. Its limit may be a
// number in its code, which a dump does not have.
func (a *analysis) mayBeFilling(s *site, size uint64) bool {
	if !a.isOwnLRU(s.store) || size >= cmp.Or(a.evidence.MaxHeap, usualHeap)/4 {
		return false
	}
	c, _ := a.Collection(s.store)
	return a.Value(c.Store, "accessOrder") != 0 || lruNames().MatchString(a.Class(c.Store).Name)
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
