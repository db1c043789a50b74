package objects

import (
	"strings"
	"sync"
)

// layout is how a class of collections keeps its entries, in JDK 8 to 25.
type layout struct {
	// wraps is the field with the collection that does the work. If it is null or absent, walk does.
	wraps string
	walk  walk
	// size is the field with the number of entries, if there is one.
	size            string
	isMap, keysOnly bool
}

type walk func(w *walker, node uint32)

// layouts is by class name, less "java.util.". A subclass has the layout of its superclass.
var layouts = sync.OnceValue(func() map[string]*layout {
	const guava, caffeine = "com.google.common.cache.LocalCache", "com.github.benmanes.caffeine.cache."
	return map[string]*layout{
		"HashMap":                          {isMap: true, size: "size", walk: hashTable},
		"WeakHashMap":                      {isMap: true, size: "size", walk: hashTable},
		"Hashtable":                        {isMap: true, size: "count", walk: hashTable},
		"Properties":                       {isMap: true, size: "count", walk: hashTable, wraps: "map"},
		"LinkedHashMap":                    {isMap: true, size: "size", walk: linkedMap},
		"TreeMap":                          {isMap: true, size: "size", walk: treeMap},
		"IdentityHashMap":                  {isMap: true, size: "size", walk: pairs},
		"EnumMap":                          {isMap: true, size: "size", walk: enumMap},
		"ImmutableCollections$MapN":        {isMap: true, size: "size", walk: pairs},
		"ImmutableCollections$Map1":        {isMap: true, walk: onePair("k0", "v0")},
		"Collections$SingletonMap":         {isMap: true, walk: onePair("k", "v")},
		"Collections$EmptyMap":             {isMap: true, walk: inFields()},
		"concurrent.ConcurrentHashMap":     {isMap: true, size: "baseCount", walk: hashTable},
		"concurrent.ConcurrentSkipListMap": {isMap: true, walk: skipList},
		guava:                              {isMap: true, walk: segments},

		"java.lang.ThreadLocal$ThreadLocalMap": {isMap: true, size: "size", walk: hashTable},

		"ArrayList":                        {size: "size", walk: ring("elementData", "", "size")},
		"Vector":                           {size: "elementCount", walk: ring("elementData", "", "elementCount")},
		"Arrays$ArrayList":                 {walk: ring("a", "", "")},
		"ImmutableCollections$ListN":       {walk: ring("elements", "", "")},
		"concurrent.CopyOnWriteArrayList":  {walk: ring("array", "", "")},
		"concurrent.ArrayBlockingQueue":    {size: "count", walk: ring("items", "takeIndex", "count")},
		"ArrayDeque":                       {walk: arrayDeque},
		"PriorityQueue":                    {size: "size", walk: sparse("queue")},
		"TaskQueue":                        {size: "size", walk: sparse("queue")},
		"concurrent.PriorityBlockingQueue": {size: "size", walk: sparse("queue")},
		"ImmutableCollections$SetN":        {size: "size", walk: sparse("elements")},
		"ImmutableCollections$List12":      {walk: inFields("e0", "e1")},
		"ImmutableCollections$Set12":       {walk: inFields("e0", "e1")},
		"Collections$SingletonList":        {walk: inFields("element")},
		"Collections$SingletonSet":         {walk: inFields("element")},
		"Collections$EmptyList":            {walk: inFields()},
		"Collections$EmptySet":             {walk: inFields()},
		"RegularEnumSet":                   {walk: enumSet},
		"LinkedList":                       {size: "size", walk: linkedList},
		"concurrent.LinkedBlockingDeque":   {size: "count", walk: linkedList},
		"concurrent.LinkedBlockingQueue":   {size: "count", walk: linkedQueue},
		"concurrent.ConcurrentLinkedQueue": {walk: linkedQueue},
		"concurrent.ConcurrentLinkedDeque": {walk: linkedQueue},
		"concurrent.LinkedTransferQueue":   {walk: linkedQueue},

		"concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue": {size: "size", walk: sparse("queue")},

		"HashSet":                          {wraps: "map", keysOnly: true},
		"TreeSet":                          {wraps: "m", keysOnly: true},
		"Collections$SetFromMap":           {wraps: "m", keysOnly: true},
		"concurrent.ConcurrentSkipListSet": {wraps: "m", keysOnly: true},
		"concurrent.ConcurrentHashMap$KeySetView": {wraps: "map", keysOnly: true},
		"concurrent.CopyOnWriteArraySet":          {wraps: "al"},
		"concurrent.DelayQueue":                   {wraps: "q"},
		"Collections$UnmodifiableCollection":      {wraps: "c"},
		"Collections$SynchronizedCollection":      {wraps: "c"},
		"Collections$CheckedCollection":           {wraps: "c"},
		"Collections$UnmodifiableMap":             {wraps: "m"},
		"Collections$SynchronizedMap":             {wraps: "m"},
		"Collections$CheckedMap":                  {wraps: "m"},

		guava + "$LocalManualCache":                                {wraps: "localCache"},
		caffeine + "BoundedLocalCache$BoundedLocalManualCache":     {wraps: "cache"},
		caffeine + "UnboundedLocalCache$UnboundedLocalManualCache": {wraps: "cache"},
		caffeine + "BoundedLocalCache":                             {isMap: true, walk: caffeineNodes},
		caffeine + "UnboundedLocalCache":                           {wraps: "data"},
	}
})

