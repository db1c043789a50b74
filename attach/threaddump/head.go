package threaddump

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// longestHead keeps the search for a name's end from taking long on a line of data.
const longestHead = 64 << 10

// readHead starts a thread if the line is the first of one. text is the line without its stamp.
func (s *scanner) readHead(line, text string) bool {
	if len(line) > longestHead {
		return false
	}
	if strings.IndexByte(line, '"') < 0 {
		return strings.Contains(line, "Thread") && s.readUnquotedHead(line, strings.TrimSpace(text))
	}
	if s.readToFileHead(line) {
		return true
	}
	end := endOfName(line)
	if end < 0 {
		return false
	}
	t := newThread("")
	t.readAttributes(line[end+1:])
	inHotSpotDump := s.thread != nil && s.thread.form == hotSpotForm
	if inHotSpotDump && t.form == libraryForm && t.State == pb.Thread_STATE_UNSPECIFIED && t.Priority == 0 &&
		!strings.HasPrefix(strings.TrimSpace(text), `"`) {
		return false // the program has logged the likes of `user "bob" id=3`
	}
	t.Name = s.nameBefore(line, text, end)
	s.startThread(t)
	return true
}

func isHotSpotHead(line string) bool {
	_, rest, _ := report.CutLast(line, `"`)
	return strings.Contains(rest, " tid=") && (strings.Contains(rest, " nid=") || strings.Contains(rest, "prio="))
}

// endOfName finds the quote that closes a thread's name, or gives -1. No form escapes the quotes within a name.
func endOfName(line string) int {
	last := strings.LastIndexByte(line, '"')
	if isHotSpotHead(line) {
		return last
	}
	if strings.Contains(line, `which is held by "`) || strings.HasSuffix(line, `":`) { // the report on deadlocks
		return -1
	}
	// Other forms may go on to name a lock's owner.
	for at := strings.IndexByte(line, '"'); at < last; {
		at += 1 + strings.IndexByte(line[at+1:], '"')
		if startsAttributes(line[at+1:]) {
			return at
		}
	}
	if strings.Count(line, `"`) == 1 && startsAttributes(line[last+1:]) {
		return last
	}
	return -1
}

// startsAttributes tells whether a text could follow a thread's name.
func startsAttributes(text string) bool {
	text, spaced := strings.CutPrefix(strings.TrimLeft(text, ",:"), " ")
	if !spaced {
		return false
	}
	text = strings.TrimLeft(text, " ")
	for _, flag := range [...]string{"daemon ", "(daemon) ", "virtual ", "in "} {
		text = strings.TrimPrefix(text, flag)
	}
	word, _, _ := strings.Cut(text, " ")
	if id, ok := strings.CutPrefix(word, "#"); ok {
		return parseID(id) > 0
	}
	if key, _, ok := strings.Cut(word, "="); ok {
		return slices.Contains([]string{"prio", "os_prio", "id", "tid", "nid", "state"}, strings.ToLower(key))
	}
	return stateNamed(strings.TrimSuffix(word, ",")) != pb.Thread_STATE_UNSPECIFIED ||
		hasAnyPrefix(text, "- Thread t@", "waiting for monitor entry", "waiting on condition", "Object.wait()")
}

// nameBefore returns the name that ends at an index of the line, and may have begun on an earlier one.
func (s *scanner) nameBefore(line, text string, end int) string {
	textAt := len(line) - len(text)
	lastPart := line[min(textAt, end):end]
	if len(s.nameLines) > 0 && !strings.HasPrefix(strings.TrimLeft(lastPart, " \t"), `"`) {
		return strings.Join(append(s.nameLines, lastPart), "\n")
	}
	stamp, name, opened := strings.Cut(line[:end], `"`)
	if !opened {
		return lastPart
	}
	s.learnStamp(stamp)
	return name
}

// readToFileHead reads `#18 "name" virtual BLOCKED TIME`. JDK 21 has no state and no time.
func (s *scanner) readToFileHead(line string) bool {
	before, _, _ := strings.Cut(line, `"`)
	if !strings.HasSuffix(strings.TrimRight(before, "0123456789 "), "#") {
		return false
	}
	m := patterns().toFileHead.FindStringSubmatch(strings.TrimRight(line, " "))
	if m == nil {
		return false
	}
	t := newThread(cmp.Or(m[3], "#"+m[2])) // virtual threads seldom have names
	t.Id, t.State = parseID(m[2]), stateNamed(m[4])
	t.Virtual = strings.HasPrefix(line[strings.LastIndexByte(line, '"'):], `" virtual`)
	s.learnStamp(m[1])
	s.startThread(t)
	return true
}

