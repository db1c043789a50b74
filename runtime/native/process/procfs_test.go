package process

import "testing"

func FuzzStatusIgnoresTheCommandsName(f *testing.F) {
	f.Add("a) S 9 (b")
	f.Fuzz(func(t *testing.T, name string) {
		parseStatus(name)
		got, ok := parseStatus("77 (" + name + ") R 12 77 77 0 -1 4194304 90 0 0 0 3 4 0 0 20 0 1 0 5000 3031040 421\n")
		if want := (status{parent: 12, cpuTime: 70, started: 50_000}); !ok || got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
