package launcher

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/jvmti/agent"
	"govm/vmd/flags"
)

type vmOption struct {
	text   string
	origin pb.Flag_Origin
}

// applyVMOptions applies JAVA_TOOL_OPTIONS, the command line and _JAVA_OPTIONS, in that order: the last one wins.
func (l *Launch) applyVMOptions(commandLine []string, getenv func(string) string) error {
	first, err := l.pickUp("JAVA_TOOL_OPTIONS", getenv)
	if err != nil {
		return err
	}
	last, err := l.pickUp("_JAVA_OPTIONS", getenv)
	if err != nil {
		return err
	}
	options, err := includeOptionFiles(slices.Concat(first, withOrigin(commandLine, pb.Flag_COMMAND_LINE), last))
	if err != nil {
		return err
	}
	var unrecognized error
	for _, option := range options {
		l.VMOptions = append(l.VMOptions, option.text)
		switch err := l.applyVMOption(option.text, option.origin); {
		case errors.Is(err, flags.ErrUnrecognized):
			if unrecognized == nil {
				unrecognized = err
			}
		case err != nil:
			return err
		}
	}
	// The flag also covers the options in front of it.
	lenient := l.Flags.IgnoreUnrecognizedVMOptions
	if unrecognized != nil && !lenient {
		return unrecognized
	}
	for _, refusal := range l.Flags.Refusals() {
		if !lenient {
			return fmt.Errorf("%s: %s", refusal.Option, refusal.Reason)
		}
		l.warn(refusal.Option, "ignored, as "+refusal.Reason)
	}
	l.warnOfTuning()
	l.addInstrumentModule()
	return nil
}

func (l *Launch) pickUp(variable string, getenv func(string) string) ([]vmOption, error) {
	text := getenv(variable)
	if text == "" {
		return nil, nil
	}
	l.Notices = append(l.Notices, "Picked up "+variable+": "+text)
	words, err := SplitOptions(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	return withOrigin(words, pb.Flag_ENVIRONMENT), nil
}

func withOrigin(words []string, origin pb.Flag_Origin) []vmOption {
	options := make([]vmOption, len(words))
	for i, word := range words {
		options[i] = vmOption{word, origin}
	}
	return options
}

func includeOptionFiles(options []vmOption) ([]vmOption, error) {
	all := make([]vmOption, 0, len(options))
	for _, option := range options {
		name, path, hasPath := strings.Cut(option.text, "=")
		if !hasPath || name != "-XX:VMOptionsFile" && name != "-XX:Flags" {
			all = append(all, option)
			continue
		}
		text, err := readOptionFile(path)
		if err != nil {
			return nil, err
		}
		if name == "-XX:Flags" {
			settings, err := splitSettings(text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			all = slices.Insert(all, 0, withOrigin(settings, pb.Flag_CONFIG_FILE)...) // any option overrides them
			continue
		}
		words, err := SplitOptions(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, withOrigin(words, option.origin)...)
	}
	return all, nil
}

// splitSettings reads a file like .hotspotrc, whose flags lack the "-XX:".
func splitSettings(text string) (options []string, _ error) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		words, err := SplitOptions(line)
		if err != nil {
			return nil, err
		}
		for _, word := range words {
			options = append(options, "-XX:"+word)
		}
	}
	return options, nil
}

// cutRecorderFlag returns what follows a flag and its = or colon.
func cutRecorderFlag(option, flag string) (value string, found bool) {
	rest, found := strings.CutPrefix(option, flag)
	if !found || rest == "" {
		return "", found
	}
	return rest[1:], rest[0] == '=' || rest[0] == ':'
}

