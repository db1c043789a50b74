package profile_test

import (
	"strings"
	"testing"

	"govm/tools/profile"
)

func TestAStackThatIsCutOffNamesNoHotSpotInTheLibrary(t *testing.T) {
	titles := func(callers ...string) (all []string) {
		p := profile.New(profile.CPU, "a test")
		var frames []profile.FrameID
		for _, method := range append([]string{"java.util.regex.Pattern.match"}, callers...) {
			if method == profile.Truncated {
				frames = append(frames, p.Label(method))
			} else {
				frames = append(frames, p.Frame(profile.Frame{Method: method, Kind: profile.Java}))
			}
		}
		context := profile.Context{Stack: p.Stack(frames...), Thread: p.Name("worker")}
		p.Samples = []profile.Sample{{Context: context, Count: 100, Weight: 1e9}}
		findings, _ := p.HotSpots([]string{"worker"})
		for _, f := range findings {
			all = append(all, f.Title)
		}
		return all
	}
	for callers, want := range map[string]string{
		"java.util.regex.Pattern.loop truncated": "",
		"java.util.regex.Pattern.loop":           "",
		"shop.Parser.parse truncated":            "in shop.Parser.parse",
		"java.lang.Thread.run":                   "in java.util.regex.Pattern.match",
	} {
		got := strings.Join(titles(strings.Fields(callers)...), "\n")
		if !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("under %s: got %q, want %q", callers, got, want)
		}
	}
}
