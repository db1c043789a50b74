package vmd

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"govm/runtime/jit"
	"govm/runtime/startup"
	"govm/vmd/vmtest"
)

// user runs govmd with a cache of its own.
type user struct {
	*testing.T
	w                      *vmtest.Workspace
	cache, folder, classes string
	env                    []string
	// program and account are govmd and the test's own, unless they are set.
	program string
	account *syscall.Credential
}

func newUser(t *testing.T) *user {
	t.Parallel()
	w := vmtest.Open(t)
	if !startup.Supports(w.JDK.Feature) {
		t.Skip("this JDK has no snapshot")
	}
	programs, err := w.Load("testdata/snapshot")
	if err != nil {
		t.Fatal(err)
	}
	return &user{T: t, w: w, cache: t.TempDir(), folder: t.TempDir(), classes: programs[0].Classes}
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) try(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, u.w.Command("govmd"), append([]string{"-cp", u.classes}, args...)...)
	if u.program != "" {
		command.Path = u.program
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: u.account}
	command.Dir = u.folder
	command.Env = append([]string{"JAVA_HOME=" + u.w.JDK.Home, "XDG_CACHE_HOME=" + u.cache}, u.env...)
	output, err := command.CombinedOutput()
	return string(output), err
}

func (u *user) run(args ...string) string {
	u.Helper()
	output, err := u.try(args...)
	if err != nil {
		u.Errorf("govmd %q: %v\n%s", args, err, output)
	}
	return output
}

func (u *user) startsFromSnapshot(options ...string) bool {
	output := u.run(slices.Concat(options, []string{"-verbose:class", "Process"})...)
	return strings.Contains(output, "source: shared objects file")
}

// files leaves out saved code, which any run may write.
func (u *user) files() []string {
	paths, _ := filepath.Glob(filepath.Join(u.cache, "govm", "*")) // the pattern is well-formed
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".code") })
}

func (u *user) dump() (path string, content []byte) {
	u.run("-Xshare:dump")
	files := slices.DeleteFunc(u.files(), func(path string) bool { return !strings.HasSuffix(path, ".snapshot") })
	if len(files) != 1 {
		u.Fatalf("the cache holds %q", files)
	}
	content, err := os.ReadFile(files[0])
	u.must(err)
	return files[0], content
}

// awaitBuilder waits for the process that a run without a snapshot leaves behind.
func (u *user) awaitBuilder(done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("no new snapshot; the cache holds %q", u.files())
		}
	}
}

func TestARunFromTheSnapshotIsLikeOneWithout(t *testing.T) {
	u := newUser(t)
	const secret = "s3cret"
	u.env = []string{
		"LC_ALL=fr_FR.UTF-8", "TZ=Europe/Oslo", "TOKEN=" + secret, "LD_LIBRARY_PATH=/" + secret,
		"JAVA_TOOL_OPTIONS=-Duser.name=" + secret + " -XX:ActiveProcessorCount=5",
	}
	_, content := u.dump()
	for _, private := range []string{secret, u.folder, u.cache, u.classes, u.w.JDK.Home, "Europe/Oslo"} {
		if bytes.Contains(content, []byte(private)) {
			t.Errorf("the snapshot holds %q", private)
		}
	}

	u.run("-Xshare:dump", "--module-path=.")
	u.folder = t.TempDir()
	for _, c := range []struct {
		env, options string
		bypasses     bool
	}{
		{env: "LC_ALL=C"},
		{
			env:     "LC_ALL=de_DE.ISO-8859-1 TZ=America/Lima LD_LIBRARY_PATH=/x",
			options: "-XX:ActiveProcessorCount=3 -Xmx16m -Xint",
		},
		{
			env:     "LANG=tr_TR.UTF-8",
			options: "-Dfile.encoding=UTF-16 -Duser.home=/h -Duser.name=n -Djava.io.tmpdir=/t -Dline.separator=| -ea",
		},
		{options: "-Duser.language=ja -Duser.dir=/usr -Djava.awt.headless=true -XX:MaxDirectMemorySize=1m -Xcomp"},
		{options: "-Dsun.io.useCanonCaches=false"},
		{options: "-XX:AutoBoxCacheMax=2000", bypasses: true},
		{options: "--add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/sun.nio.ch=java.sql,absent " +
			"--add-reads=java.xml=java.sql"},
		{options: "--enable-native-access=ALL-UNNAMED,absent --enable-native-access=java.sql"},
		{options: "--limit-modules=java.base -Dresolves=true"},
		{options: "--add-modules=jdk.incubator.vector --enable-native-access=java.sql " +
			"--add-reads=java.xml=java.sql -Dresolves=true"},
		{options: "--patch-module=java.base=absent", bypasses: true},
		{options: "-esa", bypasses: true},
		{options: "-ea:java.util...", bypasses: true},
	} {
		u.env = strings.Fields(c.env)
		options := strings.Fields(c.options)
		without := u.run(slices.Concat(options, []string{"-Xshare:off", "Process"})...)
		with := u.run(append(options, "Process")...)
		if diff := cmp.Diff(without, with); diff != "" {
			t.Errorf("%v (-without +with the snapshot):\n%s", c, diff)
		}
		if u.startsFromSnapshot(options...) == c.bypasses {
			t.Errorf("%v: the wrong kind of start", c)
		}
	}
}

