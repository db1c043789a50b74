package footprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/attach/resident"
	"govm/tools/finding"
	"govm/tools/growth"
	"govm/tools/output"
)

// The kinds of findings on resident memory.
const (
	KindNative = "native_memory"
	KindLimit  = "memory_limit"
)

const megabyte = 1 << 20

func (l *Look) nameOf(part resident.Part) string {
	if _, isApart := l.Memory[resident.Direct]; part == resident.CHeap && !isApart {
		return "C heap and direct buffers"
	}
	return cmp.Or(map[resident.Part]string{
		resident.Direct: "direct buffers", resident.Mapped: "mapped files", resident.Collector: "collector's tables",
		resident.VM: "VM's own memory", resident.CHeap: "C heap",
	}[part], string(part))
}

func (l *Look) limitText() string {
	if l.Limit == 0 {
		return "under no container's limit"
	}
	return "of the container's " + output.Bytes(l.Limit)
}

// Summary is the split in a line.
func (l *Look) Summary() string {
	var parts []string
	for _, part := range resident.Parts() {
		if size, found := l.Memory[part]; found {
			parts = append(parts, l.nameOf(part)+" "+output.Bytes(size.Resident))
		}
	}
	return fmt.Sprintf("%s %s: %s", output.Bytes(l.Memory.Total().Resident), l.limitText(), strings.Join(parts, ", "))
}

// Owned is the native memory of the objects in a heap dump, and how much that grew.
type Owned struct{ Size, Growth uint64 }

// MemoryFindings takes looks at equal distances, oldest first. Owned is nil without a heap dump.
func MemoryFindings(looks []Look, owned *Owned) (findings []finding.Finding) {
	looks = slices.DeleteFunc(slices.Clone(looks), func(l Look) bool { return l.Memory == nil })
	if len(looks) == 0 {
		return nil
	}
	last := &looks[len(looks)-1]
	explained := *cmp.Or(owned, &Owned{})
	native := cmp.Or(nativeGrowth(looks, explained.Growth), last.nativeExcess(explained.Size))
	if native != nil {
		native.Try = []string{"look for Unsafe.allocateMemory, an Arena that is not closed, or a native library"}
		if owned == nil {
			const useHeap = "gojdoctor -heap PID names the holders of direct buffers, Deflaters and Inflaters"
			native.Try = []string{useHeap, "if there are none, " + native.Try[0]}
			native.Confidence = finding.Possible
			native.Note("Buffers and streams that are garbage keep their memory too, until a collection finds them.")
		} else {
			native.Note("Live direct buffers and zlib streams explain only %s.", output.Bytes(owned.Size))
		}
	}
	for _, f := range []*finding.Finding{native, mappedGrowth(looks), last.nearLimit()} {
		if f != nil {
			f.Note("Resident: %s.", last.Summary())
			findings = append(findings, *f)
		}
	}
	return findings
}

// native is the memory that no flag of the VM's bounds by default. It leaves out what govmd needs to describe its
// classes and compiled code, which in a server is about so many bytes for each byte of theirs.
func (l *Look) native() uint64 {
	const perMetadata, perCode = 8, 16
	described := perMetadata*l.Memory[resident.Metadata].Resident + perCode*l.Memory[resident.Code].Resident
	vm := l.Memory[resident.VM].Resident
	return l.Memory[resident.Direct].Resident + l.Memory[resident.CHeap].Resident + vm - min(vm, described)
}

func seriesOf(looks []Look, size func(resident.Usage) uint64) (series []uint64) {
	for _, l := range looks {
		series = append(series, size(l.Memory))
	}
	return series
}

func steps(series []uint64) string {
	sizes := make([]string, len(series))
	for i, size := range series {
		sizes[i] = output.Bytes(size)
	}
	return strings.Join(sizes, ", then ")
}

