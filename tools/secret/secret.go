// Package secret masks what must not go into a ticket. A property is masked if its name or its value suggests a secret.
// A program's arguments and the environment have no conventions, so only what is known to be harmless stays.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Mask stands for a secret.
const Mask = "***"

// Masker remembers the secrets that it has met, so that they can be masked wherever else they stand.
type Masker struct {
	name, assignment, userInfo, token *regexp.Regexp
	met                               []string
}

// NewMasker has met none.
func NewMasker() *Masker {
	const name = `pass|pwd|\bpw\b|secret|token|key|credential|auth|private|signature|session|cookie|salt|licen[cs]e|dsn`
	return &Masker{
		name:       regexp.MustCompile(`(?i)` + name),
		assignment: regexp.MustCompile(`(?i)((?:` + name + `)[\w.-]*=)([^\s&;,]+)`),
		userInfo:   regexp.MustCompile(`(://|jdbc:oracle:\w+:)([^\s@]+)@`),
		token:      regexp.MustCompile(`^[\w+=-]{20,}$|^eyJ`),
	}
}

// hide leaves the short and the plain out of what is remembered: masking "true" everywhere would spoil the evidence.
func (m *Masker) hide(value string) string {
	const shortest = 6
	if len(value) >= shortest && !strings.Contains(value, Mask) && !slices.Contains(m.met, value) {
		m.met = append(m.met, value)
	}
	return Mask
}

// Text masks the credentials of URLs, and what is assigned to a name that suggests a secret.
func (m *Masker) Text(text string) string {
	if !strings.ContainsAny(text, "=@") {
		return text
	}
	text = m.userInfo.ReplaceAllStringFunc(text, func(match string) string {
		parts := m.userInfo.FindStringSubmatch(match)
		m.hide(parts[2][strings.LastIndexAny(parts[2], ":/")+1:])
		return parts[1] + Mask + "@"
	})
	return m.assignment.ReplaceAllStringFunc(text, func(match string) string {
		parts := m.assignment.FindStringSubmatch(match)
		return parts[1] + m.hide(parts[2])
	})
}

// Property masks a value.
func (m *Masker) Property(name, value string) string {
	switch {
	case name == "sun.java.command":
		return m.Command(value)
	case value == "" || value == "true" || value == "false":
		return value
	case m.name.MatchString(name) || m.token.MatchString(value) && strings.ContainsAny(value, "0123456789"):
		return m.hide(value)
	}
	return m.Text(value)
}

// Variable masks a line "NAME=value" of the environment.
func (m *Masker) Variable(line string) string {
	name, value, isVariable := strings.Cut(line, "=")
	harmless := strings.Fields("PATH JAVA_HOME CLASSPATH LD_LIBRARY_PATH LD_PRELOAD LANG LC_ALL TZ SHELL")
	switch {
	case !isVariable:
		return Mask
	case slices.Contains(harmless, name):
		return line
	case strings.HasSuffix(name, "_OPTIONS"):
		return name + "=" + m.Command(value)
	case m.name.MatchString(name):
		m.hide(value)
	}
	return name + "=" + Mask
}

// Command masks the VM's options, the main class and its arguments. Nothing shows where a word with spaces ends.
func (m *Masker) Command(line string) string {
	words := strings.Fields(line)
	takesWord := []string{
		"-cp", "-classpath", "--class-path", "-p", "--module-path", "--add-opens", "--add-exports", "--add-modules",
	}
	isArgument, isMasked := false, false
	for i, word := range words {
		switch {
		case isArgument:
			words[i] = m.argument(words[i-1], word)
		case strings.HasPrefix(word, "-"):
			words[i] = m.option(word)
			isMasked = strings.HasSuffix(words[i], Mask)
		case i > 0 && slices.Contains(takesWord, words[i-1]):
			isMasked = false
		case isMasked: // the rest of that value, or else the main class
			words[i] = Mask
			isArgument = true
		default:
			isArgument = true
		}
	}
	return strings.Join(words, " ")
}

func (m *Masker) option(word string) string {
	name, value, hasValue := strings.Cut(word, "=")
	switch {
	case !hasValue:
		return word
	case strings.HasPrefix(name, "-javaagent:"), strings.HasPrefix(name, "-agent"), strings.HasPrefix(name, "-XX:On"):
		m.Text(value)
		return name + "=" + Mask
	}
	return name + "=" + m.Property(name, value)
}

// argument keeps only the names of options. One of a single letter may have its value attached, as in -psecret.
func (m *Masker) argument(before, word string) string {
	name, value, hasValue := strings.Cut(word, "=")
	switch {
	case strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && m.name.MatchString(before):
		return m.hide(word)
	case !strings.HasPrefix(word, "-"):
		m.Text(word)
		return Mask
	case hasValue:
		m.Property(name, value)
		return name + "=" + Mask
	case len(word) > len("-p") && !strings.HasPrefix(word, "--"):
		return word[:len("-p")] + Mask
	}
	return word
}

// Met masks the secrets that the masker has met, wherever they stand.
func (m *Masker) Met(text string) string {
	slices.SortFunc(m.met, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range m.met {
		text = strings.ReplaceAll(text, secret, Mask)
	}
	return text
}
