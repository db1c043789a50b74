package jmap

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
	return err == nil
}

// progress keeps one line of a terminal up to date. A dump's size is not known in advance, so it has no bar.
type progress struct {
	terminal     io.Writer
	began, shown time.Time
}

const (
	eraseLine = "\r\x1b[K"
	redraw    = 150 * time.Millisecond
)

func (p *progress) show(size int64) {
	took := time.Since(p.began)
	if took < redraw || time.Since(p.shown) < redraw {
		return
	}
	p.shown = time.Now()
	megabytes := float64(size) / (1 << 20)
	fmt.Fprintf(p.terminal, "%s%.0f MB in %.1f s (%.0f MB/s)", eraseLine, megabytes, took.Seconds(), megabytes/took.Seconds())
}

func (p *progress) clear() {
	if !p.shown.IsZero() {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = time.Time{}
	}
}
