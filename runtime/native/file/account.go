package file

import (
	"os"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/account"
	"govm/runtime/cc/nss"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// addAccountCalls adds the look-ups of users and groups.
func addAccountCalls(m env.Methods) {
	m.Add("getpwuid(I)[B", text(func(a env.Args) (string, error) {
		if found, ok := nss.UserByID(uint32(a.Int(0))); ok {
			return found.Name, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getgrgid(I)[B", text(func(a env.Args) (string, error) {
		if name, ok := nss.GroupName(uint32(a.Int(0))); ok {
			return name, nil
		}
		return "", unix.ENOENT
	}))
	m.Add("getpwnam0(J)I", accountID(nss.UserID))
	m.Add("getgrnam0(J)I", accountID(nss.GroupID))
}

// accountID returns a native that answers with the number that lookUp finds for a name, or -1.
func accountID(lookUp func(name string) (uint32, bool)) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		name := sys.CString(a.Long(0))
		var id uint32
		var found bool
		t.Blocked(func() { id, found = lookUp(name) })
		if !found {
			return env.Int(-1)
		}
		return env.Int(int32(id))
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
		t.Blocked(func() { own, _ = nss.UserByID(uint32(os.Getuid())) })
		if own.Name != "" {
			systemUser.Assign(t, a.Handle(0), t.NewPlatformString(own.Name))
		}
		return env.Void
	})
}
