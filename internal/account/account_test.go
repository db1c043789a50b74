package account

import (
	"strings"
	"testing"
)

const sample = "# old:x:7:7::/old:\n\n+nis:x:7:7::/nis:\nbad:x:seven:7::/:\n" +
	"ann:x:7:7:Ann:/home/ann:/bin/sh\r\nalias:x:7:7::/:\nshort:x:4000000000:1"

func TestFind(t *testing.T) {
	for id, want := range map[uint32]User{7: {"ann", "/home/ann", 7}, 4000000000: {"short", "", 4000000000}, 0: {}} {
		got, found := find(sample, func(u User) bool { return u.ID == id })
		if got != want || found != (want != User{}) {
			t.Errorf("%d: got %v, %t; want %v", id, got, found, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, entries string) {
		user, found := find(entries, func(User) bool { return true })
		if found && (user.Name == "" || !strings.Contains(entries, user.Name+":")) {
			t.Errorf("found %v", user)
		}
	})
}
