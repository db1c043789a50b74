package arm64

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// A processor fetches instructions through a cache that stores do not reach, and may have fetched ahead. So Arm's
// manual demands three steps between writing code and running it ("Concurrent modification and execution of
// instructions"): clean the data cache, invalidate the instruction cache, and have each processor that may run the code
// synchronise its context. The first two reach all processors. For the third, the kernel interrupts those that run a
// thread of this process; any other thread synchronises as it is next scheduled.

// The commands of membarrier.
const synchronizeCores, allowSynchronizing = 1 << 5, 1 << 6

func membarrier(command uintptr) error {
	if _, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0); errno != 0 {
		return fmt.Errorf("membarrier: %w", errno)
	}
	return nil
}

// AllowFlush must come before Flush. Without it, no code may be written.
func AllowFlush() error { return membarrier(allowSynchronizing) }

// Flush makes all threads run what has been written to a range of code, through whichever mapping. No thread may be
// running the instructions that have changed. Each also passes a full fence.
func Flush(start, end uintptr) {
	data, instructions := linesToFlush(cacheType(), start, end)
	cleanData(data.start, data.end, data.size)
	invalidateInstructions(instructions.start, instructions.end, instructions.size)
	if err := membarrier(synchronizeCores); err != nil {
		panic("the system no longer allows " + err.Error())
	}
}

// lines is a range that begins on a line of a cache, and the size of those.
type lines struct{ start, end, size uintptr }

// linesToFlush reads the register CTR_EL0. It gives an empty range for a cache that the processor keeps coherent.
func linesToFlush(cacheType uint64, start, end uintptr) (data, instructions lines) {
	const dataLine, dataIsCoherent, instructionLine, instructionsAreCoherent = 16, 28, 0, 29
	linesOf := func(sizeField, coherentBit int) lines {
		if cacheType>>coherentBit&1 != 0 {
			return lines{}
		}
		size := uintptr(4) << (cacheType >> sizeField & 15)
		return lines{start &^ (size - 1), end, size}
	}
	return linesOf(dataLine, dataIsCoherent), linesOf(instructionLine, instructionsAreCoherent)
}
