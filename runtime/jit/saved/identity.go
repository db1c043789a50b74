package saved

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"govm/runtime/class"
)

// Fingerprint is the same in any run for a class that has the same bytes, supertypes and standing. So that has the same
// layout, and selects the same methods. It is for a class that has a file.
func Fingerprint(c *class.Class) uint64 {
	if known := c.Fingerprint.Load(); known != 0 {
		return known
	}
	var buffer [128]byte
	parts := binary.LittleEndian.AppendUint64(buffer[:0], xxhash.Sum64(c.FirstPool.File.Pool.File()))
	parts = binary.LittleEndian.AppendUint32(parts, uint32(c.InstanceSize))
	parts = append(parts, bit(c.Loader.IsBoot()), bit(c.Privileged), bit(c.Hidden), bit(c.Record.Finalizable))
	for _, i := range c.Interfaces {
		parts = binary.LittleEndian.AppendUint64(parts, Fingerprint(i))
	}
	if c.Super != nil {
		parts = binary.LittleEndian.AppendUint64(parts, Fingerprint(c.Super))
	}
	for super := c.Super; super != nil; super = super.Super { // overriding depends on the packages
		parts = append(parts, bit(super.Package == c.Package))
	}
	fingerprint := xxhash.Sum64(parts) | 1
	c.Fingerprint.Store(fingerprint)
	return fingerprint
}

func bit(holds bool) byte {
	if holds {
		return 1
	}
	return 0
}

// Key returns the key of the records for a way into a method: its start, or the instruction of a loop.
func Key(m *class.Method, loop, locks int) uint64 {
	var buffer [20]byte
	parts := binary.LittleEndian.AppendUint64(buffer[:0], Fingerprint(m.Class))
	for _, n := range [...]int{int(m.Record().Index), loop, locks} {
		parts = binary.LittleEndian.AppendUint32(parts, uint32(n))
	}
	return xxhash.Sum64(parts)
}

// Classes finds this run's classes by their fingerprints. Those of the boot loader that have a name, and those of the
// start-up snapshot, are added when a record asks for them.
type Classes struct {
	mu    sync.Mutex
	known map[uint64][]*class.Class
	// fresh have yet to get their fingerprints, which a run that uses no record never needs.
	fresh []*class.Class
}

func isFoundByName(c *class.Class) bool { return c.Loader.IsBoot() && !c.Hidden }

// Admit takes in a class that has been defined.
func (all *Classes) Admit(c *class.Class) {
	if isFoundByName(c) {
		return
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.fresh = append(all.fresh, c)
}

// Unlink forgets the classes that are dead. The world is stopped.
func (all *Classes) Unlink(dead []*class.Class) {
	all.mu.Lock()
	defer all.mu.Unlock()
	isDead := func(c *class.Class) bool { return c.Mirror() == 0 }
	all.fresh = slices.DeleteFunc(all.fresh, isDead)
	fingerprints := make(map[uint64]bool) // each once, since a class may have thousands of copies
	for _, c := range dead {
		fingerprints[c.Fingerprint.Load()] = true
	}
	for fingerprint := range fingerprints {
		if left := slices.DeleteFunc(all.known[fingerprint], isDead); len(left) > 0 {
			all.known[fingerprint] = left
		} else {
			delete(all.known, fingerprint)
		}
	}
}

// lock comes before find and add.
func (all *Classes) lock() {
	all.mu.Lock()
	for _, c := range all.fresh {
		all.add(c)
	}
	clear(all.fresh)
	all.fresh = all.fresh[:0]
}

func (all *Classes) add(c *class.Class) {
	if all.known == nil {
		all.known = make(map[uint64][]*class.Class)
	}
	if fingerprint := Fingerprint(c); !slices.Contains(all.known[fingerprint], c) {
		all.known[fingerprint] = append(all.known[fingerprint], c)
	}
}

// find returns the class for which a fingerprint stands in the code of a class, or nil. Of several copies, that is the
// one which the user's loader gives.
func (all *Classes) find(fingerprint uint64, user *class.Class) *class.Class {
	switch copies := all.known[fingerprint]; {
	case fingerprint == user.Fingerprint.Load():
		return user
	case len(copies) == 1 && copies[0].Published:
		return copies[0]
	case len(copies) > 1 && !copies[0].Hidden:
		if given := user.Loader.Find(copies[0].Name); slices.Contains(copies, given) {
			return given
		}
	}
	return nil
}

// standsAlone reports whether c and its supertypes are those that find gives.
func (all *Classes) standsAlone(c, user *class.Class) bool {
	if c == nil || isFoundByName(c) {
		return true
	}
	if c.IsFromSnapshot() {
		all.add(c)
	}
	isAmbiguous := func(super *class.Class) bool { return !all.standsAlone(super, user) }
	isFound := all.find(Fingerprint(c), user) == c
	return isFound && !isAmbiguous(c.Super) && !slices.ContainsFunc(c.Interfaces, isAmbiguous)
}
