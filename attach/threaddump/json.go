package threaddump

import (
	"cmp"
	"encoding/json"
	"strings"

	pb "govm/proto/govmv1"
)

// jsonList cuts a list of threads into its elements. It goes by lines, unlike a decoder, so that the list may stand
// in a log, behind stamps, and be truncated.
type jsonList struct {
	inList bool
	// element has the text so far of the object that is open, and depth its open brackets.
	element           []byte
	depth             int
	inString, escaped bool
}

// startsJSON tells whether a line opens a list of threads, and reads what it has of it.
func (s *scanner) startsJSON(line, text string) bool {
	if s.previous == "" && (text == "[" || hasAnyPrefix(text, `[{"`, "[ {")) { // Spring Boot 1 has only the list
		s.json = jsonList{inList: true}
		s.readJSON(text[1:])
		return true
	}
	rest, found := afterListStart(line)
	if !found || isHotSpotHead(line) || s.dump.isUnderWay() {
		return false
	}
	if stamp, _, _ := strings.Cut(line, `"`); len(rest) < len(" { ") {
		s.learnStamp(strings.TrimRight(stamp, "{ "))
	}
	s.json = jsonList{inList: true}
	s.readJSON(rest)
	return true
}

// continuesJSON leaves out the program's other output.
func continuesJSON(text string) bool {
	return hasAnyPrefix(text, `"`, "{", "}", "]", ",", "null") && !isHotSpotHead(text)
}

func afterListStart(text string) (rest string, found bool) {
	if !strings.Contains(text, `"threads"`) && !strings.Contains(text, `"value"`) {
		return "", false
	}
	at := patterns().jsonList.FindStringIndex(text)
	if at == nil {
		return "", false
	}
	return text[at[1]:], true
}

func (s *scanner) readJSON(text string) {
	const longestElement = 64 << 20
	list := &s.json
	for text != "" && list.inList {
		if list.depth == 0 {
			text = strings.TrimLeft(text, " \t,")
			if text != "" && text[0] != '{' {
				text, list.inList = afterListStart(text)
				continue
			}
		}
		text = list.take(text)
		if list.depth == 0 && len(list.element) > 0 {
			s.readJSONThread(list.element)
			list.element = list.element[:0]
		}
	}
	if list.inString || len(list.element) > longestElement { // no string has a line end, so the rest is lost
		s.dump.cut, s.json = true, jsonList{}
	}
}

// take adds text to the element, and returns what follows the element's end.
func (list *jsonList) take(text string) (rest string) {
	for i := range len(text) {
		switch c := text[i]; {
		case list.escaped:
			list.escaped = false
		case list.inString:
			list.escaped, list.inString = c == '\\', c != '"'
		case c == '"':
			list.inString = true
		case c == '{':
			list.depth++
		case c == '}':
			list.depth--
			if list.depth == 0 {
				list.element = append(list.element, text[:i+1]...)
				return text[i+1:]
			}
		}
	}
	list.element = append(list.element, text...)
	return ""
}

// threadInfo is the bean of that name, as Spring's actuator and Jolokia serve it.
type threadInfo struct {
	ThreadName     *string
	ThreadState    string
	ThreadID       int64
	LockOwnerID    int64
	Daemon         bool
	Priority       int32
	LockInfo       *lockInfo
	LockedMonitors []lockInfo
	// LockedSynchronizers have no depth.
	LockedSynchronizers []lockInfo
	StackTrace          []struct {
		ModuleName, ClassName, MethodName, FileName string
		LineNumber                                  int32
		NativeMethod                                bool
	}
}

type lockInfo struct {
	ClassName        string
	IdentityHashCode int32
	LockedStackDepth int
}

func (l *lockInfo) object() *pb.Object {
	return &pb.Object{Address: uint64(uint32(l.IdentityHashCode)), ClassName: l.ClassName}
}

// toFileThread is an entry of Thread.dump_to_file. JDK 21 has only the first three fields.
type toFileThread struct {
	TID                  json.Number
	Name                 string
	Stack                []string
	State                string
	Virtual              bool
	Carrier              json.Number
	BlockedOn, WaitingOn string
	ParkBlocker          struct {
		Object string
		Owner  json.Number
	}
	MonitorsOwned []struct {
		Depth int
		Locks []string
	}
}

