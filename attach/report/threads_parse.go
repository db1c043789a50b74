package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	pb "govm/proto/govmv1"
)

// ParseThreads reads a thread dump. It skips the lines that it does not know.
func ParseThreads(text string) (*pb.ThreadDump, error) {
	p := threadParser{dump: &pb.ThreadDump{}, frames: map[string]*pb.Frame{}, holders: map[string]string{}}
	for line := range lines(text) {
		p.read(line)
		p.previous = line
	}
	if p.dump.Vm == "" || !p.listEnded {
		return nil, fmt.Errorf("not a complete thread dump: %s", excerpt(text))
	}
	p.findParkingOwners()
	p.dump.Deadlocks = FindDeadlocks(p.dump.Threads)
	return p.dump, nil
}

type threadParser struct {
	dump            *pb.ThreadDump
	thread          *pb.Thread
	previous        string
	inSynchronizers bool
	listEnded       bool
	// frames shares the frames that hold no lock: large dumps repeat the same few.
	frames map[string]*pb.Frame
	// holders maps a synchronizer's address, as text, to the name of its owner in the deadlock report.
	holders map[string]string
}

func (p *threadParser) read(line string) {
	trimmed := strings.TrimLeft(line, " \t")
	switch {
	case p.dump.Vm == "":
		if vm, ok := strings.CutPrefix(line, "Full thread dump "); ok {
			p.dump.Vm = strings.TrimSuffix(vm, ":")
			if when, err := time.ParseInLocation(time.DateTime, p.previous, time.Local); err == nil {
				p.dump.TimeMs = when.UnixMilli()
			}
		}
	case p.listEnded:
		_, address, isSynchronizer := strings.Cut(p.previous, "waiting for ownable synchronizer ")
		if name, ok := strings.CutPrefix(trimmed, `which is held by "`); ok && isSynchronizer {
			address, _, _ = strings.Cut(address, ",")
			p.holders[address] = strings.TrimSuffix(name, `"`)
		}
	case strings.HasPrefix(line, "JNI global ref"):
		_, counts, _ := strings.Cut(line, ": ")
		_, _ = fmt.Sscanf(counts, "%d, weak refs: %d", &p.dump.GlobalRefs, &p.dump.WeakGlobalRefs) // 8 has only the first
		p.listEnded = true
	case trimmed == line && strings.Contains(line, " tid=0x"):
		if !strings.HasPrefix(line, `"`) { // the name has a line break
			line = p.previous + "\n" + line
		}
		p.thread, p.inSynchronizers = parseThreadHead(line), false
		p.dump.Threads = append(p.dump.Threads, p.thread)
	case p.thread != nil && trimmed != line:
		p.readDetail(trimmed)
	}
}

func (p *threadParser) readDetail(line string) {
	t := p.thread
	switch word, rest := cutWord(line); {
	case word == "at":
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
	case word == "Locked":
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
	if err != nil {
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
