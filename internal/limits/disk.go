package limits

import "golang.org/x/sys/unix"

// FreeSpace returns what any user may still write to a file system. ramfs has no size, nor has a tmpfs without a limit.
func FreeSpace(disk *unix.Statfs_t) (free uint64, hasSize bool) {
	return disk.Bavail * uint64(disk.Frsize), disk.Blocks != 0
}