// nativeGrowth allows for what the compiler and the collector take as a VM warms up and its heap expands.
func nativeGrowth(looks []Look, explained uint64) *finding.Finding {
	const busyCompiler, tablesShare = megabyte / 4, 8
	first, last := looks[0].Memory, looks[len(looks)-1].Memory
	gainOf := func(part resident.Part) uint64 {
		return last[part].Resident - min(first[part].Resident, last[part].Resident)
	}
	for _, part := range []resident.Part{resident.Direct, resident.CHeap, resident.VM} {
		least := 8*megabyte + 2*explained + gainOf(resident.Heap)/tablesShare
		if part == resident.VM || part == resident.CHeap && gainOf(resident.Code) > busyCompiler {
			least += 40 * megabyte
		}
		series := seriesOf(looks, func(u resident.Usage) uint64 { return u[part].Resident })
		if gain := growth.Steady(series); gain >= least {
			f := &finding.Finding{Kind: KindNative, Confidence: finding.Likely}
			f.Title = fmt.Sprintf("Native memory grows outside the heap: %s more in the %s",
				output.Bytes(gain), looks[0].nameOf(part))
			f.Note("It was %s.", steps(series))
			return f
		}
	}
	return nil
}

// nativeExcess is more memory outside the heap than anyone who chose the heap's size would expect.
func (l *Look) nativeExcess(explained uint64) *finding.Finding {
	const least = 200 * megabyte
	heap := l.Memory[resident.Heap].Resident
	if l.native() < max(least, l.MaxHeap, 2*heap, 2*explained) {
		return nil
	}
	f := &finding.Finding{Kind: KindNative, Confidence: finding.Possible}
	f.Title = fmt.Sprintf("Native memory outside the heap is %s, where the heap has %s",
		output.Bytes(l.native()), output.Bytes(heap))
	f.Note("It was not seen to grow steadily, so it may be meant to be this large.")
	return f
}

// mappedGrowth goes by the mappings' size: their resident part also grows when a file is merely read.
func mappedGrowth(looks []Look) *finding.Finding {
	const least = 64 * megabyte
	series := seriesOf(looks, func(u resident.Usage) uint64 { return u[resident.Mapped].Reserved })
	gain := growth.Steady(series)
	if gain < least {
		return nil
	}
	f := &finding.Finding{
		Kind: KindNative, Confidence: finding.Possible, Title: "Mapped files grow, by " + output.Bytes(gain),
		Try: []string{"let go of each MappedByteBuffer when it is done; gojmap -query MappedByteBuffer PID lists them"},
	}
	f.Note("They were %s. A store that maps its new files does that too.", steps(series))
	return f
}

// nearLimit is a process that the kernel will kill soon, or before its heap can be full.
func (l *Look) nearLimit() *finding.Finding {
	if l.Limit == 0 {
		return nil
	}
	f := &finding.Finding{Kind: KindLimit, Confidence: finding.Likely, Try: []string{
		"raise the container's limit, or lower -Xmx so that the rest fits beside the heap",
	}}
	own := l.Memory.Total().Resident - l.Memory[resident.Mapped].Resident
	used, heap := max(own, l.Charged), l.Memory[resident.Heap].Resident
	switch atFullHeap := used - heap + l.MaxHeap; {
	case used >= l.Limit/10*9:
		largest := slices.MaxFunc(resident.Parts(), func(a, b resident.Part) int {
			return cmp.Compare(l.Memory[a].Resident, l.Memory[b].Resident)
		})
		f.Title = fmt.Sprintf("The container is at %d%% of its memory limit of %s; the VM's largest part is the %s",
			100*used/l.Limit, output.Bytes(l.Limit), l.nameOf(largest))
	case own-heap+l.MaxHeap > l.Limit:
		f.Title = fmt.Sprintf("The heap may grow to %s, for which the container's memory limit of %s has no room",
			output.Bytes(l.MaxHeap), output.Bytes(l.Limit))
		f.Note("With a full heap it would need %s.", output.Bytes(atFullHeap))
		if used < l.Limit/2 {
			f.Confidence = finding.Possible
		}
	default:
		return nil
	}
	f.Note("At the limit the kernel kills the VM, with no OutOfMemoryError.")
	if others := used - own; others >= l.Limit/10 {
		f.Note("Other processes and files in memory take %s of the limit.", output.Bytes(others))
	}
	return f
}
