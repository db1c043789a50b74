package jfr

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Record is the fields of an event or a constant, in the order of its type.
type Record []byte

// Int adds integers, booleans as 0 or 1, keys of constants, or the length of an array.
func (r Record) Int(values ...int64) Record {
	for _, value := range values {
		bits := uint64(value)
		for i := 0; i < 8 && bits >= 0x80; i++ {
			r = append(r, byte(bits)|0x80)
			bits >>= 7
		}
		r = append(r, byte(bits))
	}
	return r
}

// Text adds a string.
func (r Record) Text(text string) Record {
	return append(append(r, utf8String).Int(int64(len(text))), text...)
}

// Writer builds a recording of one chunk. Its ticks are nanoseconds since the start.
type Writer struct {
	ids     map[string]int64
	classes []element
	events  Record
	pools   []pool
}

type pool struct {
	typeID    int64
	keys      map[string]int64
	constants Record
}

// Field describes a field to a Writer.
type Field struct {
	Name, Type    string
	Pooled, Array bool
}

// The types of a Field for longs that are times in ticks.
const (
	Timestamp = "jdk.jfr.Timestamp"
	Timespan  = "jdk.jfr.Timespan"
)

// NewWriter returns a writer that knows the types long, int, boolean and java.lang.String.
func NewWriter() *Writer {
	w := &Writer{ids: map[string]int64{}}
	for _, name := range []string{"long", "int", "boolean", stringType} {
		w.Define(name)
	}
	for _, name := range []string{Timestamp, Timespan} {
		w.define(name, []Field{{Name: "value", Type: stringType}})["superType"] = "java.lang.annotation.Annotation"
	}
	return w
}

// TypeID is the number of a type, which need not be defined yet.
func (w *Writer) TypeID(name string) int64 {
	if w.ids[name] == 0 {
		w.ids[name] = int64(len(w.ids)) + checkpointID + 1
	}
	return w.ids[name]
}

// Define describes a type of value.
func (w *Writer) Define(name string, fields ...Field) { w.define(name, fields) }

// DefineWrapper describes a type that readers show as the one string that it holds.
func (w *Writer) DefineWrapper(name, fieldName string) {
	w.define(name, []Field{{Name: fieldName, Type: stringType}})["simpleType"] = "true"
}

// DefineEvent describes a type of event. Its first field is startTime, which is not among those given.
func (w *Writer) DefineEvent(name string, fields ...Field) {
	w.define(name, slices.Insert(fields, 0, Field{Name: "startTime", Type: Timestamp}))["superType"] = "jdk.jfr.Event"
}

// define returns the type's attributes.
func (w *Writer) define(name string, fields []Field) map[string]string {
	id := func(name string) string { return strconv.FormatInt(w.TypeID(name), 10) }
	class := element{name: "class", attributes: map[string]string{"id": id(name), "name": name}}
	for _, f := range fields {
		e := element{name: "field", attributes: map[string]string{"name": f.Name, "class": id(f.Type)}}
		if strings.HasPrefix(f.Type, "jdk.jfr.Time") {
			e.attributes["class"] = id("long")
			unit := map[string]string{"class": id(f.Type), "value": "TICKS"}
			e.children = []element{{name: "annotation", attributes: unit}}
		}
		if f.Pooled {
			e.attributes["constantPool"] = "true"
		}
		if f.Array {
			e.attributes["dimension"] = "1"
		}
		class.children = append(class.children, e)
	}
	w.classes = append(w.classes, class)
	return class.attributes
}

// Constant returns the key of a value in its type's pool, which holds equal values once.
func (w *Writer) Constant(typeName string, value Record) int64 {
	id := w.TypeID(typeName)
	index := slices.IndexFunc(w.pools, func(p pool) bool { return p.typeID == id })
	if index < 0 {
		index = len(w.pools)
		w.pools = append(w.pools, pool{typeID: id, keys: map[string]int64{}})
	}
	p := &w.pools[index]
	key := p.keys[string(value)]
	if key == 0 {
		key = int64(len(p.keys) + 1)
		p.keys[string(value)] = key
		p.constants = append(p.constants.Int(key), value...)
	}
	return key
}

// Event adds an event.
func (w *Writer) Event(typeName string, at time.Duration, fields Record) {
	w.events = w.events.sized(append(Record{}.Int(w.TypeID(typeName), int64(at)), fields...))
}

// sized adds a record after its size, which counts its own bytes.
func (r Record) sized(record Record) Record {
	size := int64(len(record) + 1)
	for size != int64(len(record)+len(Record{}.Int(size))) {
		size++
	}
	return append(r.Int(size), record...)
}

// Bytes returns the file.
func (w *Writer) Bytes(start time.Time, length time.Duration) []byte {
	const compressedIntegers = 1
	h := header{
		Magic: [4]byte([]byte(Magic)), Major: 2, MetadataAt: headerSize, Flags: compressedIntegers,
		StartNanos: start.UnixNano(), DurationNanos: int64(length), TicksPerSecond: 1e9,
	}
	// The metadata and the constants come first, so that a file that is cut keeps its meaning.
	file := make(Record, headerSize).sized(w.metadata())
	h.CheckpointAt = int64(len(file))
	checkpoint := Record{}.Int(checkpointID, 0, 0, 0, 0, int64(len(w.pools))) // time, duration, delta, purpose
	for _, p := range w.pools {
		checkpoint = append(checkpoint.Int(p.typeID, int64(len(p.keys))), p.constants...)
	}
	file = append(file.sized(checkpoint), w.events...)
	h.Size = int64(len(file))
	_, _ = binary.Encode(file, binary.BigEndian, &h) // it has the room
	return file
}

func (w *Writer) metadata() Record {
	var texts, tree Record
	indexes := map[string]int64{}
	text := func(s string) {
		if _, known := indexes[s]; !known {
			indexes[s] = int64(len(indexes))
			texts = texts.Text(s)
		}
		tree = tree.Int(indexes[s])
	}
	var write func(e element)
	write = func(e element) {
		text(e.name)
		tree = tree.Int(int64(len(e.attributes)))
		for _, name := range slices.Sorted(maps.Keys(e.attributes)) {
			text(name)
			text(e.attributes[name])
		}
		tree = tree.Int(int64(len(e.children)))
		for _, child := range e.children {
			write(child)
		}
	}
	region := element{name: "region", attributes: map[string]string{"locale": "en_US", "gmtOffset": "0"}}
	write(element{name: "root", children: []element{{name: "metadata", children: w.classes}, region}})
	return slices.Concat(Record{}.Int(metadataID, 0, 0, 1, int64(len(indexes))), texts, tree) // time, duration, id
}