// ownThread is what an entry of gojstack's own JSON has beside the names that it shares with the others.
type ownThread struct {
	ID        int64
	NativeID  int64    `json:"native_id"`
	CPUMs     *float64 `json:"cpu_ms"`
	ElapsedMs *float64 `json:"elapsed_ms"`
	WaitsFor  string   `json:"waits_for"`
	BlockedBy int64    `json:"blocked_by"`
	Holds     []string
}

func (s *scanner) readJSONThread(element []byte) {
	var either struct {
		threadInfo
		toFileThread
		ownThread
	}
	err := json.Unmarshal(element, &either)
	switch {
	case either.ThreadName != nil && either.ThreadState != "":
		s.startThread(either.threadInfo.thread())
		s.dump.size += len(either.StackTrace)
	case either.TID != "" && either.Stack != nil:
		t := newThread(cmp.Or(either.Name, "#"+either.TID.String()))
		t.Id, t.State = parseID(either.TID.String()), stateNamed(either.State)
		s.startThread(t)
		either.toFileThread.fill(t, s.dump)
	case either.Holds != nil && either.Stack != nil:
		t := newThread(either.Name)
		t.Id = max(either.ID, 0)
		t.State = stateNamed(either.State)
		t.Daemon = either.Daemon
		s.startThread(t)
		either.toFileThread.fill(t, s.dump)
		either.ownThread.fill(t, s.dump)
	case err != nil && len(s.dump.threads) > 0:
		s.dump.cut = true
	}
	s.thread = nil
}

func (info *threadInfo) thread() *thread {
	t := newThread(*info.ThreadName)
	t.Id, t.State = max(info.ThreadID, 0), stateNamed(info.ThreadState)
	t.Daemon, t.Priority = info.Daemon, info.Priority
	for _, f := range info.StackTrace {
		t.Frames = append(t.Frames, &pb.Frame{
			ClassName: f.ClassName, Method: f.MethodName, Module: f.ModuleName,
			File: f.FileName, Line: f.LineNumber, Native: f.NativeMethod,
		})
	}
	for _, monitor := range info.LockedMonitors {
		t.addLock(monitor.LockedStackDepth, &pb.Lock{Kind: pb.Lock_LOCKED, Object: monitor.object()})
	}
	for _, synchronizer := range info.LockedSynchronizers {
		t.Synchronizers = append(t.Synchronizers, synchronizer.object())
	}
	if info.LockInfo != nil {
		t.wait = &pb.Lock{Kind: pb.Lock_WAITING_ON, Object: info.LockInfo.object()}
		t.owner.id = max(info.LockOwnerID, 0)
	}
	return t
}

func (entry *toFileThread) fill(t *thread, d *dump) {
	t.Virtual, t.carrier = entry.Virtual, parseID(entry.Carrier.String())
	for _, frame := range entry.Stack {
		t.addFrame(frame, parseFrame, d)
	}
	for _, owned := range entry.MonitorsOwned {
		for _, monitor := range owned.Locks {
			if object := parseObject(monitor); object != nil { // else it was eliminated
				t.addLock(owned.Depth, &pb.Lock{Kind: pb.Lock_LOCKED, Object: object})
			}
		}
	}
	if object := parseObject(cmp.Or(entry.BlockedOn, entry.WaitingOn, entry.ParkBlocker.Object)); object != nil {
		t.wait = &pb.Lock{Kind: pb.Lock_WAITING_ON, Object: object}
		if entry.ParkBlocker.Object != "" {
			t.wait.Kind = pb.Lock_PARKING
		}
		t.owner.id = parseID(entry.ParkBlocker.Owner.String())
	}
}

// fill puts the monitors into the innermost frame, since the entry does not say which frames took them.
func (entry *ownThread) fill(t *thread, d *dump) {
	t.NativeId = entry.NativeID
	t.CpuNs, t.ElapsedNs = nanoseconds(entry.CPUMs), nanoseconds(entry.ElapsedMs)
	d.size += len(entry.Holds)
	for _, held := range entry.Holds {
		if object := parseObject(held); object != nil {
			t.addLock(0, &pb.Lock{Kind: pb.Lock_LOCKED, Object: object})
		}
	}
	if object := parseObject(entry.WaitsFor); object != nil {
		t.wait = &pb.Lock{Kind: pb.Lock_WAITING_ON, Object: object}
		t.owner.id = max(entry.BlockedBy, 0)
	}
}

func nanoseconds(ms *float64) *int64 {
	if ms == nil {
		return nil
	}
	return new(int64(*ms * 1e6))
}
