// Command bench times the Java programs in the folders beside it on govmd and on java, as whole processes in
// alternation, and prints govmd's time and memory as ratios of java's. `make bench` runs it.
package main

import (
	"cmp"
	"context"
	"errors"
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
}

func main() {
	var o options
	flag.StringVar(&o.flags, "flags", "-Xint", "options for both VMs")
	flag.StringVar(&o.only, "only", "", "run only the programs whose folder/name contains this")
	flag.IntVar(&o.runs, "runs", 3, "runs on each VM; the one with the median time counts")
	flag.Float64Var(&o.scale, "scale", 1, "multiplies each program's size, its first whole-number argument")
	flag.Parse()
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
	fmt.Printf("govmd against java %s, both with %q\n\n", w.JDK.Version, o.flags)
	fmt.Printf("%-28s %9s %9s %6s %9s %9s %6s\n", "program", "govmd", "java", "ratio", "govmd", "java", "ratio")
	var count, logTime, logMemory float64
	for _, folder := range []string{"startup", "cpu/core", "cpu", "gc", "virtual"} {
		programs, err := w.Load(path.Join("examples/bench", folder))
		if err != nil {
			return err
		}
		for _, p := range programs {
			name := path.Join(folder, p.Name)
			if !strings.Contains(name, o.only) {
				continue
			}
			ours, theirs, err := measure(w, p, o)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			timeRatio, memoryRatio := float64(ours.Wall)/float64(theirs.Wall), float64(ours.Memory)/float64(theirs.Memory)
			fmt.Printf("%-28s %7.3f s %7.3f s %6.2f %6d MB %6d MB %6.2f\n",
				name, ours.Wall.Seconds(), theirs.Wall.Seconds(), timeRatio, ours.Memory>>20, theirs.Memory>>20, memoryRatio)
			count, logTime, logMemory = count+1, logTime+math.Log(timeRatio), logMemory+math.Log(memoryRatio)
		}
	}
	if count == 0 {
		return fmt.Errorf("no program's name contains %q", o.only)
	}
	fmt.Printf("%-28s %26.2f %26.2f\n", "geometric mean", math.Exp(logTime/count), math.Exp(logMemory/count))
	return nil
}

func measure(w *vmtest.Workspace, p vmtest.Program, o options) (ours, theirs vmtest.Result, err error) {
	p.Timeout = 10 * time.Minute
	for i, arg := range p.Args {
		if size, err := strconv.Atoi(arg); err == nil {
			p.Args[i] = strconv.Itoa(max(int(float64(size)*o.scale), 1))
			break
		}
	}
	var results [2][]vmtest.Result
	for range max(o.runs, 1) {
		for i, vm := range []string{w.Command("govmd"), w.JDKTool("java")} {
			result, err := w.Run(context.Background(), p, vm, strings.Fields(o.flags)...)
			if err == nil && result.Status != 0 {
				err = fmt.Errorf("%s exited with status %d\n%s", vm, result.Status, result.Stderr)
			}
			if err != nil {
				return ours, theirs, err
			}
			results[i] = append(results[i], result)
		}
	}
	if ours, theirs = median(results[0]), median(results[1]); ours.Stdout != theirs.Stdout {
		err = errors.New("govmd and java print different results")
	}
	return ours, theirs, err
}

func median(results []vmtest.Result) vmtest.Result {
	slices.SortFunc(results, func(a, b vmtest.Result) int { return cmp.Compare(a.Wall, b.Wall) })
	return results[len(results)/2]
}
