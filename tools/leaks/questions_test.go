package leaks

// These tests of packages objects, browse, query and waits are here to share the dumps that are written by hand.

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/tools/browse"
	"govm/tools/bulk"
	"govm/tools/hprof"
	"govm/tools/objects"
	"govm/tools/query"
	"govm/tools/waits"
)

func heapOf(data []byte) (*objects.Heap, error) {
	dump, err := hprof.Read(bytes.NewReader(data), int64(len(data)), quiet)
	if err != nil {
		return nil, err
	}
	return objects.Load(dump, nil)
}

// cartsDump has a cart with a user, an array of that user and a map that claims 7 entries, and a cart with only nulls.
// Two loaders define the class Shop, and only the second has carts.
func cartsDump() []byte {
	names := []string{
		1: "Cart", "User", "java/util/HashMap", "[Ljava/lang/Object;", "Shop", "Shop",
		"user", "items", "notes", "active", "size", "CARTS",
	}
	return pack(preamble(names), record(0x0C, pack(
		class(1, 0, 0, none, uint16(3), 7, ref, 8, ref, 9, ref), class(2, 0, 0, none, one, 10, byte(4)),
		class(3, 0, 0, none, one, 11, byte(10)), class(4, 0, 0, none, none),
		class(5, 0, 0, one, 12, ref, 0, none), class(6, 0, 0, one, 12, ref, 30, none),
		byte(0x21), 20, 0, 1, 12, 22, 31, 23, byte(0x21), 21, 0, 1, 12, 0, 0, 0,
		byte(0x21), 22, 0, 2, 1, true, byte(0x21), 23, 0, 3, 4, 7,
		byte(0x22), 30, 0, 2, 4, 20, 21, byte(0x22), 31, 0, 1, 4, 22,
		byte(5), 5, byte(5), 6,
	)))
}

func TestNullEndsNoQuery(t *testing.T) {
	heap := must.Get(heapOf(cartsDump()))
	for expression, want := range map[string]string{
		"user.active && true":         "true false",
		"user.active or false":        "true false",
		"!user.active":                "false true",
		"user.active ? 1 : 2":         "1 2",
		"any(items, #.active)":        "true <nil>",
		"count([user, nil], .active)": "1 0",
		"len(items[0:1])":             "1 0",
		"abs(-notes.size ** 2)":       "49 <nil>",
		"upper(className(user))":      "USER <nil>",
		`notes["size"]`:               "<nil> <nil>",
		"user.size":                   "<nil> <nil>",
		"user.activ":                  "User has no field activ, nor has any other class",
		"notes.size && true":          "7 is not true or false",
	} {
		r, err := query.Query{Class: "Cart", Select: expression, Limit: 2}.Run(heap)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%v %v", r.Instances[0].Value, r.Instances[1].Value)
		}
		if !strings.Contains(got, want) || (err != nil) != (strings.Count(want, " ") > 1) {
			t.Errorf("%s: %s, want %s", expression, got, want)
		}
	}
}

func TestOfTwoClassesWithOneNameTheLargerIsFound(t *testing.T) {
	heap := must.Get(heapOf(cartsDump()))
	node, namesakes, err := heap.Find("Shop.CARTS")
	if err != nil || heap.ID(node) != 30 || len(namesakes) != 2 {
		t.Errorf("%#x among %v: %v", heap.ID(node), namesakes, err)
	}
}

func TestACircularHierarchyIsAFlaw(t *testing.T) {
	classes := pack(class(1, 2, 0, none, none), class(2, 1, 0, none, none))
	heap := must.Get(heapOf(pack(preamble([]string{1: "A", "B"}), record(0x0C, classes))))
	if !strings.Contains(heap.Flaw, "form a circle") {
		t.Errorf("the flaw is %q", heap.Flaw)
	}
}

func TestTheBacklogOfAForkJoinPool(t *testing.T) {
	names := []string{
		1: "Worker", "java/util/concurrent/ForkJoinPool", "Queue", "[LQueue;", "tid", "pool", "queues", "top", "base",
	}
	const integer, long = byte(10), byte(11)
	heap := must.Get(heapOf(pack(preamble(names), record(0x0C, pack(
		class(1, 0, 0, none, two, 5, long, 6, ref), class(2, 0, 0, none, one, 7, ref),
		class(3, 0, 0, none, two, 8, integer, 9, integer), class(4, 0, 0, none, none),
		byte(0x21), 20, 0, 1, 12, int64(7), 21, byte(0x21), 21, 0, 2, 4, 22, byte(0x22), 22, 0, 3, 4, 23, 0, 24,
		byte(0x21), 23, 0, 3, 8, 9, 5, byte(0x21), 24, 0, 3, 8, 1, -1, byte(8), 20, 1, 1,
	)))))
	if tasks, known := waits.Of(heap).Backlog(7); tasks != 6 || !known {
		t.Errorf("%d tasks, known: %v", tasks, known)
	}
}

func FuzzQueries(f *testing.F) {
	f.Add("Shop.CARTS", `any(items, #.active) && notes.size > 1`, `notes["a"] ?? user`)
	f.Add("0x14.user", `let u = user; !u.active`, `retained(user) % 3`)
	heap := must.Get(heapOf(cartsDump()))
	f.Fuzz(func(t *testing.T, name, where, shown string) {
		if node, _, err := heap.Find(name); err == nil && node == 0 {
			t.Errorf("%s was found, and is null", name)
		}
		for _, q := range []query.Query{{Where: where, Select: shown}, {Group: shown, Sum: where}} {
			q.Class, q.Limit = "Cart", 2
			if r, err := q.Run(heap); err == nil && r.Rows > 2 {
				t.Errorf("%d rows for two carts", r.Rows)
			}
		}
	})
}

// FuzzLookingInside damages the dump. An index must give back the heap that it was made of.
func FuzzLookingInside(f *testing.F) {
	f.Add(cartsDump())
	f.Add(leakyDump())
	describe := func(heap *objects.Heap) string {
		text := fmt.Sprint(len(browse.Threads(heap)))
		for node := uint32(1); int(node) < heap.Nodes(); node++ {
			_, members := browse.Members(heap, node, 3)
			_, referrers := browse.Referrers(heap, node, 3)
			paths, _ := browse.Paths(heap, node, 3)
			text += fmt.Sprintln(heap.Object(node), heap.DescribeNode(node), members, referrers, len(paths))
		}
		return text
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		heap, err := heapOf(data)
		if err != nil {
			return
		}
		want := describe(heap)
		if heap.Flaw != "" {
			return
		}
		var index bytes.Buffer
		heap.Save(bulk.Saving(&index))
		restored := must.Get(objects.Restore(bytes.NewReader(data), int64(len(data)), bulk.Loading(index.Bytes())))
		if got := describe(restored); got != want {
			t.Errorf("the dump has\n%s\nand its index\n%s", want, got)
		}
	})
}
