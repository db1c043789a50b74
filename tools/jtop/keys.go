package jtop

import (
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
)

// press reports whether the program goes on.
func (m *model) press(event *tcell.EventKey, height int) bool {
	key, letter := event.Key(), rune(0)
	if key == tcell.KeyRune {
		letter = event.Rune()
	}
	const far = 1 << 30
	switch {
	case key == tcell.KeyCtrlC || letter == 'q' && !m.typing:
		return false
	case m.typing:
		m.typeFilter(key, letter)
	case key == tcell.KeyUp || letter == 'k':
		m.move(-1)
	case key == tcell.KeyDown || letter == 'j':
		m.move(1)
	case key == tcell.KeyPgUp:
		m.move(-height / 2)
	case key == tcell.KeyPgDn:
		m.move(height / 2)
	case key == tcell.KeyHome:
		m.move(-far)
	case key == tcell.KeyEnd:
		m.move(far)
	case key == tcell.KeyEnter || key == tcell.KeyRight:
		m.enter()
	case key == tcell.KeyEscape || key == tcell.KeyLeft:
		m.back()
	case letter == '/' && !m.threads.showStack:
		m.typing = true
	case letter == 's' && m.opened == address{}:
		m.order = (m.order + 1) % len(orders())
	case letter == 't' && m.opened != address{}:
		m.wantThreads, m.threads = !m.wantThreads, threads{}
	}
	return true
}

func (m *model) typeFilter(key tcell.Key, letter rune) {
	switch key {
	case tcell.KeyRune:
		m.filter += string(letter)
	case tcell.KeyBackspace, tcell.KeyBackspace2:
		_, size := utf8.DecodeLastRuneInString(m.filter)
		m.filter = m.filter[:len(m.filter)-size]
	case tcell.KeyEscape:
		m.filter, m.typing = "", false
	case tcell.KeyEnter, tcell.KeyUp, tcell.KeyDown:
		m.typing = false
	}
}

func (m *model) move(rows int) {
	switch {
	case m.opened == address{}:
		m.list.move(rows)
	case m.threads.showStack:
		m.threads.stackTop = max(m.threads.stackTop+rows, 0)
	default:
		m.threads.cursor.move(rows)
	}
}

func (m *model) enter() {
	if m.opened != (address{}) {
		_, m.threads.showStack = m.threads.cursor.chosen()
		m.threads.stackTop = 0
	} else if chosen, ok := m.list.chosen(); ok {
		m.opened = chosen
		m.threads = threads{}
		m.filter = ""
		m.list.moved = true
	}
}

func (m *model) back() {
	switch {
	case m.threads.showStack:
		m.threads.showStack = false
	case m.filter != "":
		m.filter = ""
	default:
		m.opened = address{}
	}
}
