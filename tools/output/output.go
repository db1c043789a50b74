// Package output writes a report as JSON, CSV or a table, for the -format option of every tool.
package output

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"

	"govm/tools/command"
)

// Format is a value of -format.
type Format string

// The formats. Plain stands for no option: the tool prints its own text.
const (
	Plain   Format = ""
	JSON    Format = "json"
	CSV     Format = "csv"
	Tabular Format = "table"
)

// Option is -format.
func Option() command.Option {
	return command.Option{
		Name: "format", Value: " FORMAT", Help: "Print json, csv or table",
		Choices: []string{"-format=json", "-format=csv", "-format=table"},
	}
}

// Writer writes the reports of one run of a tool.
type Writer struct {
	Format  Format
	out     io.Writer
	columns []string // of the last CSV header
	stream  *stream
}

// New returns a writer in a given format.
func New(out io.Writer, format Format) *Writer { return &Writer{Format: format, out: out} }

// For returns the writer that the command line asks for.
func For(call *command.Call) (*Writer, error) {
	format := Format(call.String("format"))
	if call.IsSet("format") && format != JSON && format != CSV && format != Tabular {
		return nil, command.Usagef("%q is not a format: choose json, csv or table", format)
	}
	return New(call.Stdout, format), nil
}

// Write prints one report. JSON is the document, on one line. CSV is the first table, with a header
// unless the report before had the same. Otherwise the tables are drawn, less any further ones that are empty.
func (w *Writer) Write(document any, tables ...Table) error {
	switch w.Format {
	case JSON:
		return encode(w.out, document)
	case CSV:
		return w.writeCSV(tables[0])
	}
	var b bytes.Buffer
	for i, table := range tables {
		if i > 0 && len(table.Rows) == 0 {
			continue
		} else if i > 0 {
			b.WriteByte('\n')
		}
		if err := draw(&b, table); err != nil {
			return err
		}
	}
	return w.Print(&b)
}

// WriteEach prints a list: one table, or a line of JSON for each row.
func WriteEach[Row any](w *Writer, rows []Row) error {
	if w.Format != JSON {
		return w.Write(nil, TableOf("", rows))
	}
	for _, row := range rows {
		if err := encode(w.out, row); err != nil {
			return err
		}
	}
	return nil
}

// Print writes a tool's own text.
func (w *Writer) Print(text *bytes.Buffer) error {
	_, err := text.WriteTo(w.out)
	return err
}

// Sample prints one of a series of records with the same names, at once. End must follow the last.
func (w *Writer) Sample(record Record) error {
	if w.Format != Tabular {
		return w.Write(record, record.Table())
	}
	if w.stream == nil {
		w.stream = &stream{out: w.out}
	}
	return w.stream.add(record.Table())
}

// End closes a series of samples.
func (w *Writer) End() error {
	if w.stream == nil {
		return nil
	}
	return w.stream.end()
}

func encode(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (w *Writer) writeCSV(table Table) error {
	var lines [][]string
	if !slices.Equal(w.columns, table.Columns) {
		w.columns, lines = table.Columns, append(lines, table.Columns)
	}
	for _, row := range table.Rows {
		lines = append(lines, convert(row, spreadsheetCell))
	}
	return csv.NewWriter(w.out).WriteAll(lines)
}

func convert(row []Cell, text func(Cell) string) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		texts[i] = text(cell)
	}
	return texts
}
