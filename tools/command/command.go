// Package command is the frame of every tool: the JDK's spelling of options, help, completion,
// errors and exit status.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"govm/internal/completion"
	_ "govm/internal/prestart" // hides Go's variables from every tool
	"govm/internal/version"
)

// Tool describes one program.
type Tool struct {
	// Purpose is the few words that whatis(1) shows.
	Name, Purpose, Summary string
	// Synopsis has the forms of the command line, less the name.
	Synopsis []string
	Options  []Option
	Examples []Example
	// HelpOnStdout follows the JDK, where only jstat and jcmd have it.
	HelpOnStdout bool
	// Aliases replaces whole words, such as a -J option that does have a meaning.
	Aliases map[string]string
	// OptionsFirst says that all after the first other word is not the tool's, even if it looks like an option.
	OptionsFirst bool
	// Next, if set, proposes words to follow the pid, for completion.
	Next func() []string
	Run  func(*Call) error
}

// Option is an option as the JDK spells it.
type Option struct {
	Name string
	// Value shows how a value follows the name: " NAME" as the next word, ":LIST" or "[:LIST]"
	// after a colon, "N" as the next word or as digits at once. A switch has none.
	Value string
	Help  string
	// Choices are complete words that completion proposes in place of the bare name.
	Choices []string
}

// Example is a command line, less the name, and what it does.
type Example struct{ Line, Does string }

// Call is one run of a tool.
type Call struct {
	*cli.Context
	Stdout, Stderr io.Writer
	tool           *Tool
}

// Print writes to standard output.
func (c *Call) Print(text []byte) error {
	_, err := c.Stdout.Write(text)
	return err
}

// Warn writes a line to standard error, where it cannot spoil what a script reads.
func (c *Call) Warn(format string, args ...any) {
	fmt.Fprintf(c.Stderr, c.tool.Name+": "+format+"\n", args...)
}

// Help prints the help.
func (c *Call) Help() error {
	if c.tool.HelpOnStdout {
		return c.Print(c.tool.Help())
	}
	_, err := c.Stderr.Write(c.tool.Help())
	return err
}

// OneOf returns which of the options was given, or "" for none.
func (c *Call) OneOf(names ...string) (string, error) {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.IsSet(name) })
	if len(given) > 1 {
		return "", Usagef("-%s and -%s cannot be combined", given[0], given[1])
	}
	return strings.Join(given, ""), nil
}

// Time returns the value of an option such as -timeout, or the usual one.
func (c *Call) Time(name string, usual time.Duration) (time.Duration, error) {
	if !c.IsSet(name) {
		return usual, nil
	}
	return ParseTime(c.String(name))
}

// ParseTime reads a length of time from the command line.
func ParseTime(word string) (time.Duration, error) {
	duration, err := time.ParseDuration(word)
	if err != nil || duration <= 0 {
		return 0, Usagef("%q is not a time such as 90s or 5m", word)
	}
	return duration, nil
}

type usageError string

func (e usageError) Error() string { return string(e) }

// Usagef is an error in the command line.
func Usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// ErrReported makes the tool fail without another word.
var ErrReported = errors.New("the failure has been reported")

// ErrFound makes the tool exit with status 2: a check has found what it looks for, and has said so.
var ErrFound = errors.New("the check has failed")

// Main runs the tool on the process's arguments and exits.
func Main(tool *Tool) {
	os.Exit(tool.Execute(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

// Execute runs the tool and returns its exit status.
func (t *Tool) Execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) > 0 && args[0] == completion.Flag {
		fmt.Fprint(stdout, completion.Answer(args[1:], t.propose))
		return 0
	}
	cli.HelpFlag = nil // it would take the -h of jstat for itself
	app := &cli.App{
		Name: t.Name, Flags: t.flags(), HideHelp: true, HideVersion: true, Writer: stdout, ErrWriter: stderr,
		UseShortOptionHandling: !slices.ContainsFunc(t.Options, func(o Option) bool {
			return len(o.Name) > 1 && o.Value == ""
		}),
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			plainWords := strings.NewReplacer(
				"flag provided but not defined:", "unknown option", "flag needs an argument:", "a value must follow",
			)
			return usageError(plainWords.Replace(err.Error()))
		},
		Action: func(c *cli.Context) error {
			call := &Call{c, stdout, stderr, t}
			switch {
			case c.Bool(helpFlag):
				return call.Help()
			case c.Bool("version"):
				return call.Print([]byte(version.Line(t.Name)))
			case c.IsSet("completion"):
				return t.printCompletion(call, c.String("completion"))
			}
			return t.Run(call)
		},
	}
	err := app.RunContext(ctx, append([]string{t.Name}, t.normalize(args)...))
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrFound):
		return 2
	case misused:
		fmt.Fprintf(stderr, "Error: %v\n%sRun %s --help for the options.\n", err, t.usage(), t.Name)
	case !errors.Is(err, ErrReported):
		fmt.Fprintln(stderr, err)
	}
	return 1
}

const helpFlag = "?"

func (t *Tool) flags() []cli.Flag {
	flags := []cli.Flag{
		&cli.BoolFlag{Name: helpFlag}, &cli.BoolFlag{Name: "version"}, &cli.StringFlag{Name: "completion"},
	}
	for _, option := range t.Options {
		if option.Value == "" {
			flags = append(flags, &cli.BoolFlag{Name: option.Name})
		} else {
			flags = append(flags, &cli.StringFlag{Name: option.Name})
		}
	}
	return flags
}
