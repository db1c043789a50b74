package jtop

import (
	"fmt"
	"strconv"
	"strings"
	"time"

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
		good: s.Foreground(tcell.ColorGreen), warning: s.Foreground(tcell.ColorOlive), bad: s.Foreground(tcell.ColorMaroon).Bold(true),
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
	room := width - 1
	for _, s := range l {
		for clusters := uniseg.NewGraphemes(s.text); clusters.Next(); room -= clusters.Width() {
			if end, _ := clusters.Positions(); clusters.Width() > room {
				return append(fitted, span{s.text[:end] + "…" + strings.Repeat(" ", room), s.tone})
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

func percent(share float64) string {
	if share < 0 {
		return "-"
	}
	return strconv.FormatFloat(share*100, 'f', 1, 64)
}

func count(n int64, known bool) string {
	if !known {
		return "-"
	}
	return strconv.FormatInt(n, 10)
}

// short gives a time in at most seven characters.
func short(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1fms", d.Seconds()*1000)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%02dh", d/day, d%day/time.Hour)
}

func shareOf(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(float64(part)/float64(whole), 0), 1)
}

func bar(share float64, width int, t tone) line {
	filled := int(share*float64(width) + 0.5)
	return append(t.say(strings.Repeat("■", filled)), faint.say(strings.Repeat("·", width-filled))...)
}

// chart draws values as columns of blocks, from zero to top.
func chart(values []int64, top int64, height int) (lines []line) {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	for row := height - 1; row >= 0; row-- {
		var b strings.Builder
		for _, value := range values {
			eighths := max(int(shareOf(value, top)*float64(8*height)+0.5), 1)
			b.WriteRune(blocks[min(max(eighths-8*row, 0), 8)])
		}
		lines = append(lines, good.say(b.String()))
	}
	return lines
}
