// Package startup makes and uses the start-up snapshot: the heap and the metadata of a VM that has booted its module
// system and warmed up, kept in the user's cache. docs/startup.md describes it.
package startup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"govm/internal/cachedir"
	"govm/runtime/env"
)

// Snapshot is the place in the cache for one build of govmd, one JDK and one variant.
type Snapshot struct {
	key     string
	folder  cachedir.Dir
	library library
	variant Variant
	// noFolder is why the user has no cache.
	noFolder error
}

// Variant is what a command line decides of the snapshot that it needs.
type Variant struct {
	// Collector matters because its barriers are part of linked code.
	Collector string
	// IsBare leaves out all but the classes that the boot itself loads, so that an agent sees the others load.
	IsBare bool
	// IsLayerless leaves the boot layer for each run to make.
	IsLayerless bool
}

// Supports reports whether there are snapshots for a release of the JDK.
func Supports(feature int) bool {
	_, err := fs.Stat(profiles, profileName(feature))
	return err == nil
}

// Locate names the snapshot for a JDK.
func Locate(javaHome string, variant Variant) *Snapshot {
	s := &Snapshot{variant: variant}
	folder, noCache := cachedir.Find()
	program, noProgram := programIdentity("/proc/self/exe")
	library, noLibrary := findLibrary(filepath.Join(javaHome, "lib", "modules"))
	s.folder, s.noFolder = folder, errors.Join(noCache, noProgram, noLibrary)
	s.library = library
	s.key = fmt.Sprintln(program, library.stamp.size, variant, os.Getpagesize())
	return s
}

// open returns the snapshot's file, if it is good for this govmd and this JDK.
func (s *Snapshot) open() (*file, error) {
	opened, err := s.folder.Open(s.name())
	if err != nil {
		return nil, err
	}
	f := &file{File: opened}
	if f.trailer, err = trailerOf(f.Content, s.key); err == nil {
		err = s.library.check(f.source, f.tables())
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", s.folder.Path(s.name()), err)
	}
	return f, nil
}

// isBuilt reports whether the snapshot is there and good.
func (s *Snapshot) isBuilt() bool {
	f, err := s.open()
	if err == nil {
		f.Close()
	}
	return err == nil
}

// ErrIncompatibleOptions is the error for a VM whose options call for a boot of its own.
var ErrIncompatibleOptions = errors.New("changes how the library boots")

// Use makes a VM with the given configuration start from the snapshot. The error says why it cannot: it is
// ErrIncompatibleOptions, ErrStale, or one of cachedir.Dir.Open.
func (s *Snapshot) Use(config *env.Config) error {
	if option := shapingOption(config); option != "" {
		return fmt.Errorf("%s %w", option, ErrIncompatibleOptions)
	}
	if s.noFolder != nil {
		return s.noFolder
	}
	f, err := s.open()
	if err != nil {
		return err
	}
	tables := f.tables()
	for _, assumed := range f.assumptions.In(tables) {
		if !assumed.holds(config, tables) {
			defer f.Close()
			return fmt.Errorf("the property %s %w", assumed.key.In(tables), ErrIncompatibleOptions)
		}
	}
	if s.variant.IsLayerless {
		keepJavaBase(config.Natives)
	}
	config.Hooks.Boot = func(t *env.Thread) { resume(t, f, s.variant) }
	return nil
}

// shapingOption names an option, other than a property, under which the saved boot would have gone otherwise.
func shapingOption(c *env.Config) string {
	mayNameLibrary := func(d env.Directive) bool {
		root, _, _ := strings.Cut(d.Name, ".")
		return d.Enabled && (root == "java" || root == "jdk" || root == "sun")
	}
	switch {
	case c.Assertions.System,
		slices.ContainsFunc(c.Assertions.Classes, mayNameLibrary),
		slices.ContainsFunc(c.Assertions.Packages, mayNameLibrary):
		return "enabling the library's assertions"
	case c.NoFinalization:
		return "--finalization=disabled"
	case c.VerifyLocal:
		return "-Xverify:all"
	case c.Intrinsics == nil:
		return "-XX:-UseStandIns"
	case len(c.BootAppend) > 0 || len(c.PatchModules["java.base"]) > 0:
		return "adding classes to the library"
	}
	return ""
}
