package jtop

import (
	"slices"
	"strings"
)

type column[Row any] struct {
	title string
	// width is the least, for a column that grows.
	width int
	right bool
	// grows is the most that the column takes of the width that those before it leave.
	grows int
	// spare ranks the columns that a narrow terminal loses: the highest goes first, and 0 never.
	spare int
	cell  func(row Row, width int) line
}

// table has the heading and then a line for each row.
func table[Row any](columns []column[Row], rows []Row, width int) []line {
	const gap = " "
	spareWidth := func() int {
		left := width + len(gap)
		for _, c := range columns {
			left -= c.width + len(gap)
		}
		return left
	}
	for spareWidth() < 0 {
		worst := slices.MaxFunc(columns, func(a, b column[Row]) int { return a.spare - b.spare }).spare
		if worst == 0 {
			break
		}
		columns = slices.DeleteFunc(columns, func(c column[Row]) bool { return c.spare == worst })
	}
	for i, c := range columns {
		columns[i].width += max(min(c.grows, spareWidth()), 0)
	}
	layOut := func(cell func(column[Row]) line) (l line) {
		for _, c := range columns {
			text := cell(c)
			if c.right {
				text = append(normal.say(strings.Repeat(" ", max(c.width-text.width(), 0))), text...)
			}
			l = append(append(l, text.fit(c.width)...), span{text: gap})
		}
		return l[:len(l)-1].fit(width)
	}
	lines := []line{layOut(func(c column[Row]) line { return heading.say(c.title) })}
	for _, row := range rows {
		lines = append(lines, layOut(func(c column[Row]) line { return c.cell(row, c.width) }))
	}
	return lines
}

// number is a column of plain text on the right.
func number[Row any](title string, width, spare int, text func(Row) string) column[Row] {
	cell := func(row Row, _ int) line { return normal.say(text(row)) }
	return column[Row]{title: title, width: width, right: true, spare: spare, cell: cell}
}

// words is a column of plain text on the left.
func words[Row any](title string, width, spare int, text func(Row) string) column[Row] {
	c := number(title, width, spare, text)
	c.right = false
	return c
}

// scrolled is a table that shows only the rows around a cursor, in at most height lines.
func scrolled[Row any, Key comparable](
	m *model, c *cursor[Key], key func(Row) Key, columns []column[Row], rows []Row, width, height int,
) []line {
	keys := make([]Key, len(rows))
	for i, row := range rows {
		keys[i] = key(row)
	}
	c.place(keys, height-1)
	lines := table(columns, rows[c.top:min(c.top+max(height-1, 0), len(rows))], width)
	if at := 1 + c.index - c.top; at < len(lines) && !m.plain {
		lines[at] = lines[at].in(chosen)
	}
	return lines
}
