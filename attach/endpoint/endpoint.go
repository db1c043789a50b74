// Package endpoint names the files through which a VM and its tools meet, and keeps them safe in a
// folder that all users share.
package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Tmp is where the files are. It is never java.io.tmpdir or TMPDIR, which a tool cannot know.
const Tmp = "/tmp"

// Marker names the empty memfd mapping by which /proc/PID/maps shows that a process is govmd.
const Marker = "govmd"

// GRPCSocket is govmd's gRPC socket, relative to Tmp. Both ids are as the VM sees them.
func GRPCSocket(uid, pid int) string { return fmt.Sprintf("govm_%d/%d", uid, pid) }

// AttachSocket is the socket of HotSpot's attach protocol, relative to Tmp.
func AttachSocket(pid int) string { return ".java_pid" + strconv.Itoa(pid) }

// Trigger is the file, in the VM's working folder or in Tmp, that turns SIGQUIT into a request for AttachSocket.
func Trigger(pid int) string { return ".attach_pid" + strconv.Itoa(pid) }

// MakeOwnFolder creates a folder, or checks that the existing one is this user's and gives no more than mode.
func MakeOwnFolder(path string, mode fs.FileMode) error {
	if err := os.Mkdir(path, mode); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return err
	case !info.IsDir() || Owner(info) != os.Geteuid():
		return fmt.Errorf("%s is not a folder of this user", path)
	case info.Mode().Perm()&^mode != 0:
		return os.Chmod(path, mode)
	}
	return nil
}

// Owner returns the uid that owns a file.
func Owner(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid)
	}
	return -1
}

// InPlace reports whether path still names the given file.
func InPlace(path string, file fs.FileInfo) bool {
	now, err := os.Lstat(path)
	return err == nil && os.SameFile(now, file)
}

// DeadPids lists the names in a folder that are pids of no process.
func DeadPids(folder string) []int {
	entries, _ := os.ReadDir(folder)
	var dead []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid > 0 && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			dead = append(dead, pid)
		}
	}
	return dead
}

// Peer returns who is at the other end of a connection.
func Peer(conn *net.UnixConn) (peer *unix.Ucred, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(fd uintptr) {
		peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	return peer, errors.Join(controlErr, err)
}
