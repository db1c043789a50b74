package vmd

import (
	"fmt"
	"time"

	"govm/internal/cachedir"
	"govm/runtime/jit"
	"govm/runtime/startup"
)

// saving returns where the compiler keeps its code between runs, or nil. Code that the flags have shaped for one
// experiment is neither saved nor replaced.
func (d *daemon) saving(options *jit.Options, start time.Time) *jit.Saving {
	f := d.flags
	isExperiment := options.Eager || options.Thorough || f.CompileCommand != ""
	if !f.UseSharedSpaces || f.DumpSharedSpaces || f.StartupProfileFile != "" || isExperiment {
		return nil
	}
	saving := &jit.Saving{
		Fills:    f.FillSharedSpaces,
		Identity: func() (string, error) { return startup.Identity(d.jdk.Home) },
	}
	if f.PrintSharedSpaces {
		saving.Log = func(err error) { fmt.Fprintf(console.output, "%7d %v\n", time.Since(start).Milliseconds(), err) }
	}
	var err error
	if saving.Dir, err = cachedir.Find(); err != nil {
		saving.Identity = func() (string, error) { return "", err }
	}
	return saving
}
