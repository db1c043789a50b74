package leaks

import (
	"regexp"
	"strings"
	"sync"

	"govm/tools/hprof"
)

// role is what a class's instances mean to someone who looks for a leak. Most have none.
type role byte

const (
	// container marks the parts of collections, which are never the cause.
	container role = iota + 1
	thread
	loader
)

var (
	libraries = pattern(`^(java\.util|com\.google\.common|com\.github\.benmanes\.caffeine|` +
		`scala\.collection|kotlin\.collections|` +
		`it\.unimi\.dsi|gnu\.trove|org\.eclipse\.collections|org\.apache\.commons\.collections\d?)\.`)
	collections = pattern(`Map|List($|[^e])|Set|Queue|Deque|Vector|Stack|Hashtable|Properties|` +
		`Collections\$|Cache|AtomicReference|colon|\.cache\.`)
)

// pattern compiles an expression at its first use.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func rolesOf(classes []*hprof.Class) []role {
	roles := make([]role, len(classes))
	for i, c := range classes {
		switch {
		case c.IsArray() && len(c.Name) > len("[B"), strings.HasPrefix(c.Name, "java.lang.ThreadLocal$ThreadLocalMap"),
			c.Name == "java.lang.ref.Finalizer", isCollection(c):
			roles[i] = container
		case c.Is("java.lang.Thread"):
			roles[i] = thread
		case c.Is("java.lang.ClassLoader"):
			roles[i] = loader
		}
	}
	return roles
}

func (a *analysis) role(node uint32) role { return a.roles[a.ClassIndex[node]] }

// isCollection also takes a program's subclass of one, such as an LRU map.
func isCollection(c *hprof.Class) bool {
	for ancestor := range c.Lineage() {
		name := ancestor.Name
		if libraries().MatchString(name) && collections().MatchString(name) && !strings.Contains(name, ".locks.") {
			return true
		}
	}
	return false
}
