package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	pb "govm/proto/govmv1"
)

// stateWords gives what a thread's first and second lines say of its state.
func stateWords(state pb.Thread_State) (doing, javaState string) {
	const idle, waits = "waiting on condition", "in Object.wait()"
	switch state {
	case pb.Thread_BLOCKED:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	case pb.Thread_WAITING:
		return waits, "WAITING (on object monitor)"
	case pb.Thread_TIMED_WAITING:
		return waits, "TIMED_WAITING (on object monitor)"
	case pb.Thread_SLEEPING:
		return idle, "TIMED_WAITING (sleeping)"
	case pb.Thread_PARKED:
		return idle, "WAITING (parking)"
	case pb.Thread_TIMED_PARKED:
		return idle, "TIMED_WAITING (parking)"
	default:
		return "runnable", state.String()
	}
}

func lockWords(kind pb.Lock_Kind) string {
	return [...]string{
		pb.Lock_LOCKED:            "locked",
		pb.Lock_WAITING_TO_LOCK:   "waiting to lock",
		pb.Lock_WAITING_ON:        "waiting on",
		pb.Lock_WAITING_TO_RELOCK: "waiting to re-lock in wait()",
		pb.Lock_PARKING:           "parking to wait for ",
		pb.Lock_ELIMINATED:        "eliminated",
	}[min(uint32(kind), uint32(pb.Lock_ELIMINATED))]
}

const synchronizersTitle = "   Locked ownable synchronizers:"

// AppendThreads renders a thread dump, as jstack -l does if synchronizers is set.
func AppendThreads(buffer []byte, dump *pb.ThreadDump, synchronizers bool) []byte {
	b := *bytes.NewBuffer(buffer)
	b.Grow(likelySize(dump))
	fmt.Fprintf(&b, "%s\nFull thread dump %s:\n\n", time.UnixMilli(dump.TimeMs).Format(time.DateTime), dump.Vm)
	writeThreadList(&b, dump.Threads)
	decimal := hasDecimalIDs(dump.Vm)
	for _, thread := range dump.Threads {
		writeThreadHead(&b, thread, decimal)
		writeFrames(&b, thread)
		b.WriteByte('\n')
		if synchronizers && thread.State != pb.Thread_STATE_UNSPECIFIED {
			writeSynchronizers(&b, thread.Synchronizers)
		}
	}
	fmt.Fprintf(&b, "JNI global refs: %d, weak refs: %d\n\n", dump.GlobalRefs, dump.WeakGlobalRefs)
	writeDeadlocks(&b, dump)
	return b.Bytes()
}

// likelySize spares a dump of thousands of threads the copies of a growing buffer.
func likelySize(dump *pb.ThreadDump) (size int) {
	const perThread, perFrame = 384, 16
	for _, thread := range dump.Threads {
		size += perThread
		for _, f := range thread.Frames {
			size += perFrame + len(f.ClassName) + len(f.Method) + len(f.Module) + len(f.File)
		}
	}
	return size
}

// writeThreadList has the list's own address as 0, for the model has none.
func writeThreadList(b *bytes.Buffer, threads []*pb.Thread) {
	isUnlisted := func(t *pb.Thread) bool { return t.State == pb.Thread_STATE_UNSPECIFIED || t.Virtual }
	threads = slices.DeleteFunc(slices.Clone(threads), isUnlisted)
	fmt.Fprintf(b, "Threads class SMR info:\n_java_thread_list=0x%016x, length=%d, elements={\n", 0, len(threads))
	for i, thread := range threads {
		if i > 0 {
			b.WriteString([...]string{",\n", ", ", ", ", ", "}[i%4])
		}
		fmt.Fprintf(b, "0x%016x", thread.Address)
	}
	b.WriteString("\n}\n\n")
}

// hasDecimalIDs reports whether a VM's release writes the system's thread ids as those since 19 do.
func hasDecimalIDs(vm string) bool {
	const since = 19
	_, version, _ := strings.Cut(vm, "(")
	var feature int
	_, err := fmt.Sscanf(version, "%d", &feature)
	return err == nil && feature >= since
}

func writeThreadHead(b *bytes.Buffer, t *pb.Thread, decimal bool) {
	if t.Virtual {
		writeVirtualHead(b, t)
		return
	}
	isJava := t.State != pb.Thread_STATE_UNSPECIFIED
	fmt.Fprintf(b, "\"%s\" ", t.Name) // HotSpot does not escape the name
	if isJava {
		fmt.Fprintf(b, "#%d ", t.Id)
		if decimal {
			fmt.Fprintf(b, "[%d] ", t.NativeId)
		}
		if t.Daemon {
			b.WriteString("daemon ")
		}
		fmt.Fprintf(b, "prio=%d ", t.Priority)
	}
	b.WriteString("os_prio=0 ")
	if t.CpuNs != nil {
		fmt.Fprintf(b, "cpu=%.2fms ", float64(t.GetCpuNs())/1e6)
	}
	if t.ElapsedNs != nil {
		fmt.Fprintf(b, "elapsed=%.2fs ", float64(t.GetElapsedNs())/1e9)
	}
	if t.AllocatedBytes != nil {
		fmt.Fprintf(b, "allocated=%s ", shortSize(t.GetAllocatedBytes()))
	}
	if t.DefinedClasses != nil {
		fmt.Fprintf(b, "defined_classes=%d ", t.GetDefinedClasses())
	}
	doing, state := stateWords(t.State)
	if pending(t).GetKind() == pb.Lock_WAITING_TO_RELOCK || t.AwaitedClass != nil {
		doing, _ = stateWords(pb.Thread_WAITING)
	}
	format := "tid=0x%016x nid=0x%x %s  "
	if decimal {
		format = "tid=0x%016x nid=%d %s  "
	}
	fmt.Fprintf(b, format, t.Address, t.NativeId, doing)
	if isJava {
		fmt.Fprintf(b, "[0x%016x]\n   java.lang.Thread.State: %s", t.StackAddress, state)
	}
	if t.MountedId != 0 {
		fmt.Fprintf(b, "\n   %s%d", Carrying, t.MountedId)
	}
	b.WriteByte('\n')
}

