// Package threaddump reads thread dumps into the model: HotSpot's own of any release, jhsdb's, those of
// Thread.dump_to_file, gojstack's JSON, and the many that programs write from a ThreadInfo, as text or JSON.
//
// The forms share most of their words, so there is one reader, which takes each line for what it looks like: a
// thread's head (head.go), a frame (frame.go), a lock (lock.go), a line of the VM's report on deadlocks (verdict.go),
// or the program's own output. Locks are settled only when a dump ends (dump.go), so that foreign lines cannot
// separate a thread from the lock that it waits for.
//
// A thread that has locks but no stack in the dump gets one frame without a name to hold them. A Java thread whose id
// the dump does not give gets a negative one.
package threaddump

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// Parse reads a VM's answer, which must be a complete thread dump.
func Parse(text string) (*pb.ThreadDump, error) {
	var saved Saved
	if err := saved.Scan(report.Lines(text)); err != nil {
		return nil, err
	}
	if !saved.CheckedByVM || saved.Dump.Vm == "" {
		return nil, fmt.Errorf("not a complete thread dump: %s", report.Excerpt(text))
	}
	return saved.Dump, nil
}

// Saved is what some texts hold.
type Saved struct {
	// Dump is the last complete one, else the last, or nil if there is none.
	Dump *pb.ThreadDump
	// Earlier has the few complete dumps before it, the oldest first. They may be of other processes.
	Earlier []*pb.ThreadDump
	// Complete is false if the dump's form has an end, which is missing.
	Complete bool
	// CheckedByVM tells that the VM ended the dump, with a report of any deadlocks.
	CheckedByVM bool
	// Number is the dump's place among Count, from 1. LastDeadlocked is the place of the last with a deadlock, or 0.
	Number, Count, LastDeadlocked int
}

// MaxLines bounds the threads, frames and locks of one dump.
const MaxLines = 10_000_000

// Scan finds the thread dumps in a text, such as a server's log.
func (saved *Saved) Scan(lines iter.Seq[string]) error {
	s := &scanner{saved: saved, dump: newDump()}
	for line := range lines {
		s.read(line)
		if s.dump.size > MaxLines {
			return fmt.Errorf("the thread dump has more than %d threads, frames and locks", MaxLines)
		}
	}
	s.dump.cut = s.dump.cut || s.json.inList
	s.finishDump()
	return nil
}

func (saved *Saved) add(d *dump) {
	if d.isEmpty() {
		return
	}
	d.finish()
	saved.Count++
	if len(d.model.Deadlocks) > 0 {
		saved.LastDeadlocked = saved.Count
	}
	// A thread or two that the program logged later are no better than a whole dump.
	isExcerpt := d.model.Vm == "" && 2*len(d.model.Threads) < len(saved.Dump.GetThreads())
	if saved.Complete && (!d.isComplete() || isExcerpt && len(d.model.Deadlocks) == 0) {
		return
	}
	if saved.Complete {
		const kept = 11
		saved.Earlier = append(saved.Earlier[max(len(saved.Earlier)-kept+1, 0):], saved.Dump)
	}
	saved.Dump, saved.Number = d.model, saved.Count
	saved.Complete, saved.CheckedByVM = d.isComplete(), d.listEnded
}

// scanner divides a text into dumps and threads.
type scanner struct {
	saved *Saved
	dump  *dump
	// thread is the one whose details are being read, if any.
	thread *thread
	// stampWords counts the words that a log collector has put before each line.
	stampWords int
	// previous is the last line that had text.
	previous string
	// nameLines has the lines since an opening quote, as a thread's name may have several.
	nameLines []string
	json      jsonList
}

func (s *scanner) finishDump() {
	s.saved.add(s.dump)
	s.dump, s.thread = newDump(), nil
}

func (s *scanner) read(line string) {
	text := s.withoutStamp(line)
	trimmed := strings.TrimSpace(text)
	switch {
	case s.json.inList && continuesJSON(trimmed):
		s.readJSON(trimmed)
	case s.thread != nil && strings.HasPrefix(trimmed, "at ") && s.thread.readFrame(trimmed, s.dump):
		s.nameLines = s.nameLines[:0]
	case s.startsJSON(line, trimmed) || s.readHead(line, text):
	case isTitle(line, trimmed):
		s.readTitle(line)
	case s.readVerdict(line, trimmed):
		s.collectName(text)
	case strings.HasPrefix(trimmed, "JNI global ref"):
		s.dump.readEnd(trimmed)
		s.thread = nil
	default:
		trimmed = s.confirmHead(line, trimmed)
		s.collectName(text)
		if s.thread != nil {
			s.thread.readDetail(trimmed, s.dump)
		}
	}
	if trimmed != "" {
		s.previous = trimmed
	}
}

