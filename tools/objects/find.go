package objects

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"govm/tools/hprof"
)

// fullName completes a name that lacks its package, or has dots for dollars. It is empty if no class has it.
func (h *Heap) fullName(name string) (string, error) {
	var candidates []string
	suffix := "." + strings.ReplaceAll(name, "$", ".")
	for _, c := range h.Classes {
		full := hprof.SourceName(c.Name)
		if full == name || c.Name == name {
			return full, nil
		} else if strings.HasSuffix("."+strings.ReplaceAll(full, "$", "."), suffix) &&
			!slices.Contains(candidates, full) {
			candidates = append(candidates, full)
		}
	}
	if len(candidates) > 1 {
		slices.Sort(candidates)
		return "", fmt.Errorf("%s may be any of %q", name, candidates)
	}
	return strings.Join(candidates, ""), nil
}

// FindClasses marks the classes that a user's name stands for, and their subclasses.
func (h *Heap) FindClasses(name string) ([]bool, error) {
	full, err := h.fullName(name)
	if full == "" {
		return nil, cmp.Or(err, fmt.Errorf("the heap has no class %s", name))
	}
	return h.ClassesNamed(full), nil
}

// Find returns the object at an address such as 0x7ff0, a class, or what a static field such as Main.CACHE refers to.
// Further fields may follow either. If several loaders define the class, it takes the one that retains most, and
// namesakes has them all, that one first.
func (h *Heap) Find(name string) (node uint32, namesakes []uint32, err error) {
	parts := strings.Split(name, ".")
	if id, err := strconv.ParseUint(parts[0], 0, 64); err == nil {
		if h.Node(id) == 0 {
			return 0, nil, fmt.Errorf("the heap has no object at %s", parts[0])
		}
		node, err = h.followAll(h.Node(id), parts[1:])
		return node, nil, err
	}
	for end := len(parts); end > 0; end-- {
		full, err := h.fullName(strings.Join(parts[:end], "."))
		if err != nil {
			return 0, nil, err
		}
		namesakes = h.Largest(h.mirrors(full), len(h.Classes))
		if len(namesakes) > 0 {
			node, err = h.followAll(namesakes[0], parts[end:])
			return node, namesakes, err
		}
	}
	return 0, nil, fmt.Errorf("%s is no address, and the heap has no such class or static field", name)
}

// mirrors yields the classes of one full name.
func (h *Heap) mirrors(name string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, c := range h.Classes {
			if c.Node != 0 && hprof.SourceName(c.Name) == name && !yield(c.Node) {
				return
			}
		}
	}
}

func (h *Heap) followAll(node uint32, names []string) (uint32, error) {
	for _, name := range names {
		field, found := h.OwnField(node, name)
		if !found {
			return 0, fmt.Errorf("%s has no field %s", h.Name(node), name)
		} else if h.Target(field) == 0 {
			return 0, fmt.Errorf("%s is %s, and no object", name, h.Describe(field))
		}
		node = h.Target(field)
	}
	return node, nil
}

// Largest returns the nodes that retain most, in that order.
func (h *Heap) Largest(nodes iter.Seq[uint32], most int) (kept []uint32) {
	trim := func() {
		slices.SortStableFunc(kept, func(a, b uint32) int { return cmp.Compare(h.Retained[b], h.Retained[a]) })
		kept = kept[:min(len(kept), most)]
	}
	for node := range nodes {
		kept = append(kept, node)
		if len(kept)/2 > most {
			trim()
		}
	}
	trim()
	return kept
}