func (s *scanner) readUnquotedHead(line, text string) bool {
	var t *thread
	if strings.Contains(line, ": (state = ") {
		if m := patterns().debuggerHead.FindStringSubmatch(line); m != nil {
			t = newThread("Thread " + m[2])
			t.NativeId, t.doing = parseID(m[2]), m[3]
			t.form = debuggerForm
			s.learnStamp(m[1])
		}
	} else if hasAnyPrefix(text, "Thread[", "VirtualThread[") {
		if m := patterns().toStringHead.FindStringSubmatch(text); m != nil {
			t = newThread(m[2])
			t.Id = parseID(m[1])
		}
	}
	if t != nil {
		s.startThread(t)
	}
	return t != nil
}

// confirmHead starts a thread at a line with its state, for the forms whose first line could be anything.
// It returns the line's text, less any stamp that shows only now.
func (s *scanner) confirmHead(line, text string) string {
	stamp, state, found := strings.Cut(line, "State: ")
	if !found || stateNamed(state) == pb.Thread_STATE_UNSPECIFIED {
		return text
	}
	stamp, isJavaState := strings.CutSuffix(stamp, "java.lang.Thread.")
	var t *thread
	if isJavaState && len(s.nameLines) > 0 && (s.thread == nil || s.thread.hasStateLine || len(s.thread.Frames) > 0) {
		name, _, _ := report.CutLast(strings.Join(s.nameLines, "\n"), `"`)
		t = newThread(name)
	} else if isJavaState {
		return text
	} else if _, name, ok := strings.Cut(s.previous, "Name: "); ok { // JConsole
		t = newThread(name)
	} else if m := patterns().hadoopHead.FindStringSubmatch(s.previous); m != nil {
		t = newThread(m[2])
		t.Id = parseID(m[1])
	} else {
		return text
	}
	s.startThread(t)
	s.learnStamp(stamp)
	return strings.TrimSpace(line[len(stamp):])
}

// readAttributes reads what follows a thread's name.
func (t *thread) readAttributes(text string) {
	own, _ := cutOwner(text)
	t.doing = own
	for word := range strings.FieldsSeq(own) {
		t.readAttribute(strings.TrimSuffix(word, ","))
	}
	if t.NativeId != 0 && t.Address != 0 || strings.Contains(own, " os_prio=") {
		t.form = hotSpotForm
		return
	}
	if t.Id == 0 { // debuggers give Java's id as the tid
		t.Id = int64(min(t.Address, 1<<62))
	}
	t.readWait(text)
}

func (t *thread) readAttribute(word string) {
	key, value, _ := strings.Cut(word, "=")
	number, _ := strconv.ParseUint(value, 0, 64)
	switch key {
	case "daemon", "(daemon)":
		t.Daemon = value != "false"
	case "virtual":
		t.Virtual = true
	case "prio":
		t.Priority = int32(number)
	case "tid":
		t.Address = number
	case "nid":
		t.NativeId = int64(number)
	case "Id", "id", "ID":
		t.Id = parseID(value)
	case "state", "State":
		t.State = stateNamed(value)
	case "cpu":
		t.CpuNs = parseDuration(value)
	case "elapsed":
		t.ElapsedNs = parseDuration(value)
	case "allocated":
		t.AllocatedBytes = new(report.ParseSize(value))
	case "defined_classes":
		t.DefinedClasses = new(number)
	default:
		t.readBareAttribute(word)
	}
}

func (t *thread) readBareAttribute(word string) {
	switch {
	case hasAnyPrefix(word, "#", "t@"):
		t.Id = parseID(strings.TrimLeft(word, "#t@"))
	case strings.HasPrefix(word, "[0x"):
		t.StackAddress, _ = strconv.ParseUint(strings.Trim(word, "[]"), 0, 64)
	case strings.HasPrefix(word, "["): // the carrier of a virtual thread has no nid
		t.NativeId = cmp.Or(t.NativeId, parseID(strings.Trim(word, "[]")))
	default:
		t.State = cmp.Or(t.State, stateNamed(word))
	}
}

// parseID gives 0 for anything but a positive number.
func parseID(text string) int64 {
	id, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		return 0
	}
	return max(id, 0)
}

// parseDuration takes a decimal comma too: HotSpot prints these in the VM's locale.
func parseDuration(text string) *int64 {
	duration, err := time.ParseDuration(strings.Replace(text, ",", ".", 1))
	if err != nil {
		return nil
	}
	return new(duration.Nanoseconds())
}

// stateNamed reads a name of java.lang.Thread.State, with any detail that HotSpot adds.
func stateNamed(text string) pb.Thread_State {
	name, detail, _ := strings.Cut(text, " ")
	state := pb.Thread_State(pb.Thread_State_value[name])
	switch {
	case strings.HasPrefix(detail, "(sleeping)"):
		return pb.Thread_SLEEPING
	case strings.HasPrefix(detail, "(parking)") && state == pb.Thread_WAITING:
		return pb.Thread_PARKED
	case strings.HasPrefix(detail, "(parking)"):
		return pb.Thread_TIMED_PARKED
	}
	return state
}
