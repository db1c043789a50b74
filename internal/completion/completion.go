// Package completion has the shells' completion scripts. They know no option: each asks its program.
package completion

import (
	"slices"
	"strings"
)

// Flag is followed by the words so far, of which the last is being typed. The program prints Answer.
const Flag = "--complete-words"

// Bash parts words at ":" and "=", so its script takes them from the line and cuts the answers to match.
const bashScript = `_PROGRAM() {
  local -a words
  read -ra words <<< "${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  local last=${words[-1]}
  local kept=${last%"${last##*[:=]}"}
  mapfile -t COMPREPLY < <("${words[0]}" ` + Flag + ` "${words[@]:1}" | grep .)
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace
  return 0
}
complete -o default -F _PROGRAM PROGRAM
`

// Zsh sources the script, or runs an installed one as the function's first call.
const zshScript = `#compdef PROGRAM
_PROGRAM() {
  local -a found=(${(f)"$(${words[1]} ` + Flag + ` "${(@)words[2,CURRENT]}")"})
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
  (( $#found )) || _files
}
if [[ ${funcstack[1]} == _PROGRAM ]]; then _PROGRAM; else compdef _PROGRAM PROGRAM; fi
`

const fishScript = `complete -c PROGRAM -a '(PROGRAM ` + Flag +
	` (commandline -opc)[2..] (commandline -ct | string collect -a))'
`

// Script returns a program's script for bash, zsh or fish.
func Script(program, shell string) (script string, known bool) {
	script, known = map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[shell]
	return strings.ReplaceAll(script, "PROGRAM", program), known
}

// Answer has a line for each proposal that fits the last of the words.
func Answer(words []string, propose func(before []string, typed string) []string) string {
	if len(words) == 0 {
		words = []string{""}
	}
	before, typed := words[:len(words)-1], words[len(words)-1]
	mismatches := func(word string) bool { return !strings.HasPrefix(word, typed) }
	return strings.Join(slices.DeleteFunc(propose(before, typed), mismatches), "\n") + "\n"
}
