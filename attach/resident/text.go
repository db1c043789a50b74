package resident

import (
	"fmt"
	"strings"
)

// categories are the names in govmd's answer to VM.native_memory. They are HotSpot's where it has the part.
func categories() map[Part]string {
	return map[Part]string{
		Heap: "Java Heap", Metadata: "Class", Code: "Code", Stacks: "Thread", Direct: "Other", Mapped: "Mapped Files",
		Collector: "GC", VM: "Internal", CHeap: "C Heap",
	}
}

// Text has the layout of HotSpot's summary. The scale is KB, MB or GB. With a baseline, it also shows the changes.
func (u Usage) Text(scale string, baseline Usage) ([]byte, error) {
	scale = strings.ToUpper(scale)
	unit, known := map[string]int64{"KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}[scale]
	if !known {
		return nil, fmt.Errorf("Incorrect scale value: %s", scale)
	}
	amount := func(now, before uint64) string {
		text := fmt.Sprintf("%d%s", (int64(now)+unit/2)/unit, scale)
		if change := (int64(now) - int64(before)) / unit; baseline != nil && change != 0 {
			text += fmt.Sprintf(" %+d%s", change, scale)
		}
		return text
	}
	sizes := func(now, before Size) string {
		return "reserved=" + amount(now.Reserved, before.Reserved) +
			", committed=" + amount(now.Resident, before.Resident)
	}
	text := []byte("\nNative Memory Tracking:\n\n(Committed is what is resident. Other is direct buffers.)\n\n")
	text = fmt.Appendf(text, "Total: %s\n\n", sizes(u.Total(), baseline.Total()))
	for _, part := range Parts() {
		if size, found := u[part]; found {
			text = fmt.Appendf(text, "-%26s (%s)\n", categories()[part], sizes(size, baseline[part]))
		}
	}
	return text, nil
}

// Parse reads what Text writes in KB.
func Parse(text string) (Usage, error) {
	usage := Usage{}
	for part, category := range categories() {
		var size Size
		_, rest, _ := strings.Cut(text, " "+category+" (")
		if _, err := fmt.Sscanf(rest, "reserved=%dKB, committed=%dKB", &size.Reserved, &size.Resident); err == nil {
			usage[part] = Size{size.Reserved << 10, size.Resident << 10}
		}
	}
	if len(usage) == 0 {
		return nil, fmt.Errorf("not a summary of native memory: %.80q", text)
	}
	return usage, nil
}
