package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"govm/internal/dcmd"
)

var (
	// errReported goes with a text that reports a failure. HotSpot's protocol calls that a success.
	errReported = errors.New("the command failed")
	// errBadCommand starts the complaint about a command line, as on HotSpot.
	errBadCommand     = errors.New("java.lang.IllegalArgumentException")
	errUnknownCommand = errors.New("Unknown diagnostic command")
)

type command struct {
	dcmd.Command
	run runner
}

type runner func(*service, arguments) ([]byte, error)

// arguments holds the parameters that were given, by name.
type arguments map[string]string

func (a arguments) on(name string) bool { return strings.EqualFold(a[name], "true") }

func findCommand(name string) (command, bool) {
	for _, c := range commands() {
		if c.Name == name {
			return c, true
		}
	}
	return command{}, false
}

// maxCommands bounds an answer, which is held in memory.
const maxCommands = 100

// execute runs the commands of a request, one a line.
func (s *service) execute(request string) (out []byte, err error) {
	if strings.Count(strings.TrimSpace(request), "\n") >= maxCommands {
		return nil, fmt.Errorf("%w: A request may have at most %d lines", errBadCommand, maxCommands)
	}
	for line := range strings.Lines(request) {
		c, args, err := parseCommand(line)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errBadCommand, err)
		}
		if c.run == nil {
			continue
		}
		more, err := c.run(s, args)
		if out != nil {
			more = append(out, more...)
		}
		out = more
		if err != nil {
			return out, err
		}
	}
	return out, nil
}

// parseCommand returns no command for a blank line or a comment.
func parseCommand(line string) (command, arguments, error) {
	words, closed := splitWords(line)
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return command{}, nil, nil
	}
	c, found := findCommand(words[0])
	switch {
	case !found:
		return c, nil, errUnknownCommand
	case strings.HasPrefix(c.Name, recorderPrefix):
		return c, arguments{recorderOptions: afterCommand(line)}, nil
	case !closed:
		return c, nil, errors.New("Format error in diagnostic command arguments")
	case len(words) > 1 && c.Parameters == nil:
		return c, nil, errors.New("The argument list of this diagnostic command should be empty.")
	}
	args := arguments{}
	for _, word := range words[1:] {
		if err := c.bind(args, word); err != nil {
			return c, nil, err
		}
	}
	for _, p := range c.Parameters {
		if p.Required && args[p.Name] == "" {
			return c, nil, fmt.Errorf("The argument '%s' is mandatory.", p.Name)
		}
	}
	return c, args, nil
}

func (c command) bind(args arguments, word string) error {
	key, value, hasValue := strings.Cut(word, "=")
	i := slices.IndexFunc(c.Parameters, func(p dcmd.Parameter) bool {
		return p.Name == key && (p.IsOption() || hasValue)
	})
	if i < 0 {
		value = word
		i = slices.IndexFunc(c.Parameters, func(p dcmd.Parameter) bool {
			_, taken := args[p.Name]
			return !p.IsOption() && !taken
		})
	}
	if i < 0 {
		return fmt.Errorf("Unknown argument '%s' in diagnostic command.", key)
	}
	p := c.Parameters[i]
	switch p.Type {
	case dcmd.Boolean:
		if !hasValue {
			value = "true"
		} else if !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") {
			return fmt.Errorf("Boolean parsing error in command argument '%s'. Could not parse boolean: %s.",
				key, value)
		}
	case dcmd.Integer:
		if _, err := strconv.Atoi(value); err != nil {
			return fmt.Errorf("Integer parsing error in command argument '%s'. Could not parse integer: %s.",
				key, value)
		}
	}
	args[p.Name] = value
	return nil
}

// splitWords parts a line at white space outside quotes, and reports whether all quotes were closed.
func splitWords(line string) (words []string, closed bool) {
	var word []byte
	var quote byte
	for _, c := range []byte(line + " ") {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]byte{}, word...) // an empty quoted word counts
		case quote != 0 || c > ' ':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	return words, quote == 0
}

func (c command) describe() []byte {
	var syntax, positional, options string
	for _, p := range c.Parameters {
		optional, initial := "[optional] ", cmp.Or(p.Default(), "no default value")
		if p.Required {
			optional = " "
		}
		row := fmt.Sprintf("\t%s : %s%s (%s, %s)\n", p.Name, optional, p.Help, p.Type, initial)
		switch {
		case p.IsOption():
			options += row
		case p.Required:
			syntax, positional = syntax+" <"+p.Name+">", positional+row
		default:
			syntax, positional = syntax+" [<"+p.Name+">]", positional+row
		}
	}
	if positional != "" {
		positional = "\nArguments:\n" + positional
	}
	if options != "" {
		syntax = " [options]" + syntax
		options = "\nOptions: (options must be specified using the <key> or <key>=<value> syntax)\n" + options
	}
	return fmt.Appendf(nil, "%s\n%s\n\nImpact: %s\n\nSyntax : %s%s\n%s%s",
		c.Name, c.Summary, c.Impact, c.Name, syntax, positional, options)
}
