package startup

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"govm/runtime/class"
	"govm/runtime/env"
)

// profiles hold, for each release, what the programs in examples/training run of its library. `make profile` writes
// them.
//
//go:embed profile*.txt
var profiles embed.FS

func profileName(feature int) string { return "profile" + strconv.Itoa(feature) + ".txt" }

// profile lists classes of the boot loader, the methods that ran, and the bytecodes that they linked. As text it has a
// line for each class, then an indented one for each of its methods. It is only a hint: what a JDK lacks is left out.
type profile struct {
	// order is that of first use, which puts what every run needs on the same pages.
	order []string
	ran   map[string]map[methodKey][]int
}

// methodKey is a method's name and the length of its code, which tells most overloads and versions apart.
type methodKey string

func keyOf(m *class.Method) methodKey {
	body, _ := m.Class.File.Code(m.Member)
	return methodKey(m.Name + "/" + strconv.Itoa(len(body.Bytes)))
}

func (p *profile) add(className string, method methodKey, bcis ...int) {
	if p.ran[className] == nil {
		p.ran[className], p.order = make(map[methodKey][]int), append(p.order, className)
	}
	if method != "" {
		all := slices.Concat(p.ran[className][method], bcis)
		slices.Sort(all)
		p.ran[className][method] = slices.Compact(all)
	}
}

func parseProfile(text string) (*profile, error) {
	p, className := &profile{ran: make(map[string]map[methodKey][]int)}, ""
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case line[0] != '\t':
			className = words[0]
			p.add(className, "")
		case className == "":
			return nil, fmt.Errorf("the profile's line %q belongs to no class", line)
		default:
			bcis := make([]int, len(words)-1)
			for i, word := range words[1:] {
				var err error
				if bcis[i], err = strconv.Atoi(word); err != nil {
					return nil, fmt.Errorf("the profile's line %q: %w", line, err)
				}
			}
			p.add(className, methodKey(words[0]), bcis...)
		}
	}
	return p, nil
}

func (p *profile) String() string {
	var text strings.Builder
	for _, className := range p.order {
		fmt.Fprintln(&text, className)
		for _, method := range slices.Sorted(maps.Keys(p.ran[className])) {
			text.WriteString("\t" + string(method))
			for _, bci := range p.ran[className][method] {
				fmt.Fprint(&text, " ", bci)
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// Record makes a VM note what it runs of the library. The result adds that to the profile in a file.
func Record(config *env.Config, path string) (write func() error, err error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	p, err := parseProfile(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var mu sync.Mutex
	note := func(m *class.Method, bcis ...int) {
		if c := m.Class; strings.HasPrefix(c.Source, "jrt:/") && c.Loader.IsBoot() && !m.IsSpecialized() {
			mu.Lock()
			defer mu.Unlock()
			p.add(c.Name, keyOf(m), bcis...)
		}
	}
	config.Hooks.Linking = func(m *class.Method, bci int) { note(m, bci) }
	config.Hooks.Calling = func(_ *env.Thread, m *class.Method, _ env.Args) bool {
		note(m)
		return false
	}
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		return os.WriteFile(path, []byte(p.String()), 0o644)
	}, nil
}