func TestABadModuleOptionFailsAsWithoutTheSnapshot(t *testing.T) {
	u := newUser(t)
	u.dump()
	without, _ := u.try("-Xshare:off", "--add-opens=java.base=ALL-UNNAMED", "Process")
	with, err := u.try("--add-opens=java.base=ALL-UNNAMED", "Process")
	if err == nil || with != without || !strings.Contains(with, "Unable to parse --add-opens") {
		t.Errorf("%v, with the output\n%s\nand without the snapshot\n%s", err, with, without)
	}
}

func TestEachCollectorStartsFromASnapshot(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"Serial", "ParNew", "Parallel", "ConcMarkSweep", "G1", "Z"} {
		output := u.run("-Xshare:on", "-XX:+Use"+name+"GC", "-Xmx32m",
			"-XX:GCStressInterval=1000", "-XX:+VerifyAfterGC", "Outgrown")
		if output != "0 kept\n" {
			t.Errorf("%s: %s", name, output)
		}
		if !jit.Supported() {
			continue
		}
		output = u.run("-Xshare:on", "-XX:+Use"+name+"GC", "-Xmx32m", "-Xcomp", "-XX:+VerifyHeap", "Filled")
		if output != "27\n" {
			t.Errorf("%s, compiled: %s", name, output)
		}
	}
}

func TestABadSnapshotIsReplaced(t *testing.T) {
	u := newUser(t)
	path, good := u.dump()
	flipped := slices.Clone(good)
	flipped[len(flipped)/3] ^= 1
	for name, spoil := range map[string]func() error{
		"damaged":   func() error { return os.WriteFile(path, flipped, 0o600) },
		"truncated": func() error { return os.WriteFile(path, good[:len(good)/16*8], 0o600) },
		"a link":    func() error { return os.Symlink(filepath.Join(u.folder, "good"), path) },
		"half written": func() error {
			return os.WriteFile(path+".part", good[:1000], 0o600)
		},
		"open to others": func() error {
			u.must(os.WriteFile(path, good, 0o600))
			return os.Chmod(path, 0o666)
		},
	} {
		u.must(os.WriteFile(filepath.Join(u.folder, "good"), good, 0o600))
		u.must(os.Remove(path))
		u.must(spoil())
		if u.startsFromSnapshot() {
			t.Errorf("%s: it was used", name)
		}
		u.awaitBuilder(func() bool {
			info, err := os.Lstat(path)
			return err == nil && info.Mode() == 0o400
		})
		if !u.startsFromSnapshot() || len(u.files()) != 1 {
			t.Errorf("%s: the cache holds %q", name, u.files())
		}
	}
}

func TestTwentyFirstRunsAtOnce(t *testing.T) {
	u := newUser(t)
	want := u.run("-Xshare:off", "Process")
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() {
			if diff := cmp.Diff(want, u.run("Process")); diff != "" {
				t.Error(diff)
			}
		})
	}
	runs.Wait()
	u.awaitBuilder(func() bool { return len(u.files()) == 1 && strings.HasSuffix(u.files()[0], ".snapshot") })
	u.dump()
	if !u.startsFromSnapshot() {
		t.Error("the snapshot is not used")
	}
}

