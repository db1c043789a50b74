package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// sourceLauncher compiles and runs a source file.
const sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.Main"

// UseJDK settles what depends on the release.
func (l *Launch) UseJDK(jdk JDK) {
	const renamedIn = 22
	if l.Mode == Source && jdk.Feature >= renamedIn {
		l.Main = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	}
}

// commandLine parts the launcher's own options, the VM's options and the program's arguments.
type commandLine struct {
	launch    *Launch
	classPath string
	options   []string // for the VM

	pending     []string
	fromFile    int // how many of pending's first words came from an argument file, and so are not expanded again
	noArgFiles  bool
	sourceLevel string
	// finished is set by an option after which the rest is not read.
	finished bool
}

func (c *commandLine) parse(args []string, getenv func(string) string) error {
	l := c.launch
	if text := getenv("JDK_JAVA_OPTIONS"); text != "" {
		l.Notices = append(l.Notices, "NOTE: Picked up JDK_JAVA_OPTIONS: "+text)
		words, err := SplitOptions(text)
		if err == nil {
			err = c.read(words)
		}
		if err == nil && (l.Mode != NoProgram || l.Action != RunMain) {
			err = errors.New("only options that set up the VM are allowed")
		}
		if err != nil {
			return fmt.Errorf("JDK_JAVA_OPTIONS: %w", err)
		}
	}
	if err := c.read(args); err != nil {
		return err
	}
	c.classPath = expandWildcards(c.classPath)
	return nil
}

func (c *commandLine) read(args []string) error {
	c.pending, c.fromFile = args, 0
	for !c.finished {
		arg, ok, err := c.next()
		if !ok {
			return err
		}
		if strings.HasPrefix(arg, "-") {
			err = c.option(arg)
		} else {
			c.program(Class, arg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// next returns the next word, expanding argument files on the way. So none is expanded after the main class.
func (c *commandLine) next() (arg string, ok bool, err error) {
	for len(c.pending) > 0 {
		arg, c.pending = c.pending[0], c.pending[1:]
		switch {
		case c.fromFile > 0:
			c.fromFile--
			return arg, true, nil
		case c.noArgFiles || len(arg) < 2 || arg[0] != '@':
			return arg, true, nil
		case arg[1] == '@':
			return arg[1:], true, nil
		}
		text, err := readOptionFile(arg[1:])
		if err != nil {
			return "", false, err
		}
		words := splitArgFile(text)
		c.pending, c.fromFile = append(words, c.pending...), len(words)
	}
	return "", false, nil
}

func (c *commandLine) program(mode Mode, main string) {
	l := c.launch
	l.Mode = mode
	l.Main = main
	l.Args = c.pending
	c.finished = true
	if mode == Class && (c.sourceLevel != "" || strings.HasSuffix(main, ".java") && exists(main)) {
		l.Mode = Source
		l.Main = sourceLauncher
		l.Args = append([]string{main}, c.pending...)
		c.options = append(c.options, "--add-modules=ALL-DEFAULT")
	}
	if mode == Module {
		name, _, _ := strings.Cut(main, "/")
		c.options = append(c.options, "-Djdk.module.main="+name)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// operandOf describes the operand of an option that takes one, and gives the option's long name.
func operandOf(option string) (long, operand string) {
	switch option {
	case "-cp", "-classpath", "--class-path":
		return "--class-path", "a class path"
	case "-p", "--module-path":
		return "--module-path", "a module path"
	case "--upgrade-module-path":
		return option, "a module path"
	case "-jar":
		return option, "a jar file"
	case "-m", "--module":
		return "--module", "a module name"
	case "-d", "--describe-module":
		return "--describe-module", "a module name"
	case "--add-modules", "--limit-modules", "--enable-native-access", "--add-reads", "--add-exports", "--add-opens",
		"--patch-module":
		return option, "modules to be specified"
	case "--source":
		return option, "a source version"
	case "--make-java-home":
		return option, "a folder"
	}
	return "", ""
}

func (c *commandLine) option(arg string) error {
	// The kernel passes all the options of a script's #! line as one argument.
	if words := strings.Fields(arg); strings.HasPrefix(arg, "--source") && len(words) > 1 {
		c.pending = slices.Concat(words, c.pending)
		if c.fromFile > 0 {
			c.fromFile += len(words)
		}
		return nil
	}
	name := arg
	value := ""
	joined := false
	if strings.HasPrefix(arg, "--") {
		name, value, joined = strings.Cut(arg, "=")
	}
	long, operand := operandOf(name)
	if long == "" {
		c.simpleOption(arg)
		return nil
	}
	given := joined
	if !joined {
		var err error
		if value, given, err = c.next(); err != nil {
			return err
		}
	}
	// A class path may be empty, and may start with a dash.
	if !given || long != "--class-path" && (value == "" || value[0] == '-') {
		return fmt.Errorf("%s requires %s", name, operand)
	}
	return c.optionWithOperand(long, value)
}

func (c *commandLine) optionWithOperand(name, value string) error {
	l := c.launch
	switch name {
	case "--class-path":
		c.classPath = value
	case "-jar", "--module":
		if c.sourceLevel != "" {
			return fmt.Errorf("option %s is not allowed with --source", name)
		}
		if name == "-jar" {
			c.program(Jar, value)
		} else {
			c.program(Module, value)
		}
	case "--describe-module":
		l.Action, l.Operand = DescribeModule, value
	case "--make-java-home":
		l.Action = MakeJavaHome
		l.Operand = value
		c.finished = true
	case "--source":
		c.sourceLevel = value
		c.options = append(c.options, "-Djdk.internal.javac.source="+value)
	default:
		c.options = append(c.options, name+"="+value)
	}
	return nil
}

func (c *commandLine) simpleOption(arg string) {
	l := c.launch
	finish := func(action Action) {
		l.Action = action
		l.ToStdout = strings.HasPrefix(arg, "--")
		c.finished = true
	}
	switch arg {
	case "-version", "--version":
		finish(PrintVersion)
	case "-fullversion", "--full-version":
		finish(PrintFullVersion)
	case "-?", "-h", "-help", "--help":
		finish(PrintHelp)
	case "-X", "--help-extra":
		finish(PrintExtraHelp)
	case "-showversion", "--show-version":
		l.ShowVersion, l.ToStdout = true, arg == "--show-version"
	case "--dry-run":
		l.Action = DryRun
	case "--list-modules":
		l.Action = ListModules
	case "--validate-modules":
		l.Action = ValidateModules
		c.options = append(c.options, "-Djdk.module.validation=true")
	case "--show-module-resolution":
		l.ShowResolvedModules = true
	case "--disable-@files", "-disable-@files":
		c.noArgFiles = true
	case "-server", "-client": // there is one VM, as in every 64-bit JDK
	default:
		if arg == "-XshowSettings" || strings.HasPrefix(arg, "-XshowSettings:") {
			l.ShowSettings = arg
		} else {
			c.options = append(c.options, cmp.Or(modernSpelling(arg), arg))
		}
	}
}
