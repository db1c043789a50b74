package startup

import (
	"govm/runtime/env"
	"govm/runtime/flat"
)

// assumption says which value the VM gave a property that the library has read, if it gave one.
type assumption struct {
	key, value flat.Text
	given      bool
}

// libraryDefaults are the values that the library takes for properties that have none, on every supported release.
// A command line that only spells one out, as Tomcat's script does, boots as one without it.
func libraryDefaults() map[string]string {
	return map[string]string{
		"java.lang.Integer.IntegerCache.high": "127",
		"sun.io.useCanonCaches":               "false",
		"sun.reflect.inflationThreshold":      "15",
		"sun.reflect.noInflation":             "false",
	}
}

// holds reports whether a run gives the library what the builder did.
func (a assumption) holds(config *env.Config, tables flat.Block) bool {
	key := a.key.In(tables)
	value, given := config.Property(key)
	if given && !a.given {
		usual, isKnown := libraryDefaults()[key]
		return isKnown && value == usual
	}
	return given == a.given && value == a.value.In(tables)
}
