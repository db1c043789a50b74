package vmd

import (
	"errors"
	"fmt"

	"govm/internal/cachedir"
	"govm/internal/limits"
	"govm/runtime/jit"
	"govm/runtime/startup"
	"govm/runtime/store"
)

// newStore returns where code and verdicts are kept between runs, or nil. Code that the flags have shaped for one
// experiment is neither saved nor replaced.
func (d *daemon) newStore(options *jit.Options) *store.Store {
	f := d.flags
	isExperiment := options.Eager || options.Thorough || f.CompileCommand != "" || !f.UseStandIns
	if isExperiment && f.FillSharedSpaces {
		warn("-Xshare:fill", "no code is saved, as other flags change how it is compiled")
	}
	if !f.UseSharedSpaces || f.DumpSharedSpaces || f.StartupProfileFile != "" || isExperiment {
		return nil
	}
	s := &store.Store{Fills: f.FillSharedSpaces, Identity: d.codeIdentity, Stopped: d.logSharing}
	if f.FillSharedSpaces {
		s.Stopped = func(reason error) { warn("-Xshare:fill", reason.Error()) }
	}
	if f.PrintSharedSpaces {
		s.Log = d.logSharing
	}
	var err error
	if s.Dir, err = cachedir.Find(); err != nil {
		s.Identity = func() (string, error) { return "", err }
	}
	return s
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
