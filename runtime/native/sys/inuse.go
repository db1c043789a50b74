package sys

import (
	"sync"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
)

// One thread may close a descriptor while another is about to use its number. If the kernel gave that number to a new
// file in between, the call would reach the wrong file. So a call pins the number while it uses it. Closing a pinned
// descriptor puts a placeholder in its place, which releases the file but keeps the number taken; the last Unpin closes
// the placeholder.

type pin struct {
	calls  int
	closed bool
}

// pinShard holds the pins of some descriptors, so that threads on different files seldom share a lock.
type pinShard struct {
	sync.Mutex
	pins map[int]pin
	_    [48]byte // fills a cache line
}

var pinShards [64]pinShard

func lockShard(fd int) *pinShard {
	shard := &pinShards[uint(fd)%uint(len(pinShards))]
	shard.Lock()
	return shard
}

func (s *pinShard) add(fd int) {
	if s.pins == nil {
		s.pins = make(map[int]pin)
	}
	p := s.pins[fd]
	p.calls++
	s.pins[fd] = p
}

// Pin keeps the number fd from naming another file until Unpin.
func Pin(fd int) {
	shard := lockShard(fd)
	defer shard.Unlock()
	shard.add(fd)
}

// PinFD pins the number in a FileDescriptor and returns it. If that is closed, it pins nothing and returns -1.
func PinFD(descriptor heap.Ref) int {
	fd := FD(descriptor)
	shard := lockShard(fd)
	defer shard.Unlock()
	if fd < 0 || FD(descriptor) != fd { // a closer clears the field before it takes the lock
		return -1
	}
	shard.add(fd)
	return fd
}

// Unpin ends one Pin. For -1 it does nothing.
func Unpin(fd int) {
	shard := lockShard(fd)
	defer shard.Unlock()
	p := shard.pins[fd]
	if p.calls > 1 {
		p.calls--
		shard.pins[fd] = p
		return
	}
	delete(shard.pins, fd)
	if p.closed {
		_ = unix.Close(fd) // the placeholder has nothing to report
	}
}

// Close closes a descriptor. Linux has let go of it even after EINTR, so that is neither retried nor reported.
func Close(t *env.Thread, fd int) error {
	t.EnterSafe()
	defer t.LeaveSafe()
	if err := closeOrReplace(fd); Errno(err) != unix.EINTR {
		return err
	}
	return nil
}

func closeOrReplace(fd int) error {
	shard := lockShard(fd)
	p, pinned := shard.pins[fd]
	if !pinned {
		shard.Unlock()
		return unix.Close(fd)
	}
	shard.pins[fd] = pin{calls: p.calls + 1, closed: true}
	shard.Unlock()
	defer Unpin(fd)
	placeholder, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // with no descriptor to spare, the file stays open until the last Unpin
	}
	defer unix.Close(placeholder)
	return Replace(placeholder, fd)
}
