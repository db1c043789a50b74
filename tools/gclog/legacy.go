package gclog

import (
	"slices"
	"strings"
)

// legacy reads the logs of JDK 8 and earlier.
//
// An event there is a nest of brackets, which may span many lines. Between its own lines lie the output of other
// options (heaps, histograms, free lists) and the program's, with brackets that need not match. So only the lines
// that continuesEvent knows are scanned.
// What a concurrent thread writes into them is a balanced group, and does no harm.
type legacy struct {
	*parser
	// unified classifies Shenandoah's events, which have the same words in both kinds of log.
	unified *unified
	// groups has the own text of each open bracket, the outermost first.
	groups [][]byte
	// open has the event under way, and after it the young collection that CMS may run inside a remark.
	open []openEvent
	// rotated tells that the next header repeats the first file's.
	rotated bool
	// markStarted tells that a CMS initial mark awaits its remark.
	markStarted bool
	// cycle numbers Shenandoah's cycles.
	cycle int
}

type openEvent struct {
	Event
	at stamp
	// depth is the index of the event's own group.
	depth int
	// oldCollected tells that a young collection has turned into a full one.
	oldCollected bool
	// initialMark and remark are the pauses of CMS's cycle.
	initialMark, remark bool
}

func (l *legacy) isOpen() bool { return len(l.open) > 0 }

func (l *legacy) current() *openEvent { return &l.open[len(l.open)-1] }

func (l *legacy) read(line string) {
	if l.isOpen() && strings.Contains(line, "Desired survivor size") {
		l.readThreshold(line, &l.current().Event)
	}
	start := startOfEvent(line)
	switch {
	case l.isOpen() && (start >= 0 || l.continuesEvent(line)):
		l.scan(line, 0)
	case start >= 0:
		l.scan(line, start)
	case strings.Contains(line, "->"):
		l.readAfterEvent(line)
	case strings.Contains(line, "GC log file created"):
		l.rotated = true
	case strings.Contains(line, "CommandLine flags: "):
		l.readHeader(line)
	}
}

func (l *legacy) readHeader(line string) {
	l.abandon()
	if !l.rotated && len(l.Events) > 0 {
		l.finishSegment()
	}
	l.afterHeader = l.afterHeader || !l.rotated
	l.rotated = false
	for flag := range strings.FieldsSeq(line) {
		if strings.HasPrefix(flag, "-XX:+Use") && strings.HasSuffix(flag, "GC") {
			l.recognise(flag)
		}
	}
}

// startOfEvent finds the first bracket that opens an event, or gives -1.
func startOfEvent(line string) int {
	for at := 0; ; at++ {
		next := strings.IndexByte(line[at:], '[')
		if next < 0 {
			return -1
		}
		at += next
		if opensEvent(line[at:]) || opensBareParNew(line[at:]) {
			return at
		}
	}
}

// opensEvent tells an event from a phase such as "[GC ref-proc", and from the program's own "[GC (manual) skipped]".
func opensEvent(text string) bool {
	if rest, ok := strings.CutPrefix(text, "[GC"); ok {
		rest = strings.TrimLeft(rest, " ")
		known := rest == "" || isDigit(rest[0]) ||
			hasAnyPrefix(rest, "(", "[", "{", "#", "--", "pause", "remark", "cleanup",
				"Before GC", "Desired", "Adaptive", "TLAB")
		if !known {
			return false
		}
	} else if !hasAnyPrefix(text, "[Full GC", "[Pause ", "[Concurrent ") {
		return false
	}
	const longest = 4096
	text = text[:min(len(text), longest)]
	return hasDuration(text) || strings.Count(text, "[") > strings.Count(text, "]")
}

// opensBareParNew finds the young collection of JDK 6 without PrintGCDetails.
func opensBareParNew(text string) bool {
	rest, ok := strings.CutPrefix(text, "[ParNew ")
	return ok && rest != "" && isDigit(rest[0]) && strings.HasPrefix(strings.TrimLeft(rest, "0123456789"), "K->")
}

func hasDuration(text string) bool { return containsAny(text, "secs]", " sec]", " ms]") }

func (l *legacy) continuesEvent(line string) bool {
	return hasDuration(line) || l.changeIn(line).Capacity > 0 || containsAny(line,
		"[ParNew", "[ASParNew", "[DefNew", "[CMS", "[ASCMS",
		"[Tenured", "[Class Histogram", "[Heap Dump", "[YG occupancy",
		"[Rescan", "[weak refs", "(promotion failed", "(concurrent mode", "(to-space", "(mixed)")
}

