package gclog

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unique"

	"govm/tools/input"
)

// parser holds what both kinds of log share.
type parser struct {
	History
	*patterns
	// fromStart tells that the log has the run's first collection; dated, that times are not uptimes.
	fromStart, dated bool
	runs             int
}

// Read parses a log of either kind, and skips all other lines. Of several runs in one file, it keeps the last.
func Read(text *input.Text) (*History, error) { return readUpTo(maxEvents, text) }

// maxEvents keeps a history within a few gigabytes.
const maxEvents = 10_000_000

func readUpTo(events int, text *input.Text) (*History, error) {
	p := &parser{patterns: compiled()}
	old, unified := &legacy{parser: p}, &unified{parser: p, details: map[int]*detail{}, lastCycle: -1}
	for line := range text.Lines() {
		if line = strings.TrimSpace(line); !unified.read(line) {
			old.read(line)
		}
		if len(p.Events) > events {
			return nil, errors.Join(fmt.Errorf("%s has more than %d collections: pass a part of it, as with tail", text.Name, events), text.Close())
		}
	}
	if err := text.Close(); err != nil {
		return nil, err
	}
	if old.open() || text.Cut {
		p.Note("The log is truncated: its last collection is left out.")
	}
	if len(p.Events) == 0 && p.Collector == "" {
		return nil, text.NotA("GC log")
	} else if len(p.Events) == 0 {
		return nil, fmt.Errorf("%s is a GC log, but has no collection in it", text.Name)
	}
	p.finish()
	return &p.History, nil
}

func (p *parser) readThreshold(line string, e *Event) {
	if m := p.threshold.FindStringSubmatch(line); m != nil {
		e.Threshold, e.MaxThreshold = int(number(m[1])), new(int(number(m[2])))
	}
}

// changeIn reads the first "before->after(capacity)".
func (p *parser) changeIn(text string) Change {
	arrow := strings.Index(text, "->")
	if arrow < 0 {
		return Change{}
	}
	m := p.change.FindStringSubmatch(text[strings.LastIndexByte(text[:arrow], ' ')+1:])
	if m == nil {
		return Change{}
	}
	return Change{size(m[1]), size(m[2]), size(m[3]), true}
}

func parseDate(text string) (seconds float64, ok bool) {
	date, err := time.Parse("2006-01-02T15:04:05.000-0700", text)
	return float64(date.UnixMilli()) / 1000, err == nil
}

// add takes an event whose time is negative if the log has none.
func (p *parser) add(e Event) {
	if n := len(p.Events); e.Time < 0 && n > 0 && !p.Untimed {
		e.Time = p.Events[n-1].Time // the stamp was cut off
	} else if e.Time >= 0 && n > 0 && p.Untimed {
		p.Events = nil // the same, on the first line
	} else if n > 0 && !p.Untimed && !p.dated && e.Time < p.Events[n-1].Time-min(1, p.Events[n-1].Time/2) {
		p.restart()
	}
	if p.Untimed = e.Time < 0; p.Untimed {
		e.Time = float64(len(p.Events))
	}
	e.Cause = unique.Make(e.Cause).Value() // or each event would keep its line
	e.complete()
	p.Events = append(p.Events, e)
}

func (p *parser) restart() {
	if len(p.Events) > 0 {
		p.runs++
		p.History, p.fromStart = History{}, false
	}
}

func (p *parser) finish() {
	if !p.fromStart || p.dated {
		p.Start = p.Events[0].Time
	}
	for i := range p.Events { // threads may log out of order, and clocks may be set back
		p.End = max(p.End, p.Events[i].Time)
		p.Events[i].Time = p.End
	}
	if p.runs > 0 {
		p.Note("The file has %d runs, or parts that are out of order; this is the last.", p.runs+1)
	}
	if p.Untimed {
		p.Note("The log has no time stamps, and so gives no rates: add -XX:+PrintGCTimeStamps, or the uptime decorator.")
	}
}
