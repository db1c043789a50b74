package gclog

import (
	"errors"
	"fmt"
	"strings"
	"unique"

	"govm/tools/input"
	"govm/tools/jfr"
)

// parser holds what both kinds of log share. It cuts the files into segments, which Read then joins into runs.
type parser struct {
	// segment is the one being read.
	*segment
	*patterns
	finished []*segment
	// kept counts the events of the finished segments, and dropped the segments that were too old to keep.
	kept, dropped int
	// line counts the file's lines that have text. lastUnread is the last one that could not be read.
	line, lastUnread int
	filesRead        int
	// anyCollector and allUnread explain a source without events.
	anyCollector bool
	allUnread    int
}

// Read parses GC logs of either kind, and skips all other lines. It joins rotated files, and of several runs it
// keeps the last. It also reads a file of Flight Recorder.
func Read(source *input.Source) (history *History, err error) {
	if !source.StartsWith(jfr.Magic) {
		return readUpTo(maxEvents, source)
	}
	err = source.Each(func(text *input.Text) error {
		history, err = readRecording(text)
		return err
	})
	return history, err
}

const (
	// maxEvents keeps a history within a few gigabytes.
	maxEvents   = 10_000_000
	maxSegments = 2000
)

func readUpTo(events int, source *input.Source) (*History, error) {
	p := &parser{patterns: compiled(), segment: &segment{firstID: -1, lastID: -1, files: 1}}
	if err := source.Each(func(text *input.Text) error { return p.readFile(text, events) }); err != nil {
		return nil, err
	}
	switch {
	case len(p.finished) > 0:
	case p.allUnread > 1:
		const damaged = "%s has %d entries that look like collections, but all are damaged or in an unknown layout"
		return nil, fmt.Errorf(damaged, source.Name, p.allUnread)
	case p.anyCollector:
		return nil, fmt.Errorf("%s is a GC log, but has no collection in it", source.Name)
	default:
		return nil, source.NotA("GC log")
	}
	runs := joinRuns(p.finished)
	run := latest(runs)
	if source.IsBundle() {
		run.Note("The collections come from %d of the files.", run.files)
	}
	if count := len(runs) + p.dropped; count > 1 {
		run.Note("The log has %d runs, or parts that do not join; this is the last.", count)
	}
	return run.history(), nil
}

func (p *parser) readFile(text *input.Text, events int) error {
	unified := newUnified(p)
	old := &legacy{parser: p, unified: unified}
	p.line, p.lastUnread = 0, -1
	for line := range text.Lines() {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		p.line++
		p.Safepoints.read(line)
		if !unified.read(line) {
			old.read(line)
		}
		if p.kept+len(p.Events) > events {
			err := fmt.Errorf("%s has more than %d collections: pass a part of it, as with tail", text.Name, events)
			return errors.Join(err, text.Close())
		}
	}
	if err := text.Close(); err != nil {
		return err
	}
	lastIsCut := p.lastUnread == p.line
	if lastIsCut {
		p.Unread--
	}
	if old.isOpen() || text.Cut || lastIsCut {
		p.Note("The log is truncated: its last collection is left out.")
	}
	p.filesRead++
	p.finishSegment()
	return nil
}

// noteUnread counts an entry that looks like a collection. A file's first line is often just the end of one.
func (p *parser) noteUnread() {
	if p.line > 1 && p.lastUnread != p.line {
		p.Unread++
		p.allUnread++
		p.lastUnread = p.line
	}
}

func (p *parser) add(e Event, at stamp) {
	if p.endsBefore(at) {
		p.finishSegment()
	}
	e.Cause = unique.Make(e.Cause).Value() // or each event would keep its line
	e.complete()
	p.append(e, at)
}

// beginRun is for a line that only a VM's start writes.
func (p *parser) beginRun() {
	if len(p.Events) > 0 {
		p.finishSegment()
	}
	p.afterHeader = true
}

func (p *parser) finishSegment() {
	p.anyCollector = p.anyCollector || p.Collector != ""
	next := &segment{firstID: -1, lastID: -1, file: p.filesRead, position: p.position + 1, files: 1}
	if len(p.Events) > 0 {
		p.finished = append(p.finished, p.segment)
		p.kept += len(p.Events)
	} else if len(p.finished) > 0 { // a file of which nothing could be read is still a gap in the evidence
		p.finished[len(p.finished)-1].Unread += p.Unread
	} else {
		next.Unread = p.Unread
	}
	if len(p.finished) > maxSegments {
		p.kept -= len(p.finished[0].Events)
		p.finished[0] = nil
		p.finished = p.finished[1:]
		p.dropped++
	}
	p.segment = next
}

// recogniseFrom looks at a segment's first events and at its rarer ones: searching each would slow a long log down.
func (p *parser) recogniseFrom(text string) {
	const early = 64
	if n := len(p.Events); n <= early || p.Events[n-1].Kind != Young {
		p.recognise(text)
	}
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
