package profile

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"govm/tools/output"
)

// Path is a sample's stack as flame graphs show it: from the outermost frame, and ending with its class if it has one.
func (p *Profile) Path(sample Sample) []Frame {
	stack := p.Stacks[sample.Stack]
	path := make([]Frame, 0, len(stack)+1)
	for _, id := range slices.Backward(stack) {
		path = append(path, p.Frames[id])
	}
	if sample.Class != 0 {
		path = append(path, Frame{Method: "[" + p.Names[sample.Class] + "]"})
	}
	return path
}

// Merged has the samples of contexts that are equal once keep has cleared what does not matter.
func (p *Profile) Merged(keep func(Context) Context) []Sample {
	merged := Profile{sampleAt: map[Context]int{}}
	for _, sample := range p.Samples {
		merged.merge(Sample{keep(sample.Context), sample.Count, sample.Weight})
	}
	return merged.Samples
}

// Paths has one sample for each Path.
func (p *Profile) Paths() []Sample {
	return p.Merged(func(c Context) Context { return Context{Stack: c.Stack, Class: c.Class} })
}

// Collapsed returns a line for each stack, as flamegraph.pl takes them. The numbers are samples for the events that
// are taken at a fixed interval of time, and otherwise weights.
func (p *Profile) Collapsed() []byte {
	weights := map[string]int64{}
	for _, sample := range p.Paths() {
		var names []string
		for _, frame := range p.Path(sample) {
			names = append(names, strings.ReplaceAll(output.Text(frame.Method), ";", ":"))
		}
		weights[strings.Join(names, ";")] += sample.Weight
	}
	var b bytes.Buffer
	for _, stack := range slices.Sorted(maps.Keys(weights)) {
		if number := p.inIntervals(weights[stack]); number > 0 {
			fmt.Fprintln(&b, stack, number)
		}
	}
	return b.Bytes()
}

func (p *Profile) periodic() bool {
	return p.Interval > 0 && p.Unit == Nanoseconds && p.Event != Lock
}

func (p *Profile) inIntervals(weight int64) int64 {
	if !p.periodic() {
		return weight
	}
	return (weight + p.Interval/2) / p.Interval
}
