package startup

import (
	"testing"

	"govm/runtime/env"
	"govm/runtime/flat"
)

func TestOnlyAKnownDefaultStandsForAnAbsentProperty(t *testing.T) {
	for given, want := range map[env.Property]bool{
		{Key: "sun.reflect.inflationThreshold", Value: "15"}: true,
		{Key: "sun.reflect.inflationThreshold", Value: "16"}: false,
		{Key: "sun.misc.URLClassPath.debug", Value: ""}:      false,
	} {
		var tables flat.Block
		absent := assumption{key: flat.PutText(&tables, given.Key)}
		if absent.holds(&env.Config{Properties: []env.Property{given}}, tables) != want {
			t.Errorf("%v: want %t", given, want)
		}
	}
}
