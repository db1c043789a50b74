package jtop

import (
	"strings"
)

// view is the whole screen.
func (m *model) view(width, height int) (lines []line) {
	var keys string
	if m.opened == (address{}) {
		lines, keys = m.listView(width, height-1), "↑↓ choose  Enter open  s sort  / filter  q quit"
	} else {
		lines = m.detailView(width, height-1)
		keys = "↑↓ choose  Enter stack  t threads on/off  / filter  Esc back  q quit"
	}
	if m.plain {
		return lines
	}
	footer := faint.say(keys)
	switch {
	case m.typing:
		footer = append(normal.say("Filter: "+m.filter), chosen.say(" ")...)
	case m.threads.showStack:
		footer = faint.say("↑↓ scroll  Esc back  q quit")
	case m.filter != "":
		footer = append(warning.say("Filter: "+m.filter+"  "), footer...)
	}
	body := make([]line, max(height-1, 0))
	copy(body, lines)
	for lines = nil; len(body) > 0; body = body[1:] {
		lines = append(lines, body[0].fit(width))
	}
	return append(lines, footer.fit(width))
}

func (m *model) passes(name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(m.filter))
}
