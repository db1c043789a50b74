package attach

import (
	"fmt"
	"strings"

	"govm/attach/discover"
)

// HeapInUse is the sum of the VM's spaces by its counters, or 0 without them.
func HeapInUse(process *discover.Process) (used uint64) {
	for name, counter := range countersOf(process) {
		if strings.HasPrefix(name, "sun.gc.generation.") && strings.HasSuffix(name, ".used") {
			used += uint64(max(counter.GetNumber(), 0))
		}
	}
	return used
}

// CheckFreeSpace refuses a dump that cannot fit in the free space. Only that of all objects, without
// compression, is sure to be as large as the heap.
func CheckFreeSpace(process *discover.Process, free uint64, options DumpOptions) error {
	if used := HeapInUse(process); free < used && !options.Live && options.GzipLevel == 0 {
		return fmt.Errorf("the heap holds %d MB and only %d MB are free; try live, gz=1 or another place",
			used>>20, free>>20)
	}
	return nil
}
