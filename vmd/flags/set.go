package flags

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"govm/gc"
	pb "govm/proto/govmv1"
	"govm/runtime/jit"
)

// ErrUnrecognized marks an option that IgnoreUnrecognizedVMOptions skips. It is the first word of the message.
var ErrUnrecognized = errors.New("Unrecognized")

// Set is the flags of one VM. Once the VM runs, manageable values must be read through Current; the
// others never change.
type Set struct {
	Values
	// Requested is the heap's flags as the user gave them. A collector is made from these, as it must
	// know what was left open.
	Requested gc.Config
	// MetaMapped is the size of the metadata area, which shrinks under a limit on address space.
	MetaMapped uintptr
	// OnChange, if set, is called after Manage has changed a flag. It must not call the Set.
	OnChange func(*Values)

	mu      sync.Mutex
	rows    []section
	origins map[string]pb.Flag_Origin
	refused map[string]Refusal
}

// NewSet returns the defaults.
func NewSet() *Set {
	return &Set{Values: defaults(), origins: map[string]pb.Flag_Origin{}}
}

func (s *Set) table() []section {
	if s.rows == nil {
		s.rows = s.Values.table()
	}
	return s.rows
}

func find(table []section, name string) *row {
	for _, section := range table {
		for i := range section.flags {
			if section.flags[i].name == name {
				return &section.flags[i]
			}
		}
	}
	return nil
}

// Warning says that a flag does not simply do what its name says. The zero value is none.
type Warning struct {
	Text string
	// Tuning marks a flag whose loss only HotSpot's insides would notice. One line warns of all of them.
	Tuning bool
}

// NoSuchTuning is the warning that fits any such flag.
const NoSuchTuning = "ignored, as govmd has no such tuning"

// Parse applies what follows "-XX:".
func (s *Set) Parse(setting string, origin pb.Flag_Origin) (warning Warning, err error) {
	o := splitOption(setting)
	f := find(s.table(), cmp.Or(synonym(o), o.name))
	if f == nil {
		return s.parseHotSpots(o)
	}
	name, before := f.name, f.field.String()
	if err := o.assign(f.field); err != nil {
		return Warning{}, err
	}
	switch {
	case f.fixed && f.field.String() != before:
		return Warning{"ignored, as " + f.help, !f.isFeature}, f.field.parse(before)
	case (setting == "+UseCompiler" || setting == "-UseInterpreter") && !jit.Supported():
		warning.Text = "ignored, as there is no compiler for this processor"
	case f.aliasOf != "":
		name, warning.Text = f.aliasOf, "there is no permanent generation, so this sets "+f.aliasOf
	}
	s.origins[name] = origin
	return warning, nil
}

// Given reports whether the user set a flag. It is for start-up, before Manage can be called.
func (s *Set) Given(name string) bool {
	return s.origins[name] != pb.Flag_ORIGIN_UNSPECIFIED
}

// Current returns a consistent copy of the values.
func (s *Set) Current() Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Values
}

// Manage changes a manageable flag of a running VM. A boolean's value is true, false, 1 or 0.
func (s *Set) Manage(name, value string, origin pb.Flag_Origin) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	trial := s.Values
	f := find(trial.table(), name)
	switch {
	case f == nil:
		return fmt.Errorf("flag %s does not exist", name)
	case !f.canChange:
		return fmt.Errorf("flag '%s' cannot be changed", name)
	}
	if err := f.field.parse(value); err != nil {
		return fmt.Errorf("%s=%s: %w", name, value, err)
	}
	if err := trial.checkManageable(); err != nil {
		return err
	}
	// Only the one field is written, as other threads read its neighbours without the lock.
	if err := find(s.table(), name).field.parse(value); err != nil {
		return err
	}
	s.origins[name] = origin
	if s.OnChange != nil {
		s.OnChange(&s.Values)
	}
	return nil
}

// Settings returns every flag, sorted by name.
func (s *Set) Settings() []*pb.Flag {
	s.mu.Lock()
	defer s.mu.Unlock()
	var settings []*pb.Flag
	initial := new(defaults()).table()
	for i, section := range s.table() {
		for j, f := range section.flags {
			if f.aliasOf != "" {
				continue
			}
			setting := &pb.Flag{
				Name:       f.name,
				Type:       f.field.kind(),
				Value:      f.field.String(),
				Origin:     s.origins[f.name],
				Manageable: f.canChange,
			}
			if !s.Given(f.name) {
				setting.Origin = pb.Flag_DEFAULT
				// A tuning flag that waits for the collector's choice still has a default, though it is filled in late.
				if first := initial[i].flags[j].field.String(); setting.Value != first && first != "-1" {
					setting.Origin = pb.Flag_ERGONOMIC
				}
			}
			settings = append(settings, setting)
		}
	}
	slices.SortFunc(settings, func(a, b *pb.Flag) int { return strings.Compare(a.Name, b.Name) })
	return settings
}
