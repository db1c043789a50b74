package tools

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"govm/internal/must"
)

// includes tells whether a JSON value has all that an earlier one had. An object may have gained members.
func includes(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		members, _ := now.(map[string]any)
		for name, value := range then {
			if member, found := members[name]; !found || !includes(member, value) {
				return false
			}
		}
		return true
	case []any:
		elements, isList := now.([]any)
		return isList && slices.EqualFunc(elements, then, includes)
	}
	return now == then
}

func decoded(text []byte) (value any) {
	must.Succeed(json.Unmarshal(text, &value))
	return value
}

func TestFilesOfTheFirstReleaseReadTheSame(t *testing.T) {
	t.Parallel()
	s := start(t, role("bystander"))
	for _, file := range must.Get(txtar.ParseFile("testdata/first-release.txtar")).Files {
		if !strings.HasPrefix(file.Name, "goj") {
			must.Succeed(os.WriteFile(filepath.Join(s.Dir, file.Name), file.Data, 0o644))
			continue
		}
		status := 0
		if strings.Contains(file.Name, "-check") {
			status = 2
		}
		got := s.finish(s.tool(file.Name+" --format json"), status).stdout
		if !includes(decoded([]byte(got)), decoded(file.Data)) {
			t.Errorf("%s printed\n%sand now prints\n%s", file.Name, file.Data, got)
		}
		if words := strings.Fields(file.Name); words[0] != "gojmap" {
			s.matches(s.finish(s.tool("gojdoctor "+words[2]), status).stdout, `^   (Collector|Threads): `)
		}
	}
}
