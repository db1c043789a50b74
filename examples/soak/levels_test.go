package main

import (
	"fmt"
	"testing"
)

func TestOnlyLastingGrowthFails(t *testing.T) {
	for name, c := range map[string]struct {
		descriptors func(i int) int
		want        string
	}{
		"warming up": {func(i int) int { return min(i, 30) }, "<nil>"},
		"spikes":     {func(i int) int { return 20 + i%10/9*i }, "<nil>"},
		"a leak":     {func(i int) int { return 20 + i/10 }, "vm's descriptors grew from 24 to 27"},
	} {
		var l levels
		for i := range 90 {
			l = levels{append(l[0], 200), append(l[1], 100), append(l[2], c.descriptors(i)), append(l[3], 40)}
		}
		if got := fmt.Sprint(l.judge("vm")); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
