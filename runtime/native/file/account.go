package file

import (
	"os"
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/account"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// addAccountCalls adds the look-ups of users and groups, which see /etc/passwd and /etc/group only.
func addAccountCalls(m env.Methods) {
	id := func(a env.Args) string { return strconv.FormatUint(uint64(uint32(a.Int(0))), 10) }
	m.Add("getpwuid(I)[B", text(func(a env.Args) (string, error) {
		if found, ok := account.ByID(uint32(a.Int(0))); ok {
			return found.Name, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getgrgid(I)[B", text(func(a env.Args) (string, error) {
		if found, err := user.LookupGroupId(id(a)); err == nil {
			return found.Name, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getpwnam0(J)I", accountID(func(name string) string {
		if found, ok := account.ByName(name); ok {
			return strconv.Itoa(int(found.ID))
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
func accountID(lookUp func(name string) string) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		name := sys.CString(a.Long(0))
		id, err := sys.Once(t, func() (int, error) { return strconv.Atoi(lookUp(name)) })
		if err != nil {
			return env.Int(-1)
		}
		return env.Int(id)
	}
}

const systemClass = "com/sun/security/auth/module/UnixSystem"

var (
	systemUser   = env.RefField{Class: systemClass, Name: "username"}
	systemGroups = env.RefField{Class: systemClass, Name: "groups"}
	systemUID    = env.Field[int64]{Class: systemClass, Name: "uid"}
	systemGID    = env.Field[int64]{Class: systemClass, Name: "gid"}
)

// unixSystem tells UnixLoginModule who runs the process. A user without an account has numbers but no name.
func unixSystem(m env.Methods) {
	m.Add("getUnixInfo()V", func(t *env.Thread, a env.Args) env.Value {
		groups, err := os.Getgroups()
		t.Check(err)
		systemGroups.Assign(t, a.Handle(0), t.NewPrimitiveArray('J', len(groups)))
		for i, group := range groups {
			heap.Elements[int64](systemGroups.Get(t, a.Ref(0)))[i] = int64(group)
		}
		*systemUID.At(a.Ref(0)), *systemGID.At(a.Ref(0)) = int64(os.Getuid()), int64(os.Getgid())
		var own account.User
		t.Blocked(func() { own, _ = account.ByID(uint32(os.Getuid())) })
		if own.Name != "" {
			systemUser.Assign(t, a.Handle(0), t.NewPlatformString(own.Name))
		}
		return env.Void
	})
}
