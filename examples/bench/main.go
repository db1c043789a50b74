// Command bench times the Java programs in the folders beside it on govmd and on java, as whole processes in
// alternation, and prints govmd's time and memory as ratios of java's. With -collectors it compares the collectors
// instead, and with -tools the tools. `make bench` runs it.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/vmd/vmtest"
)

type options struct {
	flags, only string
	runs        int
	scale       float64
	collectors  bool
	tools       bool
	warm        bool
}

func main() {
	var o options
	flag.StringVar(&o.flags, "flags", "-Xint", "options for both VMs")
	flag.StringVar(&o.only, "only", "", "run only the programs whose folder/name contains this")
	flag.IntVar(&o.runs, "runs", 0,
		"runs on each VM; the one with the median time counts (default 3; 1 with -collectors, 21 with -tools)")
	flag.Float64Var(&o.scale, "scale", 0,
		"multiplies each program's size, its first whole-number argument (default 1, and 5 with -collectors)")
	flag.BoolVar(&o.collectors, "collectors", false,
		"run the gc folder under each collector, and print a Markdown table")
	flag.BoolVar(&o.tools, "tools", false, "time each tool beside the JDK's, and print a Markdown table")
	flag.BoolVar(&o.warm, "warm", false, "let govmd use the code that earlier runs have saved")
	flag.Parse()
	if o.tools {
		o.runs = cmp.Or(o.runs, 21)
	}
	if o.collectors { // smaller programs hardly collect, and there are ten VMs to run
		o.runs, o.scale = cmp.Or(o.runs, 1), cmp.Or(o.scale, 5)
	}
	o.runs, o.scale = cmp.Or(o.runs, 3), cmp.Or(o.scale, 1)
	log.SetFlags(0)
	if err := run(o); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(o options) error {
	w, err := vmtest.Build()
	if err != nil {
		return err
	}
	if o.tools {
		return compareTools(w, o)
	}
	fmt.Printf("govmd against java %s, both with %q\n\n", w.JDK.Version, o.flags)
	if o.collectors {
		return compareCollectors(w, o)
	}
	fmt.Printf("%-28s %9s %9s %6s %9s %9s %6s\n", "program", "govmd", "java", "ratio", "govmd", "java", "ratio")
	var count, logTime, logMemory float64
	for _, folder := range []string{"startup", "cpu/core", "cpu", "mixed", "gc", "virtual"} {
		programs, err := w.Load(path.Join("examples/bench", folder))
		if err != nil {
			return err
		}
		for _, p := range programs {
			name := path.Join(folder, p.Name)
			if !strings.Contains(name, o.only) {
				continue
			}
			results, err := measure(w, p, o, setup{vm: w.Command("govmd")}, setup{vm: w.JDKTool("java")})
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			ours, theirs := results[0], results[1]
			timeRatio := float64(ours.Wall) / float64(theirs.Wall)
			memoryRatio := float64(ours.Memory) / float64(theirs.Memory)
			fmt.Printf("%-28s %7.3f s %7.3f s %6.2f %6d MB %6d MB %6.2f\n",
				name, ours.Wall.Seconds(), theirs.Wall.Seconds(), timeRatio,
				ours.Memory>>20, theirs.Memory>>20, memoryRatio)
			count++
			logTime += math.Log(timeRatio)
			logMemory += math.Log(memoryRatio)
		}
	}
	if count == 0 {
		return noProgram(o)
	}
	fmt.Printf("%-28s %26.2f %26.2f\n", "geometric mean", math.Exp(logTime/count), math.Exp(logMemory/count))
	return nil
}

// setup is a VM and the options that only it gets.
type setup struct{ vm, flags string }

// measure runs a program on each setup in turn, and returns the median run of each. All must print the same.
func measure(w *vmtest.Workspace, p vmtest.Program, o options, setups ...setup) ([]vmtest.Result, error) {
	p.Timeout = 10 * time.Minute
	for i, arg := range p.Args {
		if size, err := strconv.Atoi(arg); err == nil {
			p.Args[i] = strconv.Itoa(max(int(float64(size)*o.scale), 1))
			break
		}
	}
	results := make([][]vmtest.Result, len(setups))
	for range max(o.runs, 1) {
		if !o.warm {
			if err := w.ForgetCode(); err != nil {
				return nil, err
			}
		}
		for i, s := range setups {
			result, err := w.Run(context.Background(), p, s.vm, strings.Fields(o.flags+" "+s.flags)...)
			if err != nil {
				return nil, err
			}
			if result.Status != 0 {
				return nil, fmt.Errorf("%s %s exited with status %d\n%s", s.vm, s.flags, result.Status, result.Stderr)
			}
			results[i] = append(results[i], result)
			if result.Stdout != results[0][0].Stdout {
				return nil, fmt.Errorf("%v and %v print different results", setups[0], s)
			}
		}
	}
	medians := make([]vmtest.Result, len(setups))
	for i := range results {
		medians[i] = median(results[i])
	}
	return medians, nil
}

func median(results []vmtest.Result) vmtest.Result {
	slices.SortFunc(results, func(a, b vmtest.Result) int { return cmp.Compare(a.Wall, b.Wall) })
	return results[len(results)/2]
}

func noProgram(o options) error { return fmt.Errorf("no program's name contains %q", o.only) }
