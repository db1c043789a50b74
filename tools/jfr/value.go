package jfr

import "slices"

// Value is an event or a part of one, decoded only when asked. It is valid while its chunk is being read.
// The zero Value stands for null, for a field that the type lacks and for a constant that is missing.
type Value struct {
	chunk *Chunk
	typ   *Type
	// data starts with the value.
	data []byte
}

// Exists tells whether there is a value.
func (v Value) Exists() bool { return v.typ != nil }

// seek returns a field, and a decoder that stands at it.
func (v Value) seek(name string) (*field, decoder) {
	d := decoder{data: v.data}
	for i := 0; v.Exists() && i < len(v.typ.fields) && !d.failed; i++ {
		f := &v.typ.fields[i]
		if f.name == name {
			return f, d
		}
		d.skipField(f, 1)
	}
	return nil, d
}

func (v Value) at(f *field, d decoder) Value {
	if f.pooled {
		return v.chunk.constant(f.typ, d.long())
	}
	return Value{v.chunk, f.typ, d.rest()}
}

// Get follows a path of fields, through the pools of constants.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		f, d := v.seek(name)
		if f == nil || f.array {
			return Value{}
		}
		v = v.at(f, d)
	}
	return v
}

// Int is the value of an integer, 1 or 0 for a boolean, and otherwise 0.
func (v Value) Int() int64 {
	if !v.Exists() {
		return 0
	}
	d := decoder{data: v.data}
	return d.number(v.typ)
}

// Text is the value of a string or of a type that only wraps one, such as a symbol, and otherwise "".
func (v Value) Text() string {
	d := v.seekText()
	return d.text()
}

// AppendText is Text for a key of a map: it allocates nothing, and leaves UTF-8 unchecked.
func (v Value) AppendText(text []byte) []byte {
	d := v.seekText()
	return d.appendText(text)
}

// seekText returns an empty decoder if there is no string.
func (v Value) seekText() decoder {
	for depth := 0; v.Exists() && depth < maxDepth; depth++ {
		d := decoder{data: v.data}
		switch {
		case v.typ.kind != stringKind && len(v.typ.fields) == 1 && !v.typ.fields[0].array:
			v = v.at(&v.typ.fields[0], d)
		case v.typ.kind != stringKind:
			return decoder{}
		case d.byte() == pooledString:
			v = v.chunk.constant(v.typ, d.long())
		default:
			return decoder{data: v.data}
		}
	}
	return decoder{}
}

// Columns reads several fields of a type in one pass, for values that come by the million.
type Columns struct {
	chunk *Chunk
	typ   *Type
	// column has the index in the row for each field of the type, or -1.
	column []int
	pools  []*Type
	row    []int64
}

// Columns chooses fields by their names. One that the type lacks reads as 0.
func (c *Chunk) Columns(typeName string, names ...string) *Columns {
	columns := &Columns{
		chunk: c, typ: c.Type(typeName), pools: make([]*Type, len(names)), row: make([]int64, len(names)),
	}
	if columns.typ == nil {
		return columns
	}
	for _, f := range columns.typ.fields {
		index := slices.Index(names, f.name)
		if index >= 0 && f.pooled {
			columns.pools[index] = f.typ
		}
		columns.column = append(columns.column, index)
	}
	return columns
}

// Read returns the number, or the key of the constant, in each column. The row is valid until the next call.
// It is nil if the value is damaged.
func (c *Columns) Read(v Value) []int64 {
	if v.typ != c.typ || v.typ == nil {
		return nil
	}
	d := decoder{data: v.data}
	for i, column := range c.column {
		switch f := &c.typ.fields[i]; {
		case column < 0 || f.array:
			d.skipField(f, 1)
		case f.pooled:
			c.row[column] = d.long()
		default:
			c.row[column] = d.number(f.typ)
		}
	}
	if d.failed {
		c.chunk.damaged = true
		return nil
	}
	return c.row
}

// Constant is the value that a key in a column stands for.
func (c *Columns) Constant(column int, key int64) Value {
	return c.chunk.constant(c.pools[column], key)
}