// scan follows the brackets of a line from an index on.
func (l *legacy) scan(line string, from int) {
	const deepest = 16
	for from >= 0 && from < len(line) {
		at := strings.IndexAny(line[from:], "[]")
		if at < 0 {
			l.addText(line[from:])
			break
		}
		at += from
		l.addText(line[from:at])
		from = at + 1
		switch {
		case line[at] == ']':
			l.closeGroup()
		case !l.isOpen() || opensEvent(line[at:]):
			l.openEvent(legacyStamp(line[:at]))
		case len(l.groups) < deepest:
			l.pushGroup()
		}
		if !l.isOpen() {
			next := startOfEvent(line[from:])
			if next < 0 {
				l.readSizes(line[from:])
				return
			}
			from += next
		}
	}
	l.addText(" ")
}

func (l *legacy) pushGroup() {
	n := len(l.groups)
	l.groups = slices.Grow(l.groups, 1)[:n+1]
	l.groups[n] = l.groups[n][:0] // which reuses an earlier group's memory
}

// addText keeps a group's start and end: its name stands at the one, and its figures at the other.
func (l *legacy) addText(text string) {
	const kept = 512
	if len(l.groups) == 0 {
		return
	}
	own := l.groups[len(l.groups)-1]
	own = append(own, text...)
	if len(own) > 4*kept {
		own = append(own[:kept], own[len(own)-kept:]...)
	}
	l.groups[len(l.groups)-1] = own
}

func (l *legacy) openEvent(at stamp) {
	if len(l.open) == 1 && l.mayHoldScavenge() {
		l.current().remark = true
		at = l.current().at
	} else {
		l.abandon()
	}
	l.open = append(l.open, openEvent{at: at, depth: len(l.groups)})
	l.pushGroup()
}

// mayHoldScavenge tells a remark under CMSScavengeBeforeRemark. Without details and causes it has no text yet.
func (l *legacy) mayHoldScavenge() bool {
	own := string(l.groups[0])
	onlyStamps := strings.Trim(strings.TrimPrefix(own, "GC"), "0123456789.,:+-T# ") == ""
	return len(l.groups) == 1 &&
		(l.current().remark || strings.Contains(own, "CMS Final Remark") || onlyStamps && l.markStarted)
}

// abandon gives up an event whose end is missing.
func (l *legacy) abandon() {
	if l.isOpen() {
		l.Unread++
		l.allUnread++
	}
	l.open, l.groups = l.open[:0], l.groups[:0]
}

func (l *legacy) closeGroup() {
	if !l.isOpen() {
		return
	}
	top := len(l.groups) - 1
	own := string(l.groups[top])
	l.groups = l.groups[:top]
	if top > l.current().depth {
		l.closeArea(own)
		return
	}
	e := *l.current()
	l.open = l.open[:len(l.open)-1]
	if hasAnyPrefix(own, "Pause ", "Concurrent ") {
		l.closeShenandoahEvent(e, own)
	} else {
		l.closeEvent(e, own)
	}
}

func (l *legacy) closeArea(text string) {
	e := l.current()
	text = strings.TrimPrefix(text, "AS") // with UseAdaptiveSizePolicy
	switch {
	case strings.HasPrefix(text, "1 ") && strings.Contains(text, "CMS-initial-mark"):
		e.initialMark = true
	case strings.HasPrefix(text, "YG occupancy") ||
		strings.HasPrefix(text, "1 ") && strings.Contains(text, "CMS-remark"):
		e.remark = true
	case strings.HasPrefix(text, "CMS-concurrent-"):
		l.recognise(text)
	case hasAnyPrefix(text, "DefNew", "ParNew", "PSYoungGen"):
		e.Young = l.changeIn(text)
		e.Failed = e.Failed || strings.Contains(text, "promotion failed")
		l.recogniseFrom(text)
	case strings.HasPrefix(text, "Metaspace"):
		e.Metaspace = l.changeIn(text)
	case hasAnyPrefix(text, "Tenured", "CMS", "PSOldGen", "ParOldGen") && !strings.HasPrefix(text, "CMS Perm"):
		e.Old = l.changeIn(text)
		e.oldCollected = e.Old.Known
		e.Failed = e.Failed || strings.Contains(text, "concurrent mode failure")
		l.recognise(text)
	}
}

