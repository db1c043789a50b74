package flame

import (
	"govm/tools/output"
	"govm/tools/profile"
)

// graph is the tree of calls of one or two profiles, in the form that flame.js reads.
type graph struct {
	Methods []method `json:"methods"`
	// Calls has a caller's index and a method's index for each call. The first is the root, and callers come first.
	Calls   [][2]int `json:"calls"`
	Threads []string `json:"threads"`
	// Samples and Base have the indexes of a call and a thread, a slot of time, and a weight.
	Samples     [][4]int64   `json:"samples"`
	Base        [][4]int64   `json:"base"`
	SlotSeconds float64      `json:"slotSeconds"`
	Unit        profile.Unit `json:"unit"`

	methodIndex, threadIndex map[string]int
	callIndex                map[[2]int]int
}

type method struct {
	Name   string `json:"name"`
	Short  string `json:"short"`
	Colour string `json:"colour"`
}

func newGraph(p, base *profile.Profile) *graph {
	g := &graph{
		Methods: []method{{"[all]", "[all]", labelColour}}, Calls: [][2]int{{-1, 0}}, Threads: []string{},
		SlotSeconds: p.SlotLength.Seconds(), Unit: p.Unit,
		methodIndex: map[string]int{}, threadIndex: map[string]int{}, callIndex: map[[2]int]int{},
	}
	g.Samples = g.add(p)
	if base != nil {
		g.Base = g.add(base)
	}
	return g
}

// intern returns the index of a key's entry in a list, which it adds if there is none.
func intern[Key comparable, Entry any](indexes map[Key]int, list *[]Entry, key Key, entry func() Entry) int {
	index, known := indexes[key]
	if !known {
		index = len(*list)
		indexes[key] = index
		*list = append(*list, entry())
	}
	return index
}

func (g *graph) add(p *profile.Profile) [][4]int64 {
	calls := map[profile.Context]int{}
	for _, sample := range p.Paths() {
		calls[sample.Context] = g.call(p.Path(sample))
	}
	samples := [][4]int64{}
	for _, s := range p.Samples {
		if s.Weight == 0 {
			continue
		}
		name := p.Names[s.Thread]
		thread := intern(g.threadIndex, &g.Threads, name, func() string { return output.Text(name) })
		call := calls[profile.Context{Stack: s.Stack, Class: s.Class}]
		samples = append(samples, [4]int64{int64(call), int64(thread), int64(s.Slot), s.Weight})
	}
	return samples
}

func (g *graph) call(path []profile.Frame) (call int) {
	for _, frame := range path {
		key := [2]int{call, intern(g.methodIndex, &g.Methods, frame.Method, func() method {
			return method{output.Text(frame.Method), output.Text(lessPackage(frame)), colourOf(frame)}
		})}
		call = intern(g.callIndex, &g.Calls, key, func() [2]int { return key })
	}
	return call
}

// weights has the weight of each call, with what it calls.
func (g *graph) weights(samples [][4]int64) []int64 {
	weights := make([]int64, len(g.Calls))
	for _, sample := range samples {
		weights[sample[0]] += sample[3]
	}
	for call := len(g.Calls) - 1; call > 0; call-- {
		weights[g.Calls[call][0]] += weights[call]
	}
	return weights
}
