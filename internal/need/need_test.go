package need

import "testing"

// recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Skipf(string, ...any)  { r.outcome = "skipped" }
func (r *recorder) Fatalf(string, ...any) { r.outcome = "failed" }

func TestAMissingProgramFailsOnlyInCI(t *testing.T) {
	for _, c := range []struct{ ci, program, want string }{
		{"", "no such program", "skipped"},
		{"true", "no such program", "failed"},
		{"true", "sh", ""},
	} {
		t.Setenv("CI", c.ci)
		r := &recorder{TB: t}
		Program(r, c.program, "some-package")
		if r.outcome != c.want {
			t.Errorf("CI=%s, %s: the test %q, want %q", c.ci, c.program, r.outcome, c.want)
		}
	}
}
