package server

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/admit"
	"govm/attach/endpoint"
)

// socket is a listening Unix socket that only this user and root can use.
type socket struct {
	path string
	// private puts it in a folder that only this user can enter.
	private bool
	gate    *admit.Gate
	serve   func(net.Conn)
	// refuse, if set, tells a client why it is not served.
	refuse func(net.Conn, error)

	listener *net.UnixListener
	file     fs.FileInfo
}

// open listens, unless the socket is in place already.
func (s *socket) open() error {
	if s.listener != nil && endpoint.InPlace(s.path, s.file) {
		return nil
	}
	s.close()
	if err := s.listen(); err != nil {
		return fmt.Errorf("tools cannot attach: %w", err)
	}
	go s.accept(s.listener)
	return nil
}

func (s *socket) listen() error {
	if s.private {
		folder := filepath.Dir(s.path)
		if err := endpoint.MakeOwnFolder(folder, 0o700); err != nil {
			return err
		}
		for _, pid := range endpoint.DeadPids(folder) {
			removeIfDead(filepath.Join(folder, strconv.Itoa(pid)))
			removeIfDead(filepath.Join(filepath.Dir(folder), endpoint.AttachSocket(pid)))
		}
	}
	removeIfDead(s.path)
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), s.path)
	defer file.Close()
	// The JDK refuses a socket that others may open, and bind takes the mode from the descriptor.
	if err := errors.Join(file.Chmod(0o600), unix.Bind(fd, &unix.SockaddrUnix{Name: s.path})); err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	var listener net.Listener
	if s.file, err = os.Lstat(s.path); err == nil {
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err == nil {
		listener, err = net.FileListener(file)
	}
	s.listener, _ = listener.(*net.UnixListener)
	if err != nil {
		_ = os.Remove(s.path)
	}
	return err
}

// removeIfDead spares the socket of a VM that has the same pid in another container.
func removeIfDead(path string) {
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
	} else if errors.Is(err, unix.ECONNREFUSED) {
		_ = os.Remove(path)
	}
}

func (s *socket) accept(listener *net.UnixListener) {
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of descriptors, for now
			time.Sleep(settle)
			continue
		}
		if !s.admit(conn) {
			_ = conn.Close()
		}
	}
}

func (s *socket) admit(conn *net.UnixConn) bool {
	if peer, err := endpoint.Peer(conn); err != nil || !trusted(int(peer.Uid)) {
		return false
	}
	admitted, err := s.gate.Connect(conn)
	if err == nil {
		go s.serve(admitted)
	} else if s.refuse != nil {
		s.refuse(conn, err)
	}
	return err == nil
}

func (s *socket) close() {
	if s.listener == nil {
		return
	}
	if endpoint.InPlace(s.path, s.file) {
		_ = os.Remove(s.path)
	}
	_ = s.listener.Close()
	s.listener = nil
}
