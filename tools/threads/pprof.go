package threads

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
	out = out.part(sampleType, pair("samples", "count"))
	out = out.part(sampleType, pair("wall", "nanoseconds"))
	out = out.part(sampleType, pair("cpu", "nanoseconds"))
	// The mapping: id, file; has functions, files, lines.
	out = out.part(mapping, message{}.number(1, 1).number(5, text("java")).number(7, 1).number(8, 1).number(9, 1))
	for _, t := range p.tallies {
		var m message
		for _, index := range t.stack {
			m = m.number(1, int64(index+1))
		}
		m = m.number(2, t.samples).number(2, int64(t.wall)).number(2, int64(t.cpu))
		out = out.part(sample, m.part(3, pair("thread", t.thread)).part(3, pair("state", t.state)))
	}
	functions := map[place]int64{}
	for index, at := range p.places {
		whole := place{method: at.method, file: at.file}
		if functions[whole] == 0 {
			functions[whole] = int64(len(functions) + 1)
			entry := message{}.number(1, functions[whole]).number(2, text(at.method)).number(4, text(at.file))
			out = out.part(function, entry)
		}
		line := message{}.number(1, functions[whole]).number(2, int64(max(at.line, 0)))
		out = out.part(location, message{}.number(1, int64(index+1)).number(2, 1).part(4, line)) // id, mapping, line
	}
	out = out.number(timeNanos, p.began.UnixNano()).number(durationNanos, int64(p.elapsed))
	out = out.part(periodType, pair("wall", "nanoseconds"))
	out = out.number(period, int64(p.interval)).number(defaultType, text(p.measure()))
	var b bytes.Buffer
	zip := gzip.NewWriter(&b)
	_, _ = zip.Write(append(out, texts...)) // into memory
	_ = zip.Close()
	return b.Bytes()
}
