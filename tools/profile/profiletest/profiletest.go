// Package profiletest has a small profile for tests.
package profiletest

import (
	"time"

	"govm/tools/profile"
)

// Step is the weight of a sample, and the time between two.
const Step = 10 * time.Millisecond

// New has samples of the thread "w" in App.<b>work, which recurses, and then those of "r" in the native App.read.
// App.run calls both.
func New(event profile.Event, working, reading int) *profile.Profile {
	p := profile.New(event, "a test")
	p.File, p.Start = "test", time.Unix(1e9, 0)
	p.Interval = int64(Step)
	run := p.Frame(profile.Frame{Method: "App.run", Line: 3, Kind: profile.Java})
	work := p.Frame(profile.Frame{Method: "App.<b>work", Line: 7, Kind: profile.Inlined})
	read := p.Frame(profile.Frame{Method: "App.read", Kind: profile.Native})
	for i := range working + reading {
		context := profile.Context{Stack: p.Stack(work, work, run), Thread: p.Name("w")}
		if i >= working {
			context = profile.Context{Stack: p.Stack(read, run), Thread: p.Name("r")}
		}
		if event != profile.CPU && event != profile.Wall {
			context.Class = p.Class("[[I")
		}
		if event == profile.Lock {
			context.Owner = p.Name("</script>")
		}
		p.Add(p.Length, context, 1, int64(Step))
		p.Length += Step
	}
	return p
}
