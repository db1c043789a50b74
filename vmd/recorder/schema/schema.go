// Package schema is the table of the event types and constants that govmd records. Their names and fields are those
// that "jfr metadata" prints for HotSpot, less what govmd does not know.
package schema

import (
	"encoding/binary"
	"strings"
	"unicode"
)

// ID is a type's number in a recording. The library numbers none itself.
type ID uint16

// FirstFree is the lowest number for the types of Java classes.
const FirstFree = 500

// traits are an event's implicit fields, which follow its start time in this order, and its settings.
type traits uint8

const (
	hasDuration traits = 1 << iota
	hasThread
	hasStack
	// periodic events are written when the library asks, and throttled ones at a rate that is a setting.
	periodic
	throttled

	wait = hasDuration | hasThread | hasStack
)

// row describes a type. One with a category is an event.
type row struct {
	name, category string
	traits         traits
	// fields are NAME:KIND, with spaces between. A kind is a row's name, or one of those in kindOf.
	fields string
}

func (r row) fullName() string {
	switch {
	case r.category != "":
		return "jdk." + r.name
	case r.name == "String" || r.name == "Class" || r.name == "Thread":
		return "java.lang." + r.name
	case unicode.IsLower(rune(r.name[0])):
		return r.name
	}
	return "jdk.types." + r.name
}

// Named returns the type of a full name, or 0.
func Named(name string) ID {
	for id := Boolean; id < Count; id++ {
		if table[id].fullName() == name {
			return id
		}
	}
	return 0
}

// HasDuration reports whether the event has that implicit field.
func (id ID) HasDuration() bool { return table[id].traits&hasDuration != 0 }

// HasThread is as HasDuration.
func (id ID) HasThread() bool { return table[id].traits&hasThread != 0 }

// HasStack is as HasDuration.
func (id ID) HasStack() bool { return table[id].traits&hasStack != 0 }

// kind is a field's type, with what its values mean.
type kind struct {
	typeName, annotation string
	isUnsigned, isPooled bool
}

func kindOf(name string) kind {
	switch name {
	case "uint":
		return kind{typeName: "int", isUnsigned: true}
	case "ulong":
		return kind{typeName: "long", isUnsigned: true}
	case "bytes":
		return kind{typeName: "long", isUnsigned: true, annotation: "jdk.jfr.DataAmount(BYTES)"}
	case "address":
		return kind{typeName: "long", isUnsigned: true, annotation: "jdk.jfr.MemoryAddress"}
	case "share":
		return kind{typeName: "float", annotation: "jdk.jfr.Percentage"}
	case "ticks":
		return kind{typeName: "long", annotation: "jdk.jfr.Timespan(TICKS)"}
	case "nanos":
		return kind{typeName: "long", annotation: "jdk.jfr.Timespan(NANOSECONDS)"}
	case "millis":
		return kind{typeName: "long", annotation: "jdk.jfr.Timespan(MILLISECONDS)"}
	case "moment":
		return kind{typeName: "long", annotation: "jdk.jfr.Timestamp(TICKS)"}
	case "date":
		return kind{typeName: "long", annotation: "jdk.jfr.Timestamp(MILLISECONDS_SINCE_EPOCH)"}
	}
	for id := Boolean; id < ExecutionSample; id++ {
		if table[id].name == name {
			return kind{typeName: table[id].fullName(), isPooled: id >= Class}
		}
	}
	panic("no type " + name)
}

// label makes "Monitor Class" of "monitorClass", and "GC Heap Summary" of "GCHeapSummary".
func label(name string) string {
	isUpper := func(i int) bool { return unicode.IsUpper(rune(name[i])) }
	text := []byte{byte(unicode.ToUpper(rune(name[0])))}
	for i := 1; i < len(name); i++ {
		if isUpper(i) && (!isUpper(i-1) || i+1 < len(name) && !isUpper(i+1)) {
			text = append(text, ' ')
		}
		text = append(text, name[i])
	}
	return string(text)
}

// Dialect says what a release's MetadataLoader reads beyond JDK 17's.
type Dialect struct {
	Internal, Level bool
}

// output is a java.io.DataOutput.
type output []byte

func (o *output) count(n int) { *o = binary.BigEndian.AppendUint32(*o, uint32(n)) }

func (o *output) texts(texts ...string) {
	for _, text := range texts {
		*o = append(binary.BigEndian.AppendUint16(*o, uint16(len(text))), text...)
	}
}

func (o *output) flags(flags ...bool) {
	for _, isSet := range flags {
		var b byte
		if isSet {
			b = 1
		}
		*o = append(*o, b)
	}
}

// Encode returns the table as the library's MetadataLoader reads it. It leaves out the types that absent names.
func Encode(dialect Dialect, absent func(ID) bool) []byte {
	var types, all output
	count := 0
	for id := Boolean; id < Count; id++ {
		if table[id].fields != "" && !absent(id) {
			types.row(id, dialect)
			count++
		}
	}
	all.count(count)
	return append(all, types...)
}

func (o *output) row(id ID, dialect Dialect) {
	const description, transition, relation, level = "", "", "", ""
	const hasCutoff, isExperimental, isInternal, isRelation = false, false, false, false
	r := table[id]
	fields := strings.Fields(r.fields)
	o.count(len(fields))
	for _, field := range fields {
		name, kindName, _ := strings.Cut(field, ":")
		kindName, isArray := strings.CutSuffix(kindName, "[]")
		k := kindOf(kindName)
		o.texts(name, k.typeName, label(name), description)
		o.flags(k.isPooled, isArray, k.isUnsigned)
		o.texts(k.annotation, transition, relation)
		o.flags(isExperimental)
	}
	o.texts(r.fullName(), label(r.name), description, r.category)
	o.flags(id.HasThread(), id.HasStack(), id.HasDuration())
	period := ""
	if r.traits&periodic != 0 {
		period = "everyChunk"
	}
	o.texts(period)
	o.flags(hasCutoff, r.traits&throttled != 0)
	if dialect.Level {
		o.texts(level)
	}
	o.flags(isExperimental)
	if dialect.Internal {
		o.flags(isInternal)
	}
	*o = binary.BigEndian.AppendUint64(*o, uint64(id))
	o.flags(r.category != "", isRelation)
}
