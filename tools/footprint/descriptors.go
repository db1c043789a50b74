package footprint

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"govm/attach/discover"
	"govm/tools/finding"
	"govm/tools/growth"
	"govm/tools/output"
)

// KindDescriptors is that of a finding on descriptors.
const KindDescriptors = "descriptor_leak"

// A family of descriptors is suspect if it gains so many, has so many that can serve no purpose, or is this large.
const (
	leastGained  = 20
	leastUseless = 100
	leastFamily  = 300
)

// family is the descriptors that are open for the same sort of thing.
type family struct {
	// name completes "600 descriptors for".
	name string
	// counts has a number for each look, and members are those of the look that has most.
	counts  []int
	members []discover.Descriptor
	// serves says that clients decide how many there are.
	serves bool
}

func familiesOf(looks []Look) []*family {
	digits := regexp.MustCompile(`[0-9a-f]*[0-9][0-9a-f]*`)
	families := map[string]*family{}
	for i, l := range looks {
		ports, members := map[uint16]bool{}, map[string][]discover.Descriptor{}
		for _, d := range l.Descriptors {
			if d.Connection != nil && d.Connection.Listens {
				ports[d.Connection.Local.Port()] = true
			}
		}
		for _, d := range l.Descriptors {
			name, serves := familyName(d, ports, digits)
			members[name] = append(members[name], d)
			if families[name] == nil {
				families[name] = &family{name: name, counts: make([]int, len(looks)), serves: serves}
			}
		}
		for name, descriptors := range members {
			f := families[name]
			f.counts[i] = len(descriptors)
			if len(descriptors) >= len(f.members) {
				f.members = descriptors
			}
		}
	}
	return slices.SortedFunc(maps.Values(families), func(a, b *family) int {
		return cmp.Or(len(b.members)-len(a.members), strings.Compare(a.name, b.name))
	})
}

func familyName(d discover.Descriptor, ownPorts map[uint16]bool, digits *regexp.Regexp) (name string, serves bool) {
	c := d.Connection
	switch {
	case c == nil && strings.HasPrefix(d.Target, "/"):
		return "files like " + digits.ReplaceAllString(d.Target, "N"), false
	case c == nil && strings.HasPrefix(d.Target, "anon_inode:[event"):
		return "selectors (epoll and eventfd)", false
	case c == nil:
		return strings.TrimSuffix(strings.TrimRight(d.Target, "[0123456789]"), ":") + "s", false
	case c.Listens:
		return "listening sockets", false
	case ownPorts[c.Local.Port()]:
		name, serves = fmt.Sprint("sockets accepted on port ", c.Local.Port()), true
	default:
		name = "sockets connected to " + c.Remote.String()
	}
	if c.PeerClosed {
		return name + " that the other end has closed (CLOSE_WAIT)", false
	}
	return name, serves
}

// useless counts the members whose connection is over, or whose file another has open too.
func (f *family) useless() int {
	if c := f.members[0].Connection; c != nil && c.PeerClosed {
		return len(f.members)
	} else if !strings.HasPrefix(f.members[0].Target, "/") {
		return 0
	}
	files := map[string]bool{}
	for _, d := range f.members {
		files[d.Target] = true
	}
	return len(f.members) - len(files)
}

// DescriptorFindings takes looks at equal distances, oldest first. HolderOf may be nil. It names the field that keeps
// descriptors alive, or gives "".
func DescriptorFindings(looks []Look, holderOf func(numbers []int) string) []finding.Finding {
	looks = slices.DeleteFunc(slices.Clone(looks), func(l Look) bool { return l.Descriptors == nil })
	var findings []finding.Finding
	for i, family := range familiesOf(looks) {
		last := looks[len(looks)-1]
		isScarce := i == 0 && last.DescriptorLimit > 0 && len(last.Descriptors) >= last.DescriptorLimit/10*9
		f := family.judge(isScarce)
		if f == nil {
			continue
		}
		f.Note("The process has %d open, and may have %d.", len(last.Descriptors), last.DescriptorLimit)
		var numbers []int
		for _, d := range family.members {
			numbers = append(numbers, d.Number)
		}
		if holderOf == nil {
			f.Try = append(f.Try, "gojdoctor -heap PID names the field that holds them")
		} else if holder := holderOf(numbers); holder != "" {
			f.Title += ", held by " + holder
		} else {
			f.Note("No live object has them: they are left to the collector, or native code opened them.")
		}
		findings = append(findings, *f)
	}
	return findings
}

func (f *family) judge(isScarce bool) *finding.Finding {
	found := &finding.Finding{
		Kind: KindDescriptors, Confidence: finding.Likely,
		Try: []string{"close each when it is done, with try-with-resources, also after an exception"},
	}
	name, gain := f.name, growth.Steady(f.counts)
	if f.useless() == len(f.members)-1 && strings.HasPrefix(f.members[0].Target, "/") {
		name = "the one file " + f.members[0].Target
	}
	found.Title = fmt.Sprintf("Descriptor leak: %s descriptors are open for %s",
		output.Grouped(uint64(len(f.members))), name)
	switch {
	case isScarce:
		found.Title += ", and hardly any are left"
		found.Try = append(found.Try, "if all are needed, raise ulimit -n")
	case f.useless() >= leastUseless:
	case gain >= leastGained && !f.serves:
	case gain >= leastGained && len(f.members) >= leastFamily, len(f.members) >= leastFamily && !f.serves:
		found.Confidence = finding.Possible
		found.Note("A program that needs so many at once looks the same.")
	default:
		return nil
	}
	if len(f.counts) > 1 {
		found.Note("Their number was %s.", strings.ReplaceAll(strings.Trim(fmt.Sprint(f.counts), "[]"), " ", ", then "))
	}
	return found
}
