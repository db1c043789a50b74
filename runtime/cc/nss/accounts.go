// Package nss looks up users, groups and hosts through libc, and so in all the sources that nsswitch.conf names.
// Without a libc it reads the files in /etc, and asks DNS. Any of its functions may block.
package nss

import (
	"os/user"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/account"
	"govm/runtime/cc"
)

// entry is C's struct passwd. A struct group is shorter, and has its name and id in the same places.
type entry struct {
	name, _ uintptr
	id, _   uint32
	_, home uintptr
	_       uintptr
}

// ask calls getpwuid_r or one of its kin.
func ask(function string, key uintptr) (account.User, bool) {
	const largest = 1 << 28
	address := cc.Default.Lookup(function)
	for size := uintptr(1024); size <= largest; size *= 4 {
		var found entry
		var result uintptr
		text := cc.Malloc(size)
		if text == 0 {
			break
		}
		errno := cc.Call(address, key, uintptr(unsafe.Pointer(&found)), text, size, uintptr(unsafe.Pointer(&result)))
		var answer account.User
		if result != 0 {
			answer = account.User{Name: cc.GoString(found.name), Home: cc.GoString(found.home), ID: found.id}
		}
		cc.Free(text)
		if errno := unix.Errno(int32(errno)); errno != unix.ERANGE && errno != unix.EINTR {
			return answer, answer.Name != ""
		}
	}
	return account.User{}, false
}

func askByName(function, name string) (account.User, bool) {
	text := cc.Call(cc.Default.Lookup("strdup"), uintptr(cc.CString(name)))
	if text == 0 {
		return account.User{}, false
	}
	defer cc.Free(text)
	return ask(function, text)
}

// UserByID finds a user.
func UserByID(id uint32) (account.User, bool) {
	if !cc.Available() {
		return account.ByID(id)
	}
	return ask("getpwuid_r", uintptr(id))
}

// OwnUser finds the user who runs the process. Every start asks, so it tries /etc/passwd first, as nearly all systems
// do.
func OwnUser() (account.User, bool) {
	id := uint32(unix.Getuid())
	if own, ok := account.ByID(id); ok {
		return own, true
	}
	return UserByID(id)
}

// UserID finds a user's number.
func UserID(name string) (uint32, bool) {
	if !cc.Available() {
		found, ok := account.ByName(name)
		return found.ID, ok
	}
	found, ok := askByName("getpwnam_r", name)
	return found.ID, ok
}

// GroupName finds a group's name.
func GroupName(id uint32) (string, bool) {
	if cc.Available() {
		found, ok := ask("getgrgid_r", uintptr(id))
		return found.Name, ok
	}
	found, err := user.LookupGroupId(strconv.FormatUint(uint64(id), 10))
	if err != nil {
		return "", false
	}
	return found.Name, true
}

// GroupID finds a group's number.
func GroupID(name string) (uint32, bool) {
	if cc.Available() {
		found, ok := askByName("getgrnam_r", name)
		return found.ID, ok
	}
	found, err := user.LookupGroup(name)
	if err != nil {
		return 0, false
	}
	id, err := strconv.ParseUint(found.Gid, 10, 32)
	return uint32(id), err == nil
}
