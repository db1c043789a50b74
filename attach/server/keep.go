package server

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Closing an inotify descriptor delays exit by milliseconds, which a short program would notice.
	firstWatch = time.Second
	// A cleaner that removes a whole folder should be done before the folder fills again.
	settle = 100 * time.Millisecond
	// Without inotify, or while a file cannot be made, there is only trying again.
	retry = 5 * time.Second
)

// keepFiles makes the server's files again whenever something cleans them away.
func (s *Server) keepFiles() {
	for pause := firstWatch; ; {
		select {
		case <-s.done:
			return
		case <-time.After(pause):
		}
		pause = retry
		if s.awaitChange() {
			pause = settle
		}
	}
}

// awaitChange sleeps in the kernel until one of the files changes, and reports whether it could.
func (s *Server) awaitChange() bool {
	paths := s.makeFiles()
	wanted := len(s.sockets)
	if !s.options.PerfDisableSharedMem {
		wanted++
	}
	if len(paths) < wanted {
		return false
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return false
	}
	events := os.NewFile(uintptr(fd), "inotify")
	defer events.Close()
	for _, path := range paths {
		// Removing a file that is in use changes only its link count.
		if _, err := unix.InotifyAddWatch(fd, path, unix.IN_ATTRIB|unix.IN_MOVE_SELF|unix.IN_DONT_FOLLOW); err != nil {
			return os.IsNotExist(err)
		}
	}
	changed := make(chan struct{})
	go func() {
		_, _ = events.Read(make([]byte, 4096))
		close(changed)
	}()
	select {
	case <-changed:
	case <-s.done:
	}
	return true
}
