package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"govm/vmd/vmtest"
)

// pairing is one of govmd's collectors and HotSpot's nearest, each with its name in -XX:+Use...GC.
type pairing struct{ name, ours, theirs string }

func compareCollectors(w *vmtest.Workspace, o options) error {
	pairings := []pairing{
		{"Serial", "Serial", "Serial"}, {"ParNew", "ParNew", "Parallel"}, {"Parallel", "Parallel", "Parallel"},
		{"CMS", "ConcMarkSweep", "G1"}, {"G1", "G1", "G1"}, {"Z", "Z", "Z"},
	}
	var setups []setup
	place := func(vm, collector string) int {
		s := setup{vm, "-XX:+Use" + collector + "GC -Xlog:gc,gc+phases:stderr"}
		if !slices.Contains(setups, s) {
			setups = append(setups, s)
		}
		return slices.Index(setups, s)
	}
	places := make([][2]int, len(pairings))
	for i, pair := range pairings {
		places[i] = [...]int{place(w.Command("govmd"), pair.ours), place(w.JDKTool("java"), pair.theirs)}
	}
	programs, err := w.Load("examples/bench/gc")
	if err != nil {
		return err
	}
	programs = slices.DeleteFunc(programs, func(p vmtest.Program) bool {
		return !strings.Contains("gc/"+p.Name, o.only)
	})
	if len(programs) == 0 {
		return noProgram(o)
	}
	fmt.Println("| Program | govmd / HotSpot | Time, s | Longest pause, ms | Total pause, ms | Memory, MB |")
	fmt.Println("|---|---|--:|--:|--:|--:|")
	for _, p := range programs {
		results, err := measure(w, p, o, setups...)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		for i, pair := range pairings {
			ours, theirs := results[places[i][0]], results[places[i][1]]
			ourLongest, ourTotal := pauses(ours.Stderr)
			theirLongest, theirTotal := pauses(theirs.Stderr)
			fmt.Printf("| %s | %s / %s | %.2f / %.2f | %.2f / %.2f | %.2f / %.2f | %d / %d |\n",
				p.Name, pair.name, pair.theirs,
				ours.Wall.Seconds(), theirs.Wall.Seconds(), ourLongest, theirLongest, ourTotal,
				theirTotal, ours.Memory>>20, theirs.Memory>>20)
		}
	}
	return nil
}

// pauses returns the longest pause of a unified log and the sum of all, in milliseconds.
func pauses(log string) (longest, total float64) {
	pause := regexp.MustCompile(`(?m)GC\(\d+\) (?:\w: )?Pause .* (\d+\.\d+ms)$`)
	for _, match := range pause.FindAllStringSubmatch(log, -1) {
		pause, _ := time.ParseDuration(match[1]) // the pattern admits only durations
		milliseconds := float64(pause) / float64(time.Millisecond)
		longest, total = max(longest, milliseconds), total+milliseconds
	}
	return longest, total
}
