package leaks

import (
	"regexp"
	"strings"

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

func rolesOf(classes []*hprof.Class) []role {
	libraries := regexp.MustCompile(`^(java\.util|com\.google\.common|com\.github\.benmanes\.caffeine|scala\.collection|kotlin\.collections|` +
		`it\.unimi\.dsi|gnu\.trove|org\.eclipse\.collections|org\.apache\.commons\.collections\d?)\.`)
	collections := regexp.MustCompile(`Map|List($|[^e])|Set|Queue|Deque|Vector|Stack|Hashtable|Properties|Collections\$|Cache|AtomicReference|colon`)
	roles := make([]role, len(classes))
	for i, c := range classes {
		switch {
		case c.IsArray() && len(c.Name) > len("[B"), strings.HasPrefix(c.Name, "java.lang.ThreadLocal$ThreadLocalMap"),
			c.Name == "java.lang.ref.Finalizer", libraries.MatchString(c.Name) && collections.MatchString(c.Name):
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

func (a *analysis) isClass(node uint32) bool { return a.ClassIndex[node] == a.Mirror.Index }

// builtIn tells whether a class's loader lives as long as the VM.
func (a *analysis) builtIn(c *hprof.Class) bool {
	name := a.Class(c.Loader).Name
	return c.LoaderID == 0 || strings.HasPrefix(name, "jdk.internal.loader.ClassLoaders$") || strings.HasPrefix(name, "sun.misc.Launcher$")
}