func (l *legacy) closeEvent(e openEvent, text string) {
	before, inSeconds := strings.CutSuffix(strings.TrimSuffix(text, "s"), " sec")
	e.Pause, e.Paused = numberAtEnd(before)
	if !inSeconds || !e.Paused {
		l.noteUnread()
		return
	}
	e.Heap, e.Cause = l.changeIn(text), legacyCause(text)
	hasDashes := strings.Contains(text, "--") && !strings.Contains(text, "---")
	e.Failed = e.Failed || hasDashes || strings.Contains(text, "to-space")
	e.Kind = l.kindOf(&e, text)
	if e.Kind == Cycle || e.oldCollected && !strings.HasPrefix(text, "Full") {
		e.Young = Change{} // its figures are those of an attempt
	}
	if l.isOpen() { // the remark's time includes it
		e.Pause, e.Paused = 0, false
	}
	l.add(e.Event, e.at)
	if e.initialMark || e.remark {
		text = "CMS"
	}
	l.recogniseFrom(text)
}

func legacyCause(text string) string {
	switch labels := parenthesised(text); {
	case len(labels) == 0 || !isCause(labels[0]):
		return ""
	case labels[0] == "System": // as JDK 6 has it
		return "System.gc()"
	default:
		return labels[0]
	}
}

func (l *legacy) kindOf(e *openEvent, text string) Kind {
	switch {
	case strings.HasPrefix(text, "Full") || e.oldCollected:
		l.markStarted = false
		return Full
	case strings.HasPrefix(text, "GC remark"):
		return Cycle
	case strings.HasPrefix(text, "GC cleanup"):
		return Phase
	case containsAny(text, "(mixed)", "(partial)"):
		return Mixed
	case e.Heap.Known || l.isOpen():
		return Young
	}
	e.remark = e.remark || e.Cause == "CMS Final Remark"
	e.initialMark = e.initialMark || e.Cause == "CMS Initial Mark"
	// Without details and causes, only their order tells.
	if !e.remark && !e.initialMark && l.occupancy.MatchString(text) {
		e.remark, e.initialMark = l.markStarted, !l.markStarted
	}
	switch {
	case e.remark:
		l.markStarted = false
		return Cycle
	case e.initialMark:
		l.markStarted = true
		return Phase
	}
	return Young
}

// closeShenandoahEvent reads "Pause Init Mark, 1.482 ms".
func (l *legacy) closeShenandoahEvent(e openEvent, text string) {
	before, timed := strings.CutSuffix(text, " ms")
	comma := strings.LastIndex(before, ", ")
	if !timed || comma < 0 {
		return
	}
	if strings.HasPrefix(text, "Pause Init Mark") {
		l.cycle++
	}
	if event, ok := l.unified.readSummary(l.cycle, before[:comma]+before[comma+1:]+"ms"); ok {
		l.add(event, e.at)
		l.Collector = "Shenandoah"
	}
}

// readAfterEvent reads a line with a change of size that is outside any event.
func (l *legacy) readAfterEvent(line string) {
	switch {
	case strings.Contains(line, "[Eden: ") || isBareG1Heap(line):
		l.readSizes(line)
	case containsAny(line, "secs]", " sec]") && l.changeIn(line).Capacity > 0 && !strings.Contains(line, "concurrent-"):
		l.noteUnread()
	}
}

// isBareG1Heap finds the "[ 169M->162M(256M)]" of JDK 6.
func isBareG1Heap(line string) bool {
	_, rest, _ := strings.Cut(line, "[ ")
	rest = strings.TrimLeft(rest, " ")
	return rest != "" && isDigit(rest[0]) && strings.Contains(rest, ")]")
}

// readSizes reads the sizes that G1 and Shenandoah write after an event's end.
func (l *legacy) readSizes(text string) {
	if len(l.Events) == 0 || !strings.Contains(text, "->") {
		return
	}
	e := &l.Events[len(l.Events)-1]
	if m := l.g1Heap.FindStringSubmatch(text); m != nil {
		e.Heap = l.changeIn(m[5])
		e.Young = Change{size(m[1]) + size(m[3]), size(m[2]) + size(m[4]), 0, true}
		e.complete()
	} else if !e.Heap.Known && l.Collector == "G1" {
		e.Heap = l.changeIn(text)
	}
	if _, rest, ok := strings.Cut(text, "[Metaspace: "); ok {
		e.Metaspace = l.changeIn(rest)
	}
}