// withoutStamp allows for lines that have none, since a logger stamps only a message's first line, and for stamps
// whose words vary in number.
func (s *scanner) withoutStamp(line string) string {
	if s.stampWords == 0 {
		return line
	}
	text := line
	for range s.stampWords {
		text = strings.TrimLeft(text, " \t")
		end := strings.IndexAny(text, " \t")
		if end < 0 {
			end = len(text)
		}
		text = text[end:]
	}
	text = strings.TrimPrefix(text, " ")
	if trimmed := strings.TrimSpace(line); startsLikeDump(trimmed) && !(trimmed[0] == '-' && startsLikeDump(text)) {
		return line
	}
	if startsLikeDump(text) {
		return text
	}
	for _, mark := range [...]string{"\tat ", "\t- ", "  at ", "  - ", "java.lang.Thread.State", "JNI global ref"} {
		if at := strings.Index(line, mark); at >= 0 {
			return line[at:]
		}
	}
	if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "   ") && strings.TrimSpace(text) == "" {
		return line
	}
	return text
}

func startsLikeDump(text string) bool {
	return hasAnyPrefix(strings.TrimLeft(text, " \t"), "at ", "- ", "-- ", "^-- ", `"`,
		"java.lang.Thread.State", "Locked ownable", "JNI global ref",
		"waiting to lock ", "waiting for ownable ", "which is held by ")
}

func (s *scanner) learnStamp(stamp string) { s.stampWords = len(strings.Fields(stamp)) }

// isTitle leaves out a thread's name with those words in it.
func isTitle(line, text string) bool {
	_, vm, found := strings.Cut(line, "Full thread dump")
	return found && !strings.HasPrefix(text, `"`) && !strings.Contains(vm, `"`) &&
		(strings.Contains(vm, "VM") || strings.Contains(vm, "("))
}

func (s *scanner) readTitle(line string) {
	stamp, vm, _ := strings.Cut(line, "Full thread dump")
	s.finishDump()
	s.learnStamp(stamp)
	s.json = jsonList{}
	s.nameLines = s.nameLines[:0]
	s.dump.model.Vm = strings.TrimSuffix(strings.TrimSpace(vm), ":")
	date := s.previous[max(0, len(s.previous)-len(time.DateTime)):]
	if when, err := time.ParseInLocation(time.DateTime, date, time.Local); err == nil {
		s.dump.model.TimeMs = when.UnixMilli()
	}
}

// collectName keeps a line that may be part of a thread's name.
func (s *scanner) collectName(text string) {
	const mostLines = 200
	switch trimmed := strings.TrimSpace(text); {
	case strings.HasPrefix(trimmed, `"`) && (len(s.nameLines) == 0 || !hasOpenQuote(s.nameLines)):
		s.nameLines = append(s.nameLines[:0], strings.TrimLeft(text, " \t")[1:])
	case len(s.nameLines) >= mostLines || strings.HasPrefix(trimmed, "java.lang.Thread.State"):
		s.nameLines = s.nameLines[:0]
	case len(s.nameLines) > 0:
		s.nameLines = append(s.nameLines, text)
	}
}

// hasOpenQuote takes the lines after an opening quote.
func hasOpenQuote(lines []string) bool {
	quotes := 0
	for _, line := range lines {
		quotes += strings.Count(line, `"`)
	}
	return quotes%2 == 0
}

// startThread also begins a new dump where a text has several without titles.
func (s *scanner) startThread(t *thread) {
	if s.dump.listEnded || s.dump.verdict.hasStacks || s.dump.has(t) {
		s.finishDump()
	}
	s.json.inList = s.json.inList && t.form == libraryForm
	s.dump.add(t)
	s.thread, s.nameLines = t, s.nameLines[:0]
}

func hasAnyPrefix(text string, starts ...string) bool {
	for _, start := range starts {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}
