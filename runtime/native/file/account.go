package file

import (
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

// addAccountCalls adds the look-ups of users and groups, which see /etc/passwd and /etc/group only.
func addAccountCalls(m vm.Methods) {
	id := func(a vm.Args) string { return strconv.FormatUint(uint64(uint32(a.Int(0))), 10) }
	m.Add("getpwuid(I)[B", text(func(a vm.Args) (string, error) {
		if found, err := user.LookupId(id(a)); err == nil {
			return found.Username, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getgrgid(I)[B", text(func(a vm.Args) (string, error) {
		if found, err := user.LookupGroupId(id(a)); err == nil {
			return found.Name, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getpwnam0(J)I", accountID(func(name string) string {
		if found, err := user.Lookup(name); err == nil {
			return found.Uid
		}
		return ""
	}))
	m.Add("getgrnam0(J)I", accountID(func(name string) string {
		if found, err := user.LookupGroup(name); err == nil {
			return found.Gid
		}
		return ""
	}))
}

// accountID returns a native that answers with the number that lookUp finds for a name, or -1.
func accountID(lookUp func(name string) string) vm.Native {
	return func(t *vm.Thread, a vm.Args) vm.Value {
		name := sys.CString(a.Long(0))
		id, err := sys.Once(t, func() (int, error) { return strconv.Atoi(lookUp(name)) })
		if err != nil {
			return vm.Int(-1)
		}
		return vm.Int(id)
	}
}
