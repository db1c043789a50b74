package leaks

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"govm/attach/report"
	"govm/internal/must"
	"govm/internal/need"
	"govm/tools/dominators"
	"govm/tools/hprof"
)

func quiet(float64) {}

func read(t *testing.T, name string) *hprof.Dump {
	file := must.Get(os.Open(name))
	t.Cleanup(func() { _ = file.Close() })
	return must.Get(hprof.Read(file, must.Get(file.Stat()).Size(), quiet))
}

func TestSizesAreThoseOfTheVM(t *testing.T) {
	for _, vm := range [][]string{
		{java}, {java, "-XX:-UseCompressedOops"}, {java, "-XX:ObjectAlignmentInBytes=16"}, {built + "/govmd"},
	} {
		pid := plant(t, vm[0], "map listeners buffers", vm[1:]...)
		want := gojmap(t, "-histo:live", pid)
		got := must.Get(read(t, dumpOf(t, pid, "")).Histogram(quiet))
		compared := 0
		for _, theirs := range must.Get(report.ParseHistogram(want)).Rows {
			for _, ours := range got.Rows {
				if ours.ClassName == theirs.ClassName &&
					(strings.HasPrefix(ours.ClassName, "Planted") || ours.ClassName == "[Ljava.util.HashMap$Node;") {
					compared++
					if ours.Instances != theirs.Instances || ours.Bytes != theirs.Bytes {
						t.Errorf("%v: got %v, want %v", vm, ours, theirs)
					}
				}
			}
		}
		if compared < 4 {
			t.Errorf("%v: only %d classes were compared", vm, compared)
		}
	}
}

func TestAgreesWithVisualVM(t *testing.T) {
	library := need.VisualVMHeapLibrary(t)
	onBoth(t, func(t *testing.T, vm string) {
		name := dumpOf(t, plant(t, vm, "shared tree chain threadlocal", "-Dcount=300"), "")
		cmd := exec.Command(java, "-XX:TieredStopAtLevel=1", "-cp", library, "testdata/Dominators.java", name)
		theirs, _ := run(t, 0, cmd)
		g := must.Get(read(t, name).Graph(quiet))
		tree := dominators.NewTree(&g.Graph, g.Shallow, quiet)
		nodes, counts := map[uint64]uint32{}, map[uint64]uint64{}
		for node := uint32(1); int(node) < g.Nodes(); node++ {
			nodes[g.ID(node)] = node
			if g.Mirrored[node] == nil {
				counts[g.Class(node).ID]++
			}
		}
		withWeak := dominators.NewTree(withFalseOwners(g, tree, nodes), g.Shallow, quiet)
		compared, weak := 0, 0
		for line := range strings.Lines(theirs) {
			var what string
			var id, want uint64
			must.Get(fmt.Sscan(line, &what, &id, &want))
			node := nodes[id]
			switch {
			case what == "count":
				if counts[id] != want {
					t.Errorf("%d instances of %s, want %d", counts[id], g.Mirrored[node].Name, want)
				}
			case tree.Dominator[node] == nodes[want]:
				compared++
			case withWeak.Dominator[node] == nodes[want]:
				weak++
			default:
				t.Errorf("the dominator of a %s is not %#x", g.Class(node).Name, want)
			}
		}
		t.Logf("%d agree, and %d more once weak references and garbage count", compared, weak)
		if compared < 10_000 || weak > compared/20 {
			t.Error("too few agree")
		}
	})
}

// withFalseOwners adds soft and weak references, and garbage.
// The library counts those as owners, though they keep nothing alive.
// It also overlooks that a class holds its protection domain.
func withFalseOwners(g *hprof.Graph, strong *dominators.Tree, nodes map[uint64]uint32) *dominators.Graph {
	wider := &dominators.Graph{Roots: g.Graph.Roots, First: []uint32{0, 0}}
	for node := uint32(1); int(node) < g.Nodes(); node++ {
		for _, next := range g.Successors(node) {
			if g.Mirrored[node] == nil || !g.Class(next).Is("java.security.ProtectionDomain") {
				wider.Edges = append(wider.Edges, next)
			}
		}
		if strong.Dominator[node] == dominators.Unreachable {
			wider.Roots = append(wider.Roots, node)
		}
		if g.Class(node).Is("java.lang.ref.Reference") {
			if referent := nodes[g.Value(node, "referent")]; referent != 0 {
				wider.Edges = append(wider.Edges, referent)
			}
		}
		wider.First = append(wider.First, uint32(len(wider.Edges)))
	}
	return wider
}