func hashTable(w *walker, node uint32) {
	for _, table := range []string{"table", "nextTable"} { // a ConcurrentHashMap has both while it grows
		for bin := range w.slots(w.Follow(node, table)) {
			switch name := w.Class(bin).Name; {
			case strings.HasSuffix(name, "$ForwardingNode"), strings.HasSuffix(name, "$ReservationNode"):
				continue
			case strings.HasSuffix(name, "$TreeBin"):
				bin = w.Follow(bin, "first")
			}
			w.bin(bin)
		}
	}
}

func (w *walker) bin(first uint32) {
	for e := range w.chain(first, "next") {
		w.emit(w.either(e, "key", "referent"), w.either(e, "value", "val"))
	}
}

func segments(w *walker, node uint32) {
	for segment := range w.slots(w.Follow(node, "segments")) {
		for bin := range w.slots(w.Follow(segment, "table", "array")) {
			for e := range w.chain(bin, "next") {
				w.emit(w.either(e, "key", "referent"), w.Follow(e, "valueReference", "referent"))
			}
		}
	}
}

func caffeineNodes(w *walker, node uint32) {
	yield := w.yield
	w.yield = func(e Entry) bool { return yield(Entry{e.Key, w.Follow(e.Value, "value")}) }
	hashTable(w, w.Follow(node, "data"))
}

func linkedMap(w *walker, node uint32) {
	for e := range w.chain(w.Follow(node, "head"), "after") {
		w.emit(w.Follow(e, "key"), w.Follow(e, "value"))
	}
}

func treeMap(w *walker, node uint32) {
	var above []uint32
	for e := w.Follow(node, "root"); w.steps > 0; e = w.Follow(e, "right") {
		for left := range w.chain(e, "left") {
			above = append(above, left)
		}
		if len(above) == 0 {
			return
		}
		e, above = above[len(above)-1], above[:len(above)-1]
		w.emit(w.Follow(e, "key"), w.Follow(e, "value"))
	}
}

func skipList(w *walker, node uint32) {
	for e := range w.chain(w.Follow(node, "head", "node"), "next") {
		if key, value := w.Follow(e, "key"), w.either(e, "value", "val"); key != 0 && value != 0 {
			w.emit(key, value)
		}
	}
}

// pairs is a table with each value after its key.
func pairs(w *walker, node uint32) {
	table := w.Array(w.Follow(node, "table"))
	for i := int64(0); i < table.Length && w.steps > 0; i += 2 {
		if key := w.Target(table.At(i)); key != 0 {
			w.emit(key, w.Target(table.At(i+1)))
		}
	}
}

func enumMap(w *walker, node uint32) {
	keys := w.Array(w.Follow(node, "keyUniverse"))
	for i, value := range w.Array(w.Follow(node, "vals")).All() {
		if value.Value != 0 {
			w.emit(w.Target(keys.At(i)), w.Target(value))
		}
	}
}

func enumSet(w *walker, node uint32) {
	present := w.Value(node, "elements")
	for i, constant := range w.Array(w.Follow(node, "universe")).All() {
		if present>>i&1 != 0 {
			w.emit(0, w.Target(constant))
		}
	}
}

func onePair(key, value string) walk {
	return func(w *walker, node uint32) { w.emit(w.Follow(node, key), w.Follow(node, value)) }
}

// inFields is a collection of up to two elements. A bare Object stands for a second one that is absent.
func inFields(names ...string) walk {
	return func(w *walker, node uint32) {
		for i, name := range names {
			if element := w.Follow(node, name); i == 0 || element != 0 && w.Class(element).Name != "java.lang.Object" {
				w.emit(0, element)
			}
		}
	}
}

// ring is an array that is used from the index in one field, for the count in another. Either may be absent.
func ring(array, first, count string) walk {
	return func(w *walker, node uint32) {
		elements := w.Array(w.Follow(node, array))
		start, _ := w.Number(node, first)
		length, counted := w.Number(node, count)
		if !counted {
			length = elements.Length
		}
		for i := int64(0); i < min(length, elements.Length) && w.steps > 0; i++ {
			w.emit(0, w.Target(elements.At((start+i)%elements.Length)))
		}
	}
}

func arrayDeque(w *walker, node uint32) {
	yield := w.yield
	w.yield = func(e Entry) bool { return e.Value != 0 && yield(e) }
	ring("elements", "head", "")(w, node)
}

func sparse(array string) walk {
	return func(w *walker, node uint32) {
		for element := range w.slots(w.Follow(node, array)) {
			w.emit(0, element)
		}
	}
}

func linkedList(w *walker, node uint32) {
	for link := range w.chain(w.Follow(node, "first"), "next") {
		w.emit(0, w.Follow(link, "item"))
	}
}

// linkedQueue has links without an item, at its head and where one was removed.
func linkedQueue(w *walker, node uint32) {
	for link := range w.chain(w.Follow(node, "head"), "next") {
		if item := w.Follow(link, "item"); item != 0 {
			w.emit(0, item)
		}
	}
}
