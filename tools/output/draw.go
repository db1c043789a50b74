package output

import (
	"fmt"
	"io"

	"github.com/mattn/go-runewidth"
	"github.com/olekukonko/tablewriter" // v1.1.0: later releases fill 650 KB of cache at the start of every tool
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

func newTable(out io.Writer, table Table, options ...tablewriter.Option) *tablewriter.Table {
	alignment := make([]tw.Align, len(table.Columns))
	for i := range alignment {
		alignment[i] = tw.AlignLeft
		if table.Numeric(i) {
			alignment[i] = tw.AlignRight
		}
	}
	return tablewriter.NewTable(out, append(options,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}))...)
}

func draw(out io.Writer, table Table) error {
	if table.Title != "" {
		fmt.Fprintln(out, Text(table.Title))
	}
	drawn := newTable(out, table)
	drawn.Header(table.Columns)
	for _, row := range table.Rows {
		if err := drawn.Append(convert(row, Shown)); err != nil {
			return err
		}
	}
	return drawn.Render()
}

// stream draws rows as they come. A value that outgrows its column starts a new, wider table.
type stream struct {
	out    io.Writer
	table  *tablewriter.Table
	widths tw.Mapper[int, int]
}

func (s *stream) add(sample Table) error {
	const padding, spare = 2, 2
	twwidth.SetCondition(runewidth.NewCondition()) // empties a cache that would keep every value for ever
	row, fits := convert(sample.Rows[0], Shown), s.table != nil
	for i, cell := range row {
		fits = fits && len(cell)+padding <= s.widths[i]
	}
	if !fits {
		if err := s.end(); err != nil {
			return err
		}
		widths := tw.NewMapper[int, int]()
		for i, cell := range row {
			widths[i] = max(s.widths[i], max(len(sample.Columns[i]), len(cell)+spare)+padding)
		}
		s.widths = widths
		s.table = newTable(s.out, sample,
			tablewriter.WithStreaming(tw.StreamConfig{Enable: true}), tablewriter.WithColumnWidths(widths))
		if err := s.table.Start(); err != nil {
			return err
		}
		s.table.Header(sample.Columns)
	}
	return s.table.Append(row)
}

func (s *stream) end() error {
	if s.table == nil {
		return nil
	}
	return s.table.Close()
}
