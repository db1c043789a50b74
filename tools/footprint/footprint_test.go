package footprint

import (
	"fmt"
	"net/netip"
	"regexp"
	"testing"

	"govm/attach/discover"
	"govm/attach/resident"
	"govm/tools/finding"
	"govm/tools/gclog"
)

func expect(t *testing.T, name string, findings []finding.Finding, want string) {
	t.Helper()
	got := ""
	for _, f := range findings {
		got += f.Heading()
	}
	if !regexp.MustCompile("^" + want + "$").MatchString(got) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestMemory(t *testing.T) {
	type sizes = map[resident.Part][3]uint64
	for name, c := range map[string]struct {
		megabytes                 sizes
		maxHeap, limit, explained uint64
		want                      string
	}{
		"leak":       {sizes{resident.CHeap: {30, 40, 50}}, 64, 0, 0, `Native .* 20.0 MB .*C heap.*likely.`},
		"explained":  {sizes{resident.CHeap: {30, 40, 50}}, 64, 0, 30, ``},
		"levels off": {sizes{resident.CHeap: {30, 80, 82}}, 64, 0, 0, ``},
		"compiling":  {sizes{resident.CHeap: {30, 40, 50}, resident.Code: {5, 7, 9}}, 64, 0, 0, ``},
		"expanding":  {sizes{resident.CHeap: {30, 40, 50}, resident.Heap: {99, 400, 800}}, 999, 0, 0, ``},
		"classes":    {sizes{resident.VM: {400, 400, 400}, resident.Metadata: {40, 40, 40}}, 64, 0, 0, ``},
		"large":      {sizes{resident.CHeap: {400, 400, 400}}, 64, 0, 0, `Native memory outside .*possible.`},
		"in measure": {sizes{resident.CHeap: {400, 400, 400}}, 8192, 0, 0, ``},
		"mapping":    {sizes{resident.Mapped: {100, 200, 300}}, 64, 0, 0, `Mapped files grow.*`},
		"full":       {sizes{resident.Heap: {0, 0, 400}, resident.Stacks: {0, 0, 90}}, 400, 512, 0, `.* 95% .*heap.*`},
		"no room":    {sizes{resident.Heap: {0, 0, 300}, resident.Stacks: {0, 0, 90}}, 500, 512, 0, `The heap may.*`},
		"file cache": {sizes{resident.Heap: {0, 0, 100}, resident.Mapped: {400, 400, 400}}, 128, 512, 0, ``},
	} {
		looks := make([]Look, 3)
		for i := range looks {
			looks[i] = Look{Memory: resident.Usage{}, MaxHeap: c.maxHeap << 20, Limit: c.limit << 20}
			for part, series := range c.megabytes {
				looks[i].Memory[part] = resident.Size{Reserved: series[i] << 20, Resident: series[i] << 20}
			}
		}
		expect(t, name, MemoryFindings(looks, &Owned{Growth: c.explained << 20}), c.want)
	}
}

func TestDescriptors(t *testing.T) {
	own, other := netip.MustParseAddrPort("192.0.2.1:80"), netip.MustParseAddrPort("192.0.2.2:5432")
	type maker = func(i int) discover.Descriptor
	file := func(name string, distinct int) maker {
		return func(i int) discover.Descriptor { return discover.Descriptor{Target: fmt.Sprint(name, i%distinct)} }
	}
	socket := func(c discover.Connection) maker {
		return func(int) discover.Descriptor { return discover.Descriptor{Target: "socket:[1]", Connection: &c} }
	}
	for name, c := range map[string]struct {
		open   maker
		counts []int
		want   string
	}{
		"one file":    {file("/log", 1), []int{150, 150, 150}, `.* 150 .* the one file /log0, held by X .likely.`},
		"growing":     {file("/tmp/up", 999), []int{10, 30, 50}, `.* 50 .* files like /tmp/upN, held by X .likely.`},
		"segments":    {file("/index", 999), []int{200, 201, 200}, ``},
		"pool":        {socket(discover.Connection{Remote: other}), []int{5, 50, 50}, ``},
		"connections": {socket(discover.Connection{Remote: other}), []int{5, 25, 45}, `.* to 192.0.2.2:5432.*`},
		"clients":     {socket(discover.Connection{Local: own}), []int{800, 790, 810}, ``},
		"scarce":      {socket(discover.Connection{Local: own}), []int{1000}, `.*port 80, and hardly any are left.*`},
		"half closed": {socket(discover.Connection{Local: own, PeerClosed: true}), []int{120}, `.*CLOSE_WAIT.*`},
	} {
		var looks []Look
		for _, count := range c.counts {
			open := []discover.Descriptor{socket(discover.Connection{Local: own, Listens: true})(0)}
			for i := range count {
				open = append(open, c.open(i))
			}
			looks = append(looks, Look{Descriptors: open, DescriptorLimit: 1024})
		}
		expect(t, name, DescriptorFindings(looks, func([]int) string { return "X" }), c.want)
	}
}

func TestARiseIsSteady(t *testing.T) {
	for left, want := range map[[3]int64]string{
		{10, 20, 30}: `The heap keeps filling.* in 35s .*`, {10, 29, 30}: ``, {10, 11, 12}: ``, {30, 40, 20}: ``,
	} {
		history := &gclog.History{}
		for i, size := range left {
			event := gclog.Event{Time: float64(5 * i), Heap: gclog.Change{After: size << 20}}
			history.Events = append(history.Events, event)
		}
		var findings []finding.Finding
		if rise := RiseOf(history, 100<<20); rise != nil && rise.IsSteep() {
			findings = append(findings, rise.Finding(nil))
		}
		expect(t, fmt.Sprint(left), findings, want)
	}
}