func TestRunsWithoutACache(t *testing.T) {
	u := newUser(t)
	file, shared := filepath.Join(u.cache, "file"), filepath.Join(u.cache, "govm")
	u.must(os.WriteFile(file, nil, 0o600))
	u.must(os.Mkdir(shared, 0o700))
	u.must(os.Chmod(shared, 0o777))
	absent := filepath.Join(u.cache, "absent")
	environments := []string{
		"XDG_CACHE_HOME=", "XDG_CACHE_HOME= HOME=" + absent, "XDG_CACHE_HOME=" + file,
		"XDG_CACHE_HOME=/proc", "XDG_CACHE_HOME=relative", "",
	}
	for _, env := range environments {
		u.env = strings.Fields(env)
		if diff := cmp.Diff(u.run("-Xshare:off", "Process"), u.run("Process")); diff != "" {
			t.Errorf("%s: %s", env, diff)
		}
		for _, option := range []string{"-Xshare:on", "-Xshare:dump"} {
			output, err := u.try(option, "Process")
			if err == nil || strings.Count(output, "\n") != 1 || !strings.Contains(output, "snapshot") {
				t.Errorf("%s %s: %v: %s", env, option, err, output)
			}
		}
	}
	if _, err := os.Stat(absent); err == nil || len(u.files()) > 0 {
		t.Errorf("a home was made, or a shared folder used: %q", u.files())
	}
}

func TestAFilledFolderServesAnyUserOnceCopied(t *testing.T) {
	u := newUser(t)
	filled, image := filepath.Join(u.folder, "filled"), t.TempDir()
	u.env = []string{"GOVM_CACHE=" + filled}
	u.run("-Xshare:dump")
	copying := exec.Command("cp", "-r", filled, u.w.Command("govmd"), u.classes, image)
	u.must(copying.Run())
	u.must(exec.Command("chmod", "-R", "a=rX", filepath.Dir(image)).Run())
	defer func() { u.must(exec.Command("chmod", "-R", "u+w", filepath.Dir(image)).Run()) }()

	u.program, u.classes = filepath.Join(image, "govmd"), filepath.Join(image, filepath.Base(u.classes))
	u.env = []string{"GOVM_CACHE=" + filepath.Join(image, "filled")}
	if os.Geteuid() == 0 {
		const nobody = 65534
		u.account = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	u.run("-Xshare:dump") // it has nothing to write
	if !u.startsFromSnapshot("-XX:-UsePerfData", "-XX:+DisableAttachMechanism") || len(u.files()) > 0 {
		t.Errorf("the copy is not used; the user's own cache holds %q", u.files())
	}
}

// An image's layers keep the content of files, but not their inodes or times. The path may differ too.
func TestASnapshotOutlivesACopyButNoChange(t *testing.T) {
	u := newUser(t)
	home := t.TempDir()
	modules := filepath.Join(home, "lib", "modules")
	u.must(os.Mkdir(filepath.Dir(modules), 0o700))
	for _, name := range []string{"release", "conf", "lib/tzdb.dat"} {
		u.must(os.Symlink(filepath.Join(u.w.JDK.Home, name), filepath.Join(home, name)))
	}
	library, err := os.ReadFile(filepath.Join(u.w.JDK.Home, "lib", "modules"))
	u.must(err)
	install := func() {
		u.must(os.WriteFile(modules+".new", library, 0o600))
		u.must(os.Chtimes(modules+".new", time.Unix(1, 0), time.Unix(1, 0)))
		u.must(os.Rename(modules+".new", modules))
	}
	path, _ := u.dump()
	u.env = []string{"JAVA_HOME=" + home}
	install()
	if diff := cmp.Diff(u.run("-Xshare:off", "Process"), u.run("Process")); diff != "" {
		t.Errorf("with a copy of its JDK (-without +with the snapshot):\n%s", diff)
	}
	if !u.startsFromSnapshot() {
		t.Error("the snapshot is not used with a copy of its JDK")
	}
	const message = "Illegal Capacity: " // of ArrayList
	library = bytes.ReplaceAll(library, []byte(message), []byte(strings.ToUpper(message)))
	install()
	before, err := os.Stat(path)
	u.must(err)
	if u.startsFromSnapshot() {
		t.Error("the snapshot is used with a changed JDK")
	}
	u.awaitBuilder(func() bool {
		after, err := os.Stat(path)
		return err == nil && !os.SameFile(before, after)
	})
}
