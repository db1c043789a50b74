package sys

import (
	"sync"

	"golang.org/x/sys/unix"
)

var dead struct {
	sync.Mutex
	fd   int
	made bool
}

// DeadSocket returns a socket whose peer is gone. Putting it in a descriptor's place ends the descriptor's use
// but keeps its number from being reused. Ask for it early, since closing must work when descriptors have run out.
func DeadSocket() (int, error) {
	dead.Lock()
	defer dead.Unlock()
	if !dead.made {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return -1, err
		}
		_ = unix.Close(pair[1])
		dead.fd, dead.made = pair[0], true
	}
	return dead.fd, nil
}

// Replace makes the descriptor to a copy of from.
func Replace(from, to int) error {
	if from == to {
		return nil
	}
	return unix.Dup3(from, to, unix.O_CLOEXEC)
}

// ReplaceWithDeadSocket puts DeadSocket in the place of fd.
func ReplaceWithDeadSocket(fd int) error {
	socket, err := DeadSocket()
	if err != nil {
		return err
	}
	return Replace(socket, fd)
}
