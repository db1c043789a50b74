package output

import (
	"bytes"
	"reflect"
	"strings"
)

// Cell is a string, a []string (one line each), a bool, a number, a json.Number, a pointer to one of these,
// or nil for a value that is missing.
type Cell = any

// Table is a report's rows. Only a drawn table and a page show the title.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]Cell
}

// TableOf has a row for each struct, and a column for each field, under its JSON name.
// The fields of an embedded struct count as the struct's own; one tagged `table:"-"` is left out.
func TableOf[Row any](title string, rows []Row) Table {
	table := Table{Title: title, Rows: make([][]Cell, len(rows))}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || field.Tag.Get("table") == "-" {
			continue
		}
		table.Columns = append(table.Columns, name)
		for i := range rows {
			cell := reflect.ValueOf(&rows[i]).Elem().FieldByIndex(field.Index).Interface()
			table.Rows[i] = append(table.Rows[i], cell)
		}
	}
	return table
}

// With returns the table with a first column that has one value, such as the pid, in every row.
func (t Table) With(column string, value Cell) Table {
	wider := Table{Title: t.Title, Columns: append([]string{column}, t.Columns...)}
	for _, row := range t.Rows {
		wider.Rows = append(wider.Rows, append([]Cell{value}, row...))
	}
	return wider
}

// Upright turns a table of one row into a row for each column.
func (t Table) Upright() Table {
	upright := Table{Title: t.Title, Columns: []string{"name", "value"}}
	for i, name := range t.Columns {
		upright.Rows = append(upright.Rows, []Cell{name, t.Rows[0][i]})
	}
	return upright
}

// Optional is nil, which is shown as missing, for a zero value.
func Optional[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Numeric tells whether a column holds numbers, which are set flush right.
func (t Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		if _, kind := plain(row[column]); kind == text {
			return false
		}
	}
	return true
}

// List returns its argument, or an empty slice for nil, which JSON would show as null.
func List[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Field is one named value.
type Field struct {
	Name  string
	Value Cell
}

// Record is a JSON object whose names are known only at run time, in order.
type Record []Field

// Table has the record as its one row.
func (r Record) Table() Table {
	table := Table{Rows: make([][]Cell, 1)}
	for _, field := range r {
		table.Columns, table.Rows[0] = append(table.Columns, field.Name), append(table.Rows[0], field.Value)
	}
	return table
}

// MarshalJSON keeps the order of the fields.
func (r Record) MarshalJSON() ([]byte, error) {
	b := bytes.NewBufferString("{")
	for i, field := range r {
		if i > 0 {
			b.WriteByte(',')
		}
		_ = encode(b, field.Name) // a string, into memory
		b.WriteByte(':')
		if err := encode(b, field.Value); err != nil {
			return nil, err
		}
	}
	return append(b.Bytes(), '}'), nil
}
