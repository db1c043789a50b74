package vmd

import (
	"errors"
	"fmt"

	"govm/internal/cachedir"
	"govm/internal/limits"
	"govm/runtime/jit"
	"govm/runtime/startup"
)

// saving returns where the compiler keeps its code between runs, or nil. Code that the flags have shaped for one
// experiment is neither saved nor replaced.
func (d *daemon) saving(options *jit.Options) *jit.Saving {
	f := d.flags
	isExperiment := options.Eager || options.Thorough || f.CompileCommand != "" || !f.UseStandIns
	if !f.UseSharedSpaces || f.DumpSharedSpaces || f.StartupProfileFile != "" || isExperiment {
		return nil
	}
	saving := &jit.Saving{
		Fills:    f.FillSharedSpaces,
		Identity: d.codeIdentity,
	}
	if f.PrintSharedSpaces {
		saving.Log = d.logSharing
	}
	var err error
	if saving.Dir, err = cachedir.Find(); err != nil {
		saving.Identity = func() (string, error) { return "", err }
	}
	return saving
}

func (d *daemon) codeIdentity() (string, error) {
	if _, isLimited := limits.AddressesLeft(); isLimited {
		return "", errors.New("saved code is not used: its file would take addresses, which a ulimit has made scarce")
	}
	return startup.Identity(d.jdk.Home)
}

// logSharing says why a part of the cache is not used, if the user has asked.
func (d *daemon) logSharing(reason error) {
	if d.flags.PrintSharedSpaces {
		fmt.Fprintf(console.output, "[cache] %v\n", reason)
	}
}
