package process

import (
	"cmp"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/cc/nss"
	"govm/runtime/env"
)

const infoClass = "java/lang/ProcessHandleImpl$Info"

var (
	infoCommand     = env.RefField{Class: infoClass, Name: "command"}
	infoCommandLine = env.RefField{Class: infoClass, Name: "commandLine"}
	infoArguments   = env.RefField{Class: infoClass, Name: "arguments"}
	infoUser        = env.RefField{Class: infoClass, Name: "user"}
	infoStarted     = env.Field[int64]{Class: infoClass, Name: "startTime"}
	infoCPUTime     = env.Field[time.Duration]{Class: infoClass, Name: "totalTime"}
)

// info leaves unset whatever the system does not tell.
func info(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("info0(J)V", func(t *env.Thread, a env.Args) env.Value {
		this, pid := a.Handle(0), a.Long(1)
		s, found := find(t, pid, anyStart)
		if !found {
			return env.Void
		}
		*infoStarted.At(this.Ref()), *infoCPUTime.At(this.Ref()) = s.started, time.Duration(s.cpuTime)*time.Millisecond
		var owner string
		var words []string
		t.Blocked(func() { owner, words = ownerOf(pid), commandOf(pid) })
		if owner != "" {
			infoUser.Assign(t, this, t.NewPlatformString(owner))
		}
		if words[0] != "" {
			infoCommand.Assign(t, this, t.NewPlatformString(words[0]))
			infoCommandLine.Assign(t, this, t.NewPlatformString(strings.Join(words, " ")))
		}
		if len(words) > 1 {
			infoArguments.Assign(t, this, t.NewPlatformStrings(words[1:]))
		}
		return env.Void
	})
}

func ownerOf(pid int64) string {
	var stat unix.Stat_t
	if unix.Stat(procPath(pid, ""), &stat) == nil {
		if owner, found := nss.UserByID(stat.Uid); found {
			return owner.Name
		}
	}
	return ""
}

// commandOf returns the program, by its real path where that can be read, and its arguments.
func commandOf(pid int64) []string {
	line, _ := os.ReadFile(procPath(pid, "cmdline"))
	program, _ := os.Readlink(procPath(pid, "exe"))
	words := strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	words[0] = cmp.Or(program, words[0])
	return words
}
