package cachedir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

const name = "0123456789abcdef.code"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns a folder with one file.
func filled(t *testing.T, content string) Dir {
	d := Dir{path: filepath.Join(t.TempDir(), "govm")}
	must(t, d.Write(name, []byte(content)))
	return d
}

func read(d Dir) (string, error) {
	f, err := d.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return string(f.Content), nil
}

func names(t *testing.T, d Dir) (all []string) {
	files, err := os.ReadDir(d.path)
	must(t, err)
	for _, file := range files {
		all = append(all, file.Name())
	}
	return all
}

func TestTheVariableNamesAFolderThatAllMayRead(t *testing.T) {
	defer unix.Umask(unix.Umask(0o022))
	root := t.TempDir()
	t.Chdir(root)
	t.Setenv("XDG_CACHE_HOME", root)
	for _, c := range []struct {
		variable, path, setting string
		folderMode, fileMode    fs.FileMode
	}{
		{"", root + "/govm", "XDG_CACHE_HOME=" + root, 0o700, 0o400},
		{"a/b", root + "/a/b", "GOVM_CACHE=" + root + "/a/b", 0o755, 0o444},
	} {
		t.Setenv(Variable, c.variable)
		d, err := Find()
		must(t, err)
		must(t, d.Write(name, nil))
		folder, err := os.Stat(c.path)
		must(t, err)
		file, err := os.Stat(filepath.Join(c.path, name))
		must(t, err)
		if d.Setting() != c.setting || folder.Mode().Perm() != c.folderMode || file.Mode() != c.fileMode {
			t.Errorf("%v: got %s, %v and %v", c, d.Setting(), folder.Mode(), file.Mode())
		}
	}
}

func TestAnyChangeIsFound(t *testing.T) {
	d := filled(t, "some content")
	if content, err := read(d); content != "some content" {
		t.Fatalf("read %q: %v", content, err)
	}
	good, err := os.ReadFile(d.Path(name))
	must(t, err)
	must(t, os.Chmod(d.Path(name), 0o600))
	rapid.Check(t, func(r *rapid.T) {
		at := rapid.IntRange(0, len(good)-1).Draw(r, "place")
		flipped := slices.Clone(good)
		flipped[at] ^= rapid.ByteMin(1).Draw(r, "bits")
		for _, bad := range [][]byte{flipped, good[:at], make([]byte, len(good))} {
			must(t, os.WriteFile(d.Path(name), bad, 0o600))
			if _, err := read(d); !errors.Is(err, ErrDamaged) {
				r.Fatalf("%q gives %v", bad, err)
			}
		}
	})
}

func TestWhatOthersCanWriteIsNotUsed(t *testing.T) {
	for what, spoil := range map[string]func(path string) error{
		"open to the group": func(path string) error { return os.Chmod(path, 0o770) },
		"open to all":       func(path string) error { return os.Chmod(path, 0o707) },
		"another user's":    func(path string) error { return os.Chown(path, os.Geteuid()+1, -1) },
	} {
		for _, file := range []string{name, "."} {
			t.Run(what, func(t *testing.T) {
				d := filled(t, "content")
				if spoil(d.Path(file)) != nil {
					t.Skip("only root can give a file away")
				}
				if _, err := read(d); !errors.Is(err, ErrUntrusted) {
					t.Errorf("with %s spoilt, reading gives %v", file, err)
				}
				if err := d.Write(name, nil); errors.Is(err, ErrUntrusted) != (file == ".") {
					t.Errorf("with %s spoilt, writing gives %v", file, err)
				}
			})
		}
	}
}

func TestTheLeastRecentlyUsedFilesGo(t *testing.T) {
	d := filled(t, "oldest, but used")
	for age, file := range []string{"cccccccc.snapshot", "aaaaaaaa.code", "bbbbbbbb.snapshot", "mine.code", name} {
		if file != name {
			must(t, os.WriteFile(d.Path(file), nil, 0o600))
			must(t, os.Truncate(d.Path(file), Limit/3))
		}
		then := time.Now().Add(-time.Duration(age+1) * time.Hour)
		must(t, os.Chtimes(d.Path(file), then, then))
	}
	_, err := read(d)
	must(t, err)
	must(t, d.Write("dddddddd.code", nil))
	want := []string{name, "aaaaaaaa.code", "cccccccc.snapshot", "dddddddd.code", "mine.code"}
	if left := names(t, d); !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}

func TestAWriteThatFailsLeavesTheOldFile(t *testing.T) {
	d := filled(t, "old")
	var usual unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100 << 10, Max: usual.Max}))
	err := d.Write(name, make([]byte, 200<<10))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &usual))
	if content, _ := read(d); err == nil || content != "old" || len(names(t, d)) != 1 {
		t.Errorf("%v, and left %q with %q", err, names(t, d), content)
	}
}

func TestAKilledWritersWorkIsReplaced(t *testing.T) {
	d := filled(t, "old")
	must(t, os.WriteFile(d.Path(name+string(Unfinished)), make([]byte, 1000), 0o600))
	must(t, d.Write(name, []byte("new")))
	if content, err := read(d); content != "new" || len(names(t, d)) != 1 {
		t.Errorf("%v, and left %q with %q", err, names(t, d), content)
	}
}

func TestAFileHasOneWriterAtATime(t *testing.T) {
	d := filled(t, "old")
	draft, err := d.Claim(name)
	must(t, err)
	if err := d.Write(name, nil); !errors.Is(err, ErrBusy) {
		t.Errorf("a second writer gets %v", err)
	}
	must(t, d.Write(Name("another", Code), nil))
	draft.Discard()

	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			draft, err := d.AwaitClaim(name)
			if err == nil {
				err = draft.Commit(bytes.Repeat([]byte{byte(i)}, i<<14))
			}
			if err == nil {
				_, err = read(d)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if left := names(t, d); len(left) != 2 {
		t.Errorf("left %q", left)
	}
}
