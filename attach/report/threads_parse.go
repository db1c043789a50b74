package report

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	pb "govm/proto/govmv1"
)

// ParseThreads reads a VM's answer, which must be a complete thread dump. It skips the lines that it does not know.
func ParseThreads(text string) (*pb.ThreadDump, error) {
	saved := ScanThreads(lines(text))
	if saved.TooLarge {
		return nil, fmt.Errorf("the thread dump has more than %d threads, frames and locks", MaxDumpLines)
	} else if !saved.Complete || saved.Dump.Vm == "" {
		return nil, fmt.Errorf("not a complete thread dump: %s", excerpt(text))
	}
	return saved.Dump, nil
}

// SavedThreads is what a file holds.
type SavedThreads struct {
	// Dump is the last complete one, else the last, or nil if there is none.
	Dump *pb.ThreadDump
	// Complete tells that the list of threads has its end.
	Complete bool
	// Number is the dump's place among Count, from 1.
	Number, Count int
	// TooLarge tells that the search has ended at a dump with more than MaxDumpLines.
	TooLarge bool
}

// MaxDumpLines bounds the threads, frames and locks of one dump.
const MaxDumpLines = 10_000_000

// ScanThreads finds the thread dumps in a text, such as a server's log.
func ScanThreads(lines iter.Seq[string]) (saved SavedThreads) {
	p := newThreadParser()
	finish := func() {
		if len(p.dump.Threads) == 0 && !(p.listEnded && p.dump.Vm != "") {
			return
		}
		if saved.Count++; p.listEnded || !saved.Complete {
			p.findParkingOwners()
			p.dump.Deadlocks = FindDeadlocks(p.dump.Threads)
			saved.Dump, saved.Complete, saved.Number = p.dump, p.listEnded, saved.Count
		}
	}
	stampWords := 0 // that a log collector has put before each line
	for line := range lines {
		if stamp, vm, starts := strings.Cut(line, "Full thread dump "); starts && !strings.Contains(line, " tid=0x") {
			finish()
			when, err := time.ParseInLocation(time.DateTime, p.previous[max(0, len(p.previous)-len(time.DateTime)):], time.Local)
			p, stampWords = newThreadParser(), len(strings.Fields(stamp))
			if p.dump.Vm = strings.TrimSuffix(strings.TrimSpace(vm), ":"); err == nil {
				p.dump.TimeMs = when.UnixMilli()
			}
			continue
		}
		for i := 0; i < stampWords && line != ""; i++ {
			_, line = cutWord(line)
		}
		line = strings.TrimSpace(line)
		if p.read(line); line != "" {
			p.previous = line
		}
		if p.kept > MaxDumpLines {
			return SavedThreads{TooLarge: true}
		}
	}
	finish()
	return saved
}

type threadParser struct {
	dump            *pb.ThreadDump
	thread          *pb.Thread
	previous        string
	inSynchronizers bool
	// afterGap and inOutput tell a stack trace that the program printed from the frames of the thread before it.
	afterGap, inOutput bool
	listEnded          bool
	kept               int
	// frames shares the frames that hold no lock: large dumps repeat the same few.
	frames map[string]*pb.Frame
	// holders maps a synchronizer's address, as text, to the name of its owner in the deadlock report.
	holders map[string]string
	// wanted is the address in the deadlock report's last line on a lock, if that is a synchronizer.
	wanted string
}

func newThreadParser() *threadParser {
	return &threadParser{dump: &pb.ThreadDump{}, frames: map[string]*pb.Frame{}, holders: map[string]string{}}
}

func (p *threadParser) read(line string) {
	switch {
	case p.listEnded:
		if rest, ok := strings.CutPrefix(line, "waiting for ownable synchronizer "); ok {
			p.wanted, _, _ = strings.Cut(rest, ",")
		} else if name, ok := strings.CutPrefix(line, `which is held by "`); ok && p.wanted != "" {
			p.holders[p.wanted], p.wanted = strings.TrimSuffix(name, `"`), ""
		}
	case strings.HasPrefix(line, "JNI global ref"):
		_, counts, _ := strings.Cut(line, ": ")
		_, _ = fmt.Sscanf(counts, "%d, weak refs: %d", &p.dump.GlobalRefs, &p.dump.WeakGlobalRefs) // 8 has only the first
		p.listEnded = true
	case strings.Contains(line, " tid=0x"):
		if strings.Count(line, `"`) == 1 && strings.HasPrefix(p.previous, `"`) { // the name has a line break
			line = p.previous + "\n" + line
		}
		p.thread, p.inSynchronizers, p.afterGap, p.inOutput = parseThreadHead(line), false, false, false
		p.dump.Threads, p.kept = append(p.dump.Threads, p.thread), p.kept+1
	case line == "":
		p.afterGap = true
	case p.thread != nil:
		p.readDetail(line)
	}
}

