package work

import (
	"time"

	"golang.org/x/sys/unix"
)

// Backoff paces a wait for another worker: it spins, then offers the processor, then sleeps.
type Backoff int

// Pause waits a little, and longer each time.
func (b *Backoff) Pause() {
	const spins, yields = 200, 400
	*b++
	switch {
	case *b < spins:
	case *b < spins+yields:
		_, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it cannot fail
	default:
		time.Sleep(20 * time.Microsecond)
	}
}
