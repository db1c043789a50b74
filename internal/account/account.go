// Package account looks users up in /etc/passwd. Package os/user will not do: for a process whose user has no entry,
// it makes one up from $USER and $HOME.
package account

import (
	"os"
	"strconv"
	"strings"
)

// User is an entry of /etc/passwd.
type User struct {
	Name, Home string
	ID         uint32
}

// ByID returns the first user with a number.
func ByID(id uint32) (User, bool) {
	return find(entries(), func(u User) bool { return u.ID == id })
}

// ByName returns the first user with a name.
func ByName(name string) (User, bool) {
	return find(entries(), func(u User) bool { return u.Name == name })
}

func entries() string {
	text, _ := os.ReadFile("/etc/passwd") // without it, nobody has a name
	return string(text)
}

func find(entries string, matches func(User) bool) (User, bool) {
	for line := range strings.Lines(entries) {
		if user, ok := parse(line); ok && matches(user) {
			return user, true
		}
	}
	return User{}, false
}

// parse reads NAME:PASSWORD:UID:GID:COMMENT:HOME:SHELL, of which the last three may be missing.
func parse(line string) (User, bool) {
	fields := strings.Split(strings.TrimSpace(line), ":")
	if len(fields) < 4 || fields[0] == "" || strings.ContainsAny(fields[0][:1], "#+-") { // a comment, or a line for NIS
		return User{}, false
	}
	id, err := strconv.ParseUint(fields[2], 10, 32)
	user := User{Name: fields[0], ID: uint32(id)}
	if len(fields) > 5 {
		user.Home = fields[5]
	}
	return user, err == nil
}
