package trace

import "testing"

func TestParametersAreSpeltAsInSource(t *testing.T) {
	for descriptor, want := range map[string]string{
		"()V": "()", "(I[[JLa/B;[La/B$C;Z)La/B;": "(int, long[][], a.B, a.B$C[], boolean)", "(La": "(a)",
	} {
		if got := parameters(descriptor); got != want {
			t.Errorf("%s: %s", descriptor, got)
		}
	}
}

func TestARequestNamesOneMethod(t *testing.T) {
	for _, name := range []string{"a.B", "::run", "a.B::run(int)", "a.B::run;c.D", "@a.B::run"} {
		if _, err := NewRequest(name, 1, 1); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}
