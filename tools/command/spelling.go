package command

import (
	"cmp"
	"slices"
	"strings"
)

// normalize turns the JDK's spellings into those of urfave/cli. It moves the options to the front.
func (t *Tool) normalize(args []string) (normal []string) {
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = cmp.Or(t.Aliases[arg], arg)
	}
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-J") })
	var others []string
	for len(args) > 0 && args[0] != "--" {
		isNumber := strings.IndexAny(args[0], "0123456789") == 1 // a negative one is for the tool to refuse
		if !strings.HasPrefix(args[0], "-") || args[0] == "-" || others != nil && (t.OptionsFirst || isNumber) {
			others, args = append(others, args[0]), args[1:]
			continue
		}
		word, takesNext := t.respell(args[0], len(normal) == 0 && len(args) == 1)
		normal, args = append(normal, word), args[1:]
		if takesNext && len(args) > 0 {
			normal, args = append(normal, args[0]), args[1:]
		} else if takesNext {
			return normal // it must not take another word as its value
		}
	}
	return slices.Concat(normal, others, args)
}

func (t *Tool) respell(word string, alone bool) (normal string, takesNext bool) {
	name := strings.TrimLeft(word, "-")
	if name == "help" || name == "h" && alone {
		return "-" + helpFlag, false
	}
	for _, option := range t.Options {
		rest, matches := strings.CutPrefix(name, option.Name)
		switch {
		case !matches || option.Value == "":
		case strings.Contains(option.Value, ":"):
			if rest == "" || rest[0] == ':' {
				return "-" + option.Name + "=" + strings.TrimPrefix(rest, ":"), false
			}
		case rest == "":
			return word, true
		case option.Value == "N" && strings.Trim(rest, "-0123456789") == "":
			return "-" + option.Name + "=" + rest, false
		}
	}
	if name == "h" {
		return "-" + helpFlag, false
	}
	return word, name == "completion"
}
