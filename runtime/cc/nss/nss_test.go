package nss

import (
	"net/netip"
	"slices"
	"testing"

	"govm/internal/account"
)

func TestAccounts(t *testing.T) {
	want, _ := account.ByID(0)
	if got, ok := UserByID(0); !ok || got != want {
		t.Errorf("user 0 is %v, want %v", got, want)
	}
	if id, ok := UserID(want.Name); !ok || id != 0 {
		t.Errorf("%s is %d, %v", want.Name, id, ok)
	}
	group, _ := GroupName(0)
	if id, ok := GroupID(group); !ok || id != 0 {
		t.Errorf("group %q is %d, %v", group, id, ok)
	}
	if id, ok := UserID("no such user"); ok {
		t.Errorf("a missing user is %d", id)
	}
}

func TestHosts(t *testing.T) {
	loopback := netip.MustParseAddr("127.0.0.1")
	if found, err := Addresses("ip4", "localhost"); !slices.Contains(found, loopback) {
		t.Errorf("localhost is %v, %v", found, err)
	}
	if HostName(loopback) == "" {
		t.Error("the loopback address has no name")
	}
	if found, err := Addresses("ip4", "::1"); err == nil {
		t.Errorf("an address of the other family gives %v", found)
	}
}
