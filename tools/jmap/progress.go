package jmap

import (
	"fmt"
	"io"
	"strings"
	"time"

	"govm/tools/output"
)

// progress keeps one line up to date, if it is on a terminal.
type progress struct {
	terminal     io.Writer
	began, shown time.Time
}

func newProgress(w io.Writer) *progress {
	if !output.IsTerminal(w) {
		w = io.Discard
	}
	return &progress{terminal: w, began: time.Now()}
}

const (
	eraseLine = "\r\x1b[K"
	redraw    = 150 * time.Millisecond
)

func (p *progress) draw(format string, args ...any) {
	if time.Since(p.began) >= redraw && time.Since(p.shown) >= redraw {
		p.shown = time.Now()
		fmt.Fprintf(p.terminal, eraseLine+format, args...)
	}
}

// show is for a dump, whose size is not known in advance.
func (p *progress) show(size int64) {
	megabytes, took := float64(size)/(1<<20), time.Since(p.began).Seconds()
	p.draw("%.0f MB in %.1f s (%.0f MB/s)", megabytes, took, megabytes/took)
}

func (p *progress) bar(phase string, done float64) {
	const width = 30
	done = min(done, 1)
	p.draw("[%-*s] %3.0f%% %s", width, strings.Repeat("#", int(done*width)), 100*done, phase)
}

func (p *progress) clear() {
	if !p.shown.IsZero() {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = time.Time{}
	}
}
