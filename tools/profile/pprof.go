package profile

import (
	"bytes"
	"compress/gzip"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is a protobuf message under construction. The pprof library compiles two dozen regular expressions
// at start-up, which every plain gojstack would pay for; so it only reads the result back, in the tests.
type message []byte

func (m message) number(field protowire.Number, value int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) part(field protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

// Pprof returns the profile in pprof's format.
func (p *Profile) Pprof() []byte {
	// The fields of Profile in profile.proto.
	const (
		sampleType    = 1
		sample        = 2
		mapping       = 3
		location      = 4
		function      = 5
		stringTable   = 6
		timeNanos     = 9
		durationNanos = 10
		periodType    = 11
		period        = 12
		comment       = 13
		defaultType   = 14
	)
	var out, texts message
	textIndex := map[string]int64{}
	text := func(s string) int64 {
		if _, known := textIndex[s]; !known {
			textIndex[s], texts = int64(len(textIndex)), texts.part(stringTable, []byte(s))
		}
		return textIndex[s]
	}
	pair := func(first, second string) message { return message{}.number(1, text(first)).number(2, text(second)) }
	text("")
	countName, weightName := p.pprofTypes()
	out = out.part(sampleType, pair(countName, "count"))
	out = out.part(sampleType, pair(weightName, string(p.Unit)))
	// The mapping: id, file; has functions, files, lines.
	out = out.part(mapping, message{}.number(1, 1).number(5, text("java")).number(7, 1).number(8, 1).number(9, 1))
	timeless := func(c Context) Context {
		c.Slot = 0
		return c
	}
	labels := [...]string{"thread", "state", "class", "owner"}
	for _, s := range p.Merged(timeless) {
		var m message
		for _, id := range p.Stacks[s.Stack] {
			m = m.number(1, int64(id+1))
		}
		m = m.number(2, s.Count).number(2, s.Weight)
		for i, name := range [...]NameID{s.Thread, s.State, s.Class, s.Owner} {
			if name != 0 {
				m = m.part(3, pair(labels[i], p.Names[name]))
			}
		}
		out = out.part(sample, m)
	}
	functions := map[Frame]int64{}
	for id, at := range p.Frames {
		whole := Frame{Method: at.Method, File: at.File}
		if functions[whole] == 0 {
			functions[whole] = int64(len(functions) + 1)
			entry := message{}.number(1, functions[whole]).number(2, text(at.Method)).number(4, text(at.File))
			out = out.part(function, entry)
		}
		line := message{}.number(1, functions[whole]).number(2, int64(max(at.Line, 0)))
		out = out.part(location, message{}.number(1, int64(id+1)).number(2, 1).part(4, line)) // id, mapping, line
	}
	if !p.Start.IsZero() {
		out = out.number(timeNanos, p.Start.UnixNano())
	}
	out = out.number(durationNanos, int64(p.Length))
	periodName := weightName
	if p.Unit == Bytes {
		periodName = "space"
	}
	out = out.part(periodType, pair(periodName, string(p.Unit)))
	out = out.number(period, p.Interval).number(defaultType, text(weightName))
	for _, note := range append([]string{"Source: " + p.Source + "."}, p.Notes...) {
		out = out.number(comment, text(note))
	}
	var b bytes.Buffer
	zip := gzip.NewWriter(&b)
	_, _ = zip.Write(append(out, texts...)) // into memory
	_ = zip.Close()
	return b.Bytes()
}

// pprofTypes names the two values of a sample. The weights have the names that Go gives them, which scrapers know.
func (p *Profile) pprofTypes() (count, weight string) {
	switch p.Event {
	case Alloc:
		return "samples", "alloc_space"
	case Live:
		return "samples", "inuse_space"
	case Lock:
		return "contentions", "delay"
	}
	return "samples", string(p.Event)
}
