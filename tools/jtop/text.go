package jtop

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"govm/tools/output"
)

// tone is what a piece of text means. The colours are the terminal's own first eight, which suit its theme.
type tone int

const (
	normal tone = iota
	faint
	strong
	good
	warning
	bad
	heading
	chosen
)

func (t tone) style() tcell.Style {
	s := tcell.StyleDefault
	return [...]tcell.Style{
		normal: s, faint: s.Dim(true), strong: s.Bold(true),
		good: s.Foreground(tcell.ColorGreen), warning: s.Foreground(tcell.ColorOlive),
		bad:     s.Foreground(tcell.ColorMaroon).Bold(true),
		heading: s.Foreground(tcell.ColorTeal).Bold(true), chosen: s.Reverse(true),
	}[t]
}

// toneOf judges a share by two thresholds.
func toneOf(share, high, tooHigh float64, otherwise tone) tone {
	switch {
	case share >= tooHigh:
		return bad
	case share >= high:
		return warning
	}
	return otherwise
}

type span struct {
	text string
	tone tone
}

type line []span

// say is the one way from text to a line, so no name reaches the terminal with a control character in it.
func (t tone) say(text string) line { return line{{output.Text(text), t}} }

func (t tone) sayf(format string, args ...any) line { return t.say(fmt.Sprintf(format, args...)) }

func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return strings.TrimRight(b.String(), " ")
}

func (l line) width() (cells int) {
	for _, s := range l {
		cells += uniseg.StringWidth(s.text)
	}
	return cells
}

// fit pads or cuts a line to a number of cells.
func (l line) fit(width int) (fitted line) {
	if missing := width - l.width(); missing >= 0 {
		return append(l[:len(l):len(l)], span{text: strings.Repeat(" ", missing)})
	} else if width <= 0 {
		return nil
	}
	columnsLeft := width - 1
	for _, s := range l {
		for clusters := uniseg.NewGraphemes(s.text); clusters.Next(); columnsLeft -= clusters.Width() {
			if end, _ := clusters.Positions(); clusters.Width() > columnsLeft {
				return append(fitted, span{s.text[:end] + "…" + strings.Repeat(" ", columnsLeft), s.tone})
			}
		}
		fitted = append(fitted, s)
	}
	return fitted
}

func (l line) in(t tone) (toned line) {
	for _, s := range l {
		toned = append(toned, span{s.text, t})
	}
	return toned
}

func draw(screen tcell.Screen, lines []line) {
	screen.Clear()
	for y, l := range lines {
		x := 0
		for _, s := range l {
			screen.PutStrStyled(x, y, s.text, s.tone.style())
			x += uniseg.StringWidth(s.text)
		}
	}
	screen.Show()
}