// The starts of two lines among a thread's. A virtual thread's id follows the first, and a class the second.
const (
	Carrying     = "Carrying virtual thread #"
	AwaitedClass = "- waiting on the Class initialization monitor for "
)

func writeVirtualHead(b *bytes.Buffer, t *pb.Thread) {
	doing, state := stateWords(t.State)
	fmt.Fprintf(b, "\"%s\" #%d virtual os_prio=0 tid=0x0 %s\n", t.Name, t.Id, doing)
	fmt.Fprintf(b, "   java.lang.Thread.State: %s\n", state)
}

const sizeUnits = "BKMG"

// shortSize keeps at least three digits.
func shortSize(size uint64) string {
	unit := 0
	for ; size >= 100<<10 && unit < len(sizeUnits)-1; unit++ {
		size >>= 10
	}
	return strconv.FormatUint(size, 10) + sizeUnits[unit:unit+1]
}

// Frame renders a frame as a stack trace has it, less the "at".
func Frame(frame *pb.Frame) string { return string(appendFrame(nil, frame)) }

// appendFrame avoids fmt: a dump of thousands of threads is mostly frames.
func appendFrame(b []byte, frame *pb.Frame) []byte {
	write := func(parts ...string) {
		for _, part := range parts {
			b = append(b, part...)
		}
	}
	write(frame.ClassName, ".", frame.Method, "(")
	if frame.Module != "" {
		write(frame.Module, "/")
	}
	switch {
	case frame.Native:
		write("Native Method")
	case frame.File == "":
		write("Unknown Source")
	case frame.Line > 0:
		write(frame.File, ":")
		b = strconv.AppendInt(b, int64(frame.Line), 10)
	default:
		write(frame.File)
	}
	return append(b, ')')
}

// Frames renders a thread's stack with its locks.
func Frames(thread *pb.Thread) []byte {
	var b bytes.Buffer
	writeFrames(&b, thread)
	return b.Bytes()
}

func writeFrames(b *bytes.Buffer, thread *pb.Thread) {
	for depth, frame := range thread.GetFrames() {
		b.WriteString("\tat ")
		b.Write(append(appendFrame(b.AvailableBuffer(), frame), '\n'))
		if class := thread.GetAwaitedClass(); class != "" && depth == 0 {
			b.WriteString("\t" + AwaitedClass + class + "\n")
		}
		for _, lock := range frame.Locks {
			b.Write(append(append(append(b.AvailableBuffer(), "\t- "...), lockWords(lock.Kind)...), ' '))
			writeObject(b, lock.Object)
		}
	}
}

// ScalarReplaced stands for the address of an object that compiled code has not allocated.
const ScalarReplaced = "owner is scalar replaced"

func writeObject(b *bytes.Buffer, object *pb.Object) {
	if object == nil {
		b.WriteString("<no object reference available>\n")
		return
	}
	if object.Address == 0 {
		fmt.Fprintf(b, "<%s> (a %s)\n", ScalarReplaced, object.ClassName)
		return
	}
	fmt.Fprintf(b, "<0x%016x> (a %s)\n", object.Address, object.ClassName)
}

func writeSynchronizers(b *bytes.Buffer, held []*pb.Object) {
	b.WriteString(synchronizersTitle + "\n")
	for _, object := range held {
		b.WriteString("\t- ")
		writeObject(b, object)
	}
	if len(held) == 0 {
		b.WriteString("\t- None\n")
	}
	b.WriteByte('\n')
}

func writeDeadlocks(b *bytes.Buffer, dump *pb.ThreadDump) {
	if len(dump.Deadlocks) == 0 {
		return
	}
	threads := threadsByID(dump.Threads)
	for _, deadlock := range dump.Deadlocks {
		ids := deadlock.ThreadIds
		fmt.Fprintf(b, "\nFound one Java-level deadlock:\n%s\n", strings.Repeat("=", 29))
		for i, id := range ids {
			b.WriteString(`"` + threads[id].GetName() + "\":\n")
			lock := awaited(threads[id])
			address := lock.GetObject().GetAddress()
			class, _, _ := strings.Cut(lock.GetObject().GetClassName(), " for ")
			if lock.GetKind() == pb.Lock_PARKING {
				fmt.Fprintf(b, "  waiting for ownable synchronizer 0x%016x, (a %s),\n", address, class)
			} else {
				fmt.Fprintf(b, "  waiting to lock monitor 0x%016x (object 0x%016x, a %s),\n", address, address, class)
			}
			b.WriteString(`  which is held by "` + threads[ids[(i+1)%len(ids)]].GetName() + "\"\n\n")
		}
		fmt.Fprintf(b, "Java stack information for the threads listed above:\n%s\n", strings.Repeat("=", 51))
		for _, id := range ids {
			b.WriteString(`"` + threads[id].GetName() + "\":\n")
			writeFrames(b, threads[id])
		}
	}
	if len(dump.Deadlocks) == 1 {
		b.WriteString("\nFound 1 deadlock.\n\n")
	} else {
		fmt.Fprintf(b, "\nFound %d deadlocks.\n\n", len(dump.Deadlocks))
	}
}