func (p *threadParser) readDetail(line string) {
	t := p.thread
	word, rest := cutWord(line)
	if word == "-" || word == "at" && !p.inOutput {
		p.kept++
	}
	switch {
	case word == "at" && strings.HasSuffix(rest, ")") && !p.inOutput:
		p.afterGap = false
		if p.frames[rest] == nil {
			p.frames[rest] = parseFrame(rest)
		}
		t.Frames = append(t.Frames, p.frames[rest])
	case word == "java.lang.Thread.State:":
		for state := pb.Thread_NEW; state <= pb.Thread_TERMINATED; state++ {
			if _, words := stateWords(state); words == rest {
				t.State = state
			}
		}
	case line == strings.TrimSpace(synchronizersTitle):
		p.inSynchronizers = true
	case word == "-" && p.inSynchronizers:
		if object := parseObject(rest); object != nil {
			t.Synchronizers = append(t.Synchronizers, object)
		}
	case word == "-" && len(t.Frames) > 0:
		for kind := pb.Lock_LOCKED; kind <= pb.Lock_ELIMINATED; kind++ {
			if object, ok := strings.CutPrefix(rest, lockWords(kind)+" "); ok && strings.HasPrefix(object, "<") {
				f := t.Frames[len(t.Frames)-1]
				t.Frames[len(t.Frames)-1] = &pb.Frame{
					ClassName: f.ClassName, Method: f.Method, Module: f.Module, File: f.File, Line: f.Line, Native: f.Native,
					Locks: append(f.Locks, &pb.Lock{Kind: kind, Object: parseObject(object)}), // a shared frame has none
				}
			}
		}
	case p.afterGap && (strings.Contains(line, "Exception") || strings.Contains(line, "Error")):
		p.inOutput = true
	}
}

func parseThreadHead(line string) *pb.Thread {
	name, rest, _ := cutLast(line, `" `)
	t := &pb.Thread{Name: strings.TrimPrefix(name, `"`)}
	for word := range strings.FieldsSeq(rest) {
		key, value, _ := strings.Cut(word, "=")
		number, _ := strconv.ParseUint(value, 0, 64)
		switch {
		case word[0] == '#':
			t.Id, _ = strconv.ParseInt(word[1:], 10, 64)
			t.State = pb.Thread_RUNNABLE // a carrier of a virtual thread has no line for its state
		case word == "daemon":
			t.Daemon = true
		case strings.HasPrefix(word, "[0x"):
			t.StackAddress, _ = strconv.ParseUint(strings.Trim(word, "[]"), 0, 64)
		case key == "prio":
			t.Priority = int32(number)
		case key == "tid":
			t.Address = number
		case key == "nid":
			t.NativeId = int64(number)
		case key == "cpu":
			t.CpuNs = parseDuration(value)
		case key == "elapsed":
			t.ElapsedNs = parseDuration(value)
		case key == "allocated":
			t.AllocatedBytes = new(parseSize(value))
		case key == "defined_classes":
			t.DefinedClasses = new(number)
		}
	}
	return t
}

// parseDuration takes a decimal comma too: HotSpot prints these in the VM's locale.
func parseDuration(text string) *int64 {
	duration, err := time.ParseDuration(strings.Replace(text, ",", ".", 1))
	if err != nil {
		return nil
	}
	return new(duration.Nanoseconds())
}

// parseSize reads a size such as 543K, or gives 0.
func parseSize(text string) uint64 {
	digits := strings.TrimRight(text, sizeUnits)
	size, _ := strconv.ParseUint(digits, 10, 64)
	return size << (10 * strings.Index(sizeUnits, text[len(digits):min(len(digits)+1, len(text))]))
}

func parseFrame(text string) *pb.Frame {
	f := &pb.Frame{}
	method, place, _ := cutLast(strings.TrimSuffix(text, ")"), "(")
	f.ClassName, f.Method, _ = cutLast(method, ".")
	if module, rest, ok := cutLast(place, "/"); ok {
		f.Module, place = module, rest
	}
	switch place {
	case "Native Method":
		f.Native = true
	case "Unknown Source":
	default:
		file, digits, _ := cutLast(place, ":")
		line, _ := strconv.ParseInt(digits, 10, 32)
		f.File, f.Line = file, int32(line)
	}
	return f
}

func parseObject(text string) *pb.Object {
	digits, class, _ := strings.Cut(strings.TrimPrefix(text, "<"), "> (a ")
	address, err := strconv.ParseUint(digits, 0, 64)
	if err != nil && digits != scalarReplaced {
		return nil
	}
	return &pb.Object{Address: address, ClassName: strings.TrimSuffix(class, ")")}
}

// findParkingOwners takes the owners of synchronizers from the lists of -l, or else from the deadlock report.
func (p *threadParser) findParkingOwners() {
	owners, ids := map[uint64]int64{}, map[string]int64{}
	for _, thread := range slices.Backward(p.dump.Threads) {
		ids[thread.Name] = thread.Id
	}
	for digits, name := range p.holders {
		address, _ := strconv.ParseUint(digits, 0, 64)
		owners[address] = ids[name]
	}
	for _, thread := range p.dump.Threads {
		for _, object := range thread.Synchronizers {
			owners[object.Address] = thread.Id
		}
	}
	for _, thread := range p.dump.Threads {
		if lock := pending(thread); lock.GetKind() == pb.Lock_PARKING && lock.Object != nil {
			lock.OwnerId = owners[lock.Object.Address]
		}
	}
}
