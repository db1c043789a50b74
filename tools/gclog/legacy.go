package gclog

import "strings"

// legacy reads the logs of JDK 8. An event there is a nest of brackets, which other lines may interrupt.
type legacy struct {
	*parser
	// next is the event under way.
	next Event
	// groups has the own text of each open bracket, the outermost first.
	groups [][]byte
	// oldCollected tells that a young collection has turned into a full one.
	oldCollected bool
}

func (l *legacy) open() bool { return len(l.groups) > 0 }

func (l *legacy) read(line string) {
	if strings.Contains(line, "concurrent-") {
		line = l.aside.ReplaceAllString(line, "")
	}
	at := startOfEvent(line)
	switch {
	case strings.HasPrefix(line, "CommandLine flags: "):
		l.fromStart = l.fromStart || len(l.Events) == 0
		for flag := range strings.FieldsSeq(line) {
			if strings.HasPrefix(flag, "-XX:+Use") && strings.HasSuffix(flag, "GC") {
				l.recognise(flag)
			}
		}
	case strings.Contains(line, "Desired survivor size"):
		l.readThreshold(line, &l.next)
	case at >= 0 && (strings.Contains(line, " secs]") || strings.Count(line[at:], "[") > strings.Count(line[at:], "]")):
		if l.open() {
			l.Note("Some collections are cut short in the log, and are left out.")
		}
		l.groups, l.oldCollected, l.next = nil, false, Event{Time: l.timeOf(line[max(0, at-64):at])}
		l.scan(line[at:])
	case l.open() && strings.Contains(line, " secs]"):
		l.scan(line)
	case strings.Contains(line, "[Eden: "):
		l.readG1Heap(line)
	}
}

func startOfEvent(line string) int {
	for at := 0; ; at++ {
		next := strings.IndexByte(line[at:], '[')
		if next < 0 {
			return -1
		}
		at += next
		for _, start := range [...]string{"[GC (", "[GC pause", "[GC remark", "[GC cleanup", "[Full GC", "[GC--", "[GC ["} {
			if strings.HasPrefix(line[at:], start) {
				return at
			}
		}
		if rest := strings.TrimLeft(strings.TrimPrefix(line[at:], "[GC"), " "); rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			return at // without PrintGCCause
		}
	}
}

func (l *legacy) timeOf(stamps string) float64 {
	m := l.start.FindStringSubmatch(stamps)
	if m[2] != "" {
		l.dated = false
		return number(m[2])
	} else if date, ok := parseDate(m[1]); ok {
		l.dated = true
		return date
	}
	return -1
}

func (l *legacy) scan(text string) {
	const deepest, longest = 8, 512
	for i := range len(text) {
		switch top := len(l.groups) - 1; {
		case text[i] == '[' && top < deepest:
			l.groups = append(l.groups, nil)
		case text[i] == ']':
			own := string(l.groups[top])
			if l.groups = l.groups[:top]; top == 0 {
				l.closeEvent(own)
				return
			}
			l.closeArea(own)
		case len(l.groups[top]) < longest:
			l.groups[top] = append(l.groups[top], text[i])
		}
	}
}

func (l *legacy) closeArea(text string) {
	change, e := l.changeIn(text), &l.next
	if !change.Known {
		return
	}
	l.recognise(text)
	e.Failed = e.Failed || containsAny(text, "promotion failed", "concurrent mode failure")
	switch {
	case containsAny(text, "DefNew", "ParNew", "PSYoungGen"):
		e.Young = change
	case strings.Contains(text, "Metaspace"):
		e.Metaspace = change
	case !strings.Contains(text, "Perm") && containsAny(text, "Tenured", "CMS", "OldGen"):
		e.Old, l.oldCollected = change, true
	}
}

func (l *legacy) closeEvent(text string) {
	e, m := l.next, l.pause.FindStringSubmatch(text[max(0, len(text)-32):])
	if m == nil {
		return // the program's own output
	}
	e.Pause, e.Paused, e.Heap = number(m[1]), true, l.changeIn(text)
	e.Failed = e.Failed || containsAny(text, "--", "to-space")
	if causes := parenthesised(text); len(causes) > 0 && strings.ContainsAny(causes[0], "aeiou") && causes[0] != "young" && causes[0] != "mixed" {
		e.Cause = causes[0]
	}
	switch {
	case strings.HasPrefix(text, "Full"):
		e.Kind = Full
	case l.oldCollected:
		e.Kind, e.Young = Full, Change{} // whose figures are those of the attempt
	case containsAny(text, "CMS Final Remark", "GC remark"):
		e.Kind, e.Young = Cycle, Change{}
	case containsAny(text, "CMS Initial Mark", "GC cleanup"):
		e.Kind = Phase
	case strings.Contains(text, "(mixed)"):
		e.Kind = Mixed
	default:
		e.Kind = Young
	}
	l.add(e)
	l.recognise(text)
}

// readG1Heap reads the line of sizes that follows G1's pause.
func (l *legacy) readG1Heap(line string) {
	if m := l.g1Heap.FindStringSubmatch(line); m != nil && len(l.Events) > 0 {
		e := &l.Events[len(l.Events)-1]
		e.Heap, e.Young = l.changeIn(m[5]), Change{size(m[1]) + size(m[3]), size(m[2]) + size(m[4]), 0, true}
		if _, rest, ok := strings.Cut(line, "[Metaspace: "); ok {
			e.Metaspace = l.changeIn(rest)
		}
		e.complete()
	}
}
