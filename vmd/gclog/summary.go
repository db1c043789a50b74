package gclog

import (
	"fmt"
	"strings"

	"govm/attach/report"
	"govm/gc"
	"govm/vmd/heapinfo"
)

// dateLayout is the time stamp of both formats.
const dateLayout = "2006-01-02T15:04:05.000-0700"

// heapText describes one collector's heap in the words that both formats share.
type heapText struct {
	kind   gc.Kind
	names  gc.Description
	region uintptr
	config *gc.Config
}

func percent(part, whole uintptr) uintptr { return part * 100 / max(whole, 1) }

func (h *heapText) regions(size uintptr) uintptr { return (size + h.region - 1) / h.region }

// summary returns the lines under "Heap".
func (h *heapText) summary(u *gc.Usage, meta gc.MetaspaceUsage, jdk8 bool) string {
	render := report.HeapInfo
	if jdk8 {
		render = report.HeapInfo8
	}
	return string(render(heapinfo.Summary(h.config, *u, meta)))
}

// ageTable lists the bytes of each age, with a running total. Parallel sets its threshold without one.
func (h *heapText) ageTable(t *gc.Tenuring) string {
	var b strings.Builder
	var total uintptr
	for age, bytes := range t.Ages {
		total += bytes
		if bytes > 0 && h.kind != gc.Parallel {
			fmt.Fprintf(&b, "- age %3d: %10d bytes, %10d total\n", age, bytes, total)
		}
	}
	return b.String()
}

func desiredSurvivorSize(t *gc.Tenuring, maxLabel string) string {
	return fmt.Sprintf("Desired survivor size %d bytes, new threshold %d (%s %d)\n",
		t.DesiredSurvivorSize, t.Threshold, maxLabel, t.MaxThreshold)
}