func (l *Launch) applyVMOption(option string, origin pb.Flag_Origin) error {
	switch option {
	case "-XX:+TraceClassLoading":
		option = "-Xlog:class+load"
	case "-XX:+TraceClassUnloading":
		option = "-Xlog:class+unload"
	}
	if recording, found := cutRecorderFlag(option, "-XX:StartFlightRecording"); found {
		l.Recordings = append(l.Recordings, recording)
		return nil
	}
	if options, found := cutRecorderFlag(option, "-XX:FlightRecorderOptions"); found {
		l.RecorderOptions = options
		return nil
	}
	if settings := flagsFor(option); settings != nil {
		for _, setting := range settings {
			warning, err := l.Flags.Parse(setting, origin)
			switch {
			case err != nil && !strings.HasPrefix(option, "-XX:"):
				return fmt.Errorf("Invalid option %s: %w", option, errors.Unwrap(err))
			case err != nil:
				return err
			case warning.Tuning:
				l.tuning, l.tuningWarning = append(l.tuning, option), warning.Text
			case warning.Text != "":
				l.warn(option, warning.Text)
			}
		}
		return nil
	}
	if property, ok := strings.CutPrefix(option, "-D"); ok {
		key, value, _ := strings.Cut(property, "=")
		l.properties.set(key, value)
		return nil
	}
	if strings.HasPrefix(option, "--") {
		return l.applyLongOption(option)
	}
	name, value, hasValue := strings.Cut(option, ":")
	switch name {
	case "-ea", "-enableassertions", "-da", "-disableassertions":
		l.addAssertion(value, name[1] == 'e')
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		l.Assertions.System = name[1] == 'e'
	case "-Xlog":
		l.LogOptions = append(l.LogOptions, value)
	case "-Xbootclasspath/a":
		l.BootAppend = append(l.BootAppend, strings.Split(value, ":")...)
	case "-Xbootclasspath", "-Xbootclasspath/p":
		return fmt.Errorf("%s is no longer a supported option; use --patch-module", name)
	case "-javaagent", "-agentlib", "-agentpath":
		if !hasValue {
			return errUnrecognized(option)
		} else if name == "-javaagent" {
			l.Agents = append(l.Agents, agent.Java(value))
		} else {
			l.addAgent(value, "=", name == "-agentpath")
		}
	case "-verbose":
		if !hasValue || value == "class" {
			l.LogOptions = append(l.LogOptions, "class+load,class+unload")
		} else if value == "module" || value == "jni" {
			l.warn(option, "ignored, as govmd has no such log")
		} else {
			return errUnrecognized(option)
		}
	case "-splash":
		l.Splash = value
	default:
		library, isAgent := strings.CutPrefix(option, "-Xrun")
		if !isAgent {
			return errUnrecognized(option)
		}
		l.addAgent(library, ":", false)
	}
	return nil
}

func errUnrecognized(option string) error {
	return fmt.Errorf("%w option: %s", flags.ErrUnrecognized, option)
}

// applyLongOption passes the module options to the class library, which takes them as properties.
func (l *Launch) applyLongOption(option string) error {
	name, value, hasValue := strings.Cut(option, "=")
	if option == "--enable-preview" {
		l.Preview = true
		return nil
	} else if !hasValue {
		return errUnrecognized(option)
	}
	switch name {
	case "--module-path":
		l.properties.set("jdk.module.path", value)
	case "--upgrade-module-path":
		l.properties.set("jdk.module.upgrade.path", value)
	case "--limit-modules":
		l.properties.set("jdk.module.limitmods", value)
	case "--add-modules":
		l.properties.add("jdk.module.addmods.", value)
	case "--add-reads", "--add-exports", "--add-opens":
		l.properties.add("jdk.module.add"+name[len("--add-"):]+".", value)
	case "--enable-native-access":
		l.properties.add("jdk.module.enable.native.access.", value)
	case "--illegal-native-access":
		l.properties.set("jdk.module.illegal.native.access", value)
	case "--sun-misc-unsafe-memory-access":
		if !slices.Contains([]string{"allow", "warn", "debug", "deny"}, value) {
			return fmt.Errorf("Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'", value)
		}
		l.properties.set("sun.misc.unsafe.memory.access", value)
	case "--finalization":
		l.NoFinalization = value == "disabled"
		if !l.NoFinalization && value != "enabled" {
			return fmt.Errorf("Invalid finalization value '%s', must be 'disabled' or 'enabled'", value)
		}
	case "--patch-module":
		module, path, ok := strings.Cut(value, "=")
		if !ok {
			return fmt.Errorf("%s: missing '=' after the module name", option)
		}
		if l.PatchModules == nil {
			l.PatchModules = map[string][]string{}
		} else if l.PatchModules[module] != nil {
			return fmt.Errorf("--patch-module names %s more than once", module)
		}
		l.PatchModules[module] = strings.Split(path, ":")
		l.properties.add("jdk.module.patch.", value)
	case "--illegal-access":
		l.warn(option, "ignored, as support was removed in 17.0")
	default:
		return errUnrecognized(option)
	}
	return nil
}

// addAssertion takes what follows "-ea:": nothing, a class, or a package and three dots.
func (l *Launch) addAssertion(name string, enabled bool) {
	if a := &l.Assertions; name == "" {
		a.User = enabled
	} else if pkg, ok := strings.CutSuffix(name, "..."); ok {
		a.Packages = append(a.Packages, env.Directive{Name: pkg, Enabled: enabled})
	} else {
		a.Classes = append(a.Classes, env.Directive{Name: name, Enabled: enabled})
	}
}
