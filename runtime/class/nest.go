package class

import (
	"fmt"
	"slices"
	"strings"

	"govm/runtime/classfile"
)

// Nests finds the hosts of nests, which may mean loading them.
type Nests interface {
	NestHost(c *Class) *Class
}

// NestMembers returns the constant-pool entries of the classes that c claims for its nest.
func (c *Class) NestMembers() []uint16 {
	if c.File == nil {
		return nil
	}
	return c.File.ClassList(c.File.Attributes, "NestMembers")
}

// lists reports whether one of c's given constant-pool entries has other's name.
func (c *Class) lists(entries []uint16, other *Class) bool {
	return slices.ContainsFunc(entries, func(i uint16) bool { return c.File.Pool.Text(i) == other.Name })
}

// ClaimsNest reports whether c names a host that has yet to accept it. A hidden class's claim is ignored.
func (c *Class) ClaimsNest() bool { return c.File != nil && !c.Hidden && c.File.NestHost() != 0 }

// JoinNest makes c a member of the nest that it claims, if the host agrees, and else its own host (JVMS 5.4.4).
func (c *Class) JoinNest(host *Class) {
	var reason string
	switch {
	case host.Package != c.Package:
		reason = "types are in different packages"
	case !host.lists(host.NestMembers(), c):
		reason = "current type is not listed as a nest member"
	default:
		c.NestHost.CompareAndSwap(nil, host)
		return
	}
	c.standAlone(fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c, c.Loader, host, host.Loader, reason))
}

// MissNest makes c its own host, since resolving the one that it claims has failed.
func (c *Class) MissNest(cause error) {
	host := classfile.Text(c.File.Pool.Text(c.File.NestHost()))
	c.standAlone(fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, host, cause))
}

func (c *Class) standAlone(fault string) {
	c.nestFault.CompareAndSwap(nil, &fault)
	c.NestHost.CompareAndSwap(nil, c)
}

// describeNestFaults says why the classes are not in the nests that they claim, for the end of a message.
func describeNestFaults(classes ...*Class) string {
	var faults []string
	for _, c := range classes {
		if fault := c.nestFault.Load(); fault != nil {
			faults = append(faults, *fault)
		}
	}
	if faults == nil {
		return ""
	}
	return ", (" + strings.Join(faults, ", ") + ")"
}
