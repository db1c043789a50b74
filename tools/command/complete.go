package command

import (
	"slices"
	"strconv"
	"strings"

	"govm/attach/discover"
)

// completeFlag is followed by the words so far, of which the last is being typed.
const completeFlag = "--complete-words"

// Bash parts words at ":" and "=", so its script takes them from the line and cuts the answers to match.
const bashScript = `_TOOL() {
  local -a words
  read -ra words <<< "${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  local last=${words[-1]}
  local kept=${last%"${last##*[:=]}"}
  mapfile -t COMPREPLY < <("${words[0]}" ` + completeFlag + ` "${words[@]:1}" | grep .)
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace
  return 0
}
complete -o default -F _TOOL TOOL
`

const zshScript = `#compdef TOOL
_TOOL() {
  local -a found=(${(f)"$(${words[1]} ` + completeFlag + ` "${(@)words[2,CURRENT]}")"})
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
  (( $#found )) || _files
}
compdef _TOOL TOOL
`

const fishScript = `complete -c TOOL -f -a '(TOOL ` + completeFlag + ` (commandline -opc)[2..] (commandline -ct | string collect -a))'
`

func (t *Tool) printCompletion(call *Call, shell string) error {
	script, known := map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[shell]
	if !known {
		return Usagef("no completion for %q: choose bash, zsh or fish", shell)
	}
	return call.Print([]byte(strings.ReplaceAll(script, "TOOL", t.Name)))
}

// complete proposes options, the pids of JVMs, and what may follow a pid. It attaches to nothing.
func (t *Tool) complete(words []string) (proposals []string) {
	if len(words) == 0 {
		words = []string{""}
	}
	typed, before := words[len(words)-1], words[:len(words)-1]
	isPid := func(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
	switch {
	case len(before) > 0 && strings.TrimLeft(before[len(before)-1], "-") == "completion":
		proposals = []string{"bash", "zsh", "fish"}
	case slices.ContainsFunc(before, isPid):
		if t.Next != nil && isPid(before[len(before)-1]) {
			proposals = t.Next()
		}
	case strings.HasPrefix(typed, "-"):
		proposals = []string{"-help", "-completion"}
		for _, option := range t.Options {
			if proposals = append(proposals, option.Choices...); option.Choices == nil {
				proposals = append(proposals, "-"+option.Name)
			}
		}
	default:
		jvms, _ := discover.JVMs()
		for _, jvm := range jvms {
			proposals = append(proposals, strconv.Itoa(jvm.PID))
		}
	}
	return slices.DeleteFunc(proposals, func(word string) bool { return !strings.HasPrefix(word, typed) })
}
