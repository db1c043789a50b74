package record

import (
	"cmp"
	"strings"

	"govm/tools/jfr"
	"govm/tools/profile"
)

// constants turns the keys of chunks into the ids of one profile, each once.
type constants struct {
	p *profile.Profile
	// The texts of methods and of kinds of frame get numbers that hold for all chunks, as keys do not.
	numbers map[string]int32
	// frames has, by a method's number, those that have been seen.
	frames [][]knownFrame

	// The rest is by key.
	frameColumns, methodColumns *jfr.Columns
	memo                        jfr.Memo[profile.FrameID]
	stacks                      jfr.Table[profile.StackID]
	methods, kinds              jfr.Table[int32]
	threads, classes, states    jfr.Table[profile.NameID]

	// metUnknown says that a stack or a method was missing, which a later chunk may have.
	metUnknown bool

	scratch []profile.FrameID
	text    []byte
}

type knownFrame struct {
	line, kind int32
	id         profile.FrameID
}

func newConstants(p *profile.Profile) *constants {
	return &constants{p: p, numbers: map[string]int32{}}
}

// begin forgets the keys of the chunk before, but for those of stacks, which hold for the whole run of a VM.
func (c *constants) begin(chunk *jfr.Chunk) {
	c.frameColumns = chunk.Columns("jdk.types.StackFrame", "method", "lineNumber", "type")
	c.methodColumns = chunk.Columns("jdk.types.Method", "type", "name")
	if c.metUnknown {
		c.forgetStacks()
	}
	c.threads.Clear()
	c.classes.Clear()
	c.states.Clear()
}

func (c *constants) forgetStacks() {
	clear(c.memo[:])
	c.stacks.Clear()
	c.methods.Clear()
	c.kinds.Clear()
	c.metUnknown = false
}

// cached returns the id for the key in a column of a row.
func cached[T any](ids *jfr.Table[T], columns *jfr.Columns, row []int64, column int, convert func(jfr.Value) T) T {
	id, known := ids.Get(row[column])
	if !known {
		id = convert(columns.Constant(column, row[column]))
		ids.Set(row[column], id)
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
	c.metUnknown = c.metUnknown || !stack.Exists()
	c.scratch = c.memo.Append(c.scratch[:0], stack, "frames", c.frame)
	if stack.Get("truncated").Int() != 0 {
		c.scratch = append(c.scratch, c.p.Label(profile.Truncated))
	}
	return c.p.Stack(c.scratch...)
}

func (c *constants) frame(frame jfr.Value) profile.FrameID {
	const methodColumn, lineColumn, kindColumn = 0, 1, 2
	row := c.frameColumns.Read(frame)
	if row == nil {
		return c.p.Frame(frameOf(jfr.Value{}))
	}
	method := cached(&c.methods, c.frameColumns, row, methodColumn, c.method)
	line, kind := int32(row[lineColumn]), cached(&c.kinds, c.frameColumns, row, kindColumn, c.kind)
	for _, known := range c.frames[method] {
		if known.line == line && known.kind == kind {
			return known.id
		}
	}
	id := c.p.Frame(frameOf(frame))
	if len(c.frames[method]) < mostKnownFrames {
		c.frames[method] = append(c.frames[method], knownFrame{line, kind, id})
	}
	return id
}

// mostKnownFrames keeps the search of a method's frames short.
const mostKnownFrames = 256

func (c *constants) method(method jfr.Value) int32 {
	const class, name = 0, 1
	c.text = c.text[:0]
	if row := c.methodColumns.Read(method); row != nil {
		c.text = c.methodColumns.Constant(class, row[class]).Get("name").AppendText(c.text)
		c.text = c.methodColumns.Constant(name, row[name]).AppendText(append(c.text, 0))
	}
	c.metUnknown = c.metUnknown || len(c.text) == 0 || c.text[0] == 0 || c.text[len(c.text)-1] == 0
	return c.number(c.text)
}

func (c *constants) kind(kind jfr.Value) int32 { return c.number(kind.AppendText(nil)) }

func (c *constants) number(text []byte) int32 {
	number, known := c.numbers[string(text)]
	if !known {
		number = int32(len(c.numbers))
		c.numbers[string(text)] = number
		c.frames = append(c.frames, nil)
	}
	return number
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
