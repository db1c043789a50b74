package command

import (
	"slices"
	"strconv"
	"strings"

	"govm/attach/discover"
	"govm/internal/completion"
)

func (t *Tool) printCompletion(call *Call, shell string) error {
	script, known := completion.Script(t.Name, shell)
	if !known {
		return Usagef("no completion for %q: choose bash, zsh or fish", shell)
	}
	return call.Print([]byte(script))
}

// propose offers options, the pids of JVMs, and what may follow a pid. It attaches to nothing.
func (t *Tool) propose(before []string, typed string) (proposals []string) {
	isPid := func(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
	switch {
	case len(before) > 0 && strings.TrimLeft(before[len(before)-1], "-") == "completion":
		proposals = []string{"bash", "zsh", "fish"}
	case slices.ContainsFunc(before, isPid):
		if t.Next != nil && isPid(before[len(before)-1]) {
			proposals = t.Next()
		}
	case strings.HasPrefix(typed, "-"):
		proposals = []string{"-help", "-version", "-completion"}
		for _, option := range t.Options {
			proposals = append(proposals, option.Choices...)
			if option.Choices == nil {
				proposals = append(proposals, "-"+option.Name)
			}
		}
	default:
		jvms, _ := discover.JVMs()
		for _, jvm := range jvms {
			proposals = append(proposals, strconv.Itoa(jvm.PID))
		}
	}
	return proposals
}
