package record

import (
	"cmp"
	"strings"

	"govm/tools/jfr"
	"govm/tools/profile"
)

// constants turns the keys of one chunk into the ids of one profile, each once.
type constants struct {
	p            *profile.Profile
	frameColumns *jfr.Columns
	stacks       map[int64]profile.StackID
	frames       map[[3]int64]profile.FrameID
	// threads, classes and states are by key.
	threads, classes, states map[int64]profile.NameID
	scratch                  []profile.FrameID
}

func newConstants(chunk *jfr.Chunk, p *profile.Profile) *constants {
	return &constants{
		p: p, frameColumns: chunk.Columns("jdk.types.StackFrame", "method", "lineNumber", "type"),
		stacks: map[int64]profile.StackID{}, frames: map[[3]int64]profile.FrameID{},
		threads: map[int64]profile.NameID{}, classes: map[int64]profile.NameID{}, states: map[int64]profile.NameID{},
	}
}

// cached returns the id for the key in a column of a row.
func cached[ID any](ids map[int64]ID, columns *jfr.Columns, row []int64, column int, convert func(jfr.Value) ID) ID {
	id, known := ids[row[column]]
	if !known {
		id = convert(columns.Constant(column, row[column]))
		ids[row[column]] = id
	}
	return id
}

// ThreadName is the name of a thread of a recording.
func ThreadName(thread jfr.Value) string {
	name := cmp.Or(thread.Get("javaName").Text(), thread.Get("osName").Text())
	if name == "" && thread.Get("virtual").Int() != 0 {
		return "[virtual threads]"
	}
	return name
}

// ClassName is the name of a class of a recording, with dots.
func ClassName(class jfr.Value) string { return strings.ReplaceAll(class.Get("name").Text(), "/", ".") }

func (c *constants) thread(thread jfr.Value) profile.NameID { return c.p.Name(ThreadName(thread)) }

func (c *constants) class(class jfr.Value) profile.NameID { return c.p.Class(ClassName(class)) }

func (c *constants) state(state jfr.Value) profile.NameID {
	return c.p.Name(strings.TrimPrefix(state.Text(), "STATE_"))
}

func (c *constants) stack(stack jfr.Value) profile.StackID {
	c.scratch = c.scratch[:0]
	for frame := range stack.Elements("frames") {
		row := c.frameColumns.Read(frame)
		if row == nil {
			break
		}
		id, known := c.frames[[3]int64(row)]
		if !known {
			id = c.p.Frame(frameOf(frame))
			c.frames[[3]int64(row)] = id
		}
		c.scratch = append(c.scratch, id)
	}
	if stack.Get("truncated").Int() != 0 {
		c.scratch = append(c.scratch, c.p.Label(profile.Truncated))
	}
	return c.p.Stack(c.scratch...)
}

func frameOf(frame jfr.Value) profile.Frame {
	method := frame.Get("method")
	class, name := ClassName(method.Get("type")), method.Get("name").Text()
	kind := frame.Get("type").Text()
	switch {
	case name == "":
		return profile.Frame{Method: "[unknown method]"}
	case kind == "Label":
		return profile.Frame{Method: name}
	case kind == "C++":
		return profile.Frame{Method: name, File: class, Kind: profile.VM}
	// async-profiler gives a function of C its library as a class, and a descriptor that no method has.
	case class == "" || strings.HasSuffix(method.Get("descriptor").Text(), ")L;"):
		return profile.Frame{Method: name, File: class, Kind: profile.C}
	}
	f := profile.Frame{
		Method: profile.JavaMethod(class, name), Line: int32(frame.Get("lineNumber").Int()), Kind: profile.Java,
	}
	switch kind {
	case "Inlined":
		f.Kind = profile.Inlined
	case "Native":
		f.Kind = profile.Native
	}
	return f
}
