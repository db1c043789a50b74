package vmtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"govm/internal/cachedir"
	"govm/internal/testbuild"
	"govm/runtime/startup"
	"govm/vmd/launcher"
)

// Workspace is the project's binaries, freshly built, and the JDK to compare them with.
type Workspace struct {
	JDK launcher.JDK
	// Bin is the folder of govmd and the tools.
	Bin string
	// Env is the environment of every run: this process's, with a fixed JDK, locale and time zone, no Java options,
	// and build/ for a cache, which has the default collector's start-up snapshot.
	Env   []string
	build string
	// emulated is the command that stands in for govmd, or empty.
	emulated string
}

// Build builds every command. That takes a moment only when the sources have changed.
//
// If GOVM_ARM64 is set, govmd is the one for arm64, under qemu. The JDK must then be a 17.
func Build() (*Workspace, error) {
	jdk, err := launcher.FindJDK(os.Getenv)
	if err != nil {
		return nil, err
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the repository: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	w := &Workspace{JDK: jdk, Bin: filepath.Join(root, "build", "bin"), build: filepath.Join(root, "build")}
	w.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "CLASSPATH" || name == cachedir.Variable || strings.Contains(name, "JAVA")
	})
	w.Env = append(w.Env, "JAVA_HOME="+jdk.Home, "LC_ALL=C.UTF-8", "TZ=UTC")
	target := "build"
	if os.Getenv("GOVM_ARM64") != "" {
		target, w.emulated = "build-arm64", filepath.Join(root, ".ci", "govmd-arm64")
	}
	return w, locked(w.Bin, func() error {
		err := w.command("make", "-C", root, target, "BIN=build/bin", "LINK="+testbuild.StrictCompiler)
		if err != nil {
			return err
		}
		// Only now, since Go keeps its cache there too.
		w.Env = append(w.Env, "XDG_CACHE_HOME="+w.build)
		if !startup.Supports(jdk.Feature) || w.emulated != "" {
			return nil
		}
		return w.command(w.Command("govmd"), "-Xshare:dump")
	})
}

// ForgetCode removes the compiled code that runs have saved, and keeps the snapshots.
func (w *Workspace) ForgetCode() error {
	paths, err := filepath.Glob(filepath.Join(w.build, "govm", "*"+string(cachedir.Code)))
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// WithoutCode returns a workspace whose cache is that folder, with only the snapshot that the flags call for.
func (w *Workspace) WithoutCode(folder string, flags []string) (*Workspace, error) {
	fresh := *w
	fresh.Env = append(slices.Clip(w.Env), cachedir.Variable+"="+folder)
	return &fresh, fresh.command(w.Command("govmd"), slices.Concat(flags, []string{"-Xshare:dump"})...)
}

// Command returns the path of one of the project's binaries.
func (w *Workspace) Command(name string) string {
	if name == "govmd" && w.emulated != "" {
		return w.emulated
	}
	return filepath.Join(w.Bin, name)
}

// JDKTool returns the path of java, javac or another of the JDK's commands.
func (w *Workspace) JDKTool(name string) string { return filepath.Join(w.JDK.Home, "bin", name) }

func (w *Workspace) command(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Env = w.Env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}

// locked keeps the tests of several packages, each a process, from making the same path at once.
func locked(path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	return work()
}
