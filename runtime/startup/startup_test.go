package startup

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"govm/runtime/flat"
)

func sample(key string) []byte {
	var tables flat.Block
	end := trailer{key: flat.PutText(&tables, key)}
	return encode([]byte("metadata"), []byte("objects"), tables, end)
}

func TestAnyChangeIsFound(t *testing.T) {
	good := sample("key")
	if err := check(good, "key", crc32.ChecksumIEEE); err != nil {
		t.Fatal(err)
	}
	if err := check(good, "other", crc32.ChecksumIEEE); !errors.Is(err, errStale) {
		t.Errorf("another key gives %v", err)
	}
	rapid.Check(t, func(t *rapid.T) {
		content := slices.Clone(good)
		fromEnd := rapid.IntRange(1, len(good)).Draw(t, "place")
		content[len(good)-fromEnd] ^= rapid.ByteMin(1).Draw(t, "bits")
		truncated := good[:len(good)-fromEnd]
		if check(content, "key", crc32.ChecksumIEEE) == nil || check(truncated, "key", crc32.ChecksumIEEE) == nil {
			t.Fatal("it passed")
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add(sample("key")[2<<16:])
	f.Fuzz(func(t *testing.T, content []byte) {
		if check(content, "key", crc32.ChecksumIEEE) == nil && len(content) < trailerSize {
			t.Error("a file without a trailer passed")
		}
	})
}

func FuzzProfile(f *testing.F) {
	f.Add("a/B\r\n\tm/5 3 1\n\nC\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parseProfile(text)
		if err != nil {
			return
		}
		if again, err := parseProfile(p.String()); err != nil || again.String() != p.String() {
			t.Errorf("%q does not read back: %v", p, err)
		}
	})
}

func inTempDir(t *testing.T) *Snapshot {
	return &Snapshot{key: "key", name: "new", folder: filepath.Join(t.TempDir(), "govm")}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLeastUsedSnapshotsGo(t *testing.T) {
	s := inTempDir(t)
	must(t, os.Mkdir(s.folder, 0o700))
	for age, name := range []string{"c.snapshot", "a.snapshot", "b.snapshot", "other"} {
		path := filepath.Join(s.folder, name)
		must(t, os.WriteFile(path, nil, 0o600))
		must(t, os.Truncate(path, cacheLimit/3))
		must(t, os.Chtimes(path, time.Now().Add(-time.Duration(age)*time.Hour), time.Now()))
	}
	must(t, s.store(sample(s.key)))
	left, err := filepath.Glob(filepath.Join(s.folder, "*"))
	must(t, err)
	for i := range left {
		left[i] = filepath.Base(left[i])
	}
	if want := []string{"a.snapshot", "c.snapshot", "new.snapshot", "other"}; !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}

func TestAWriteThatFailsLeavesNothing(t *testing.T) {
	s := inTempDir(t)
	must(t, os.Mkdir(s.folder, 0o700))
	var usual unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100 << 10, Max: usual.Max}))
	err := s.store(sample(s.key))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &usual))
	if left, _ := os.ReadDir(s.folder); err == nil || len(left) > 0 {
		t.Errorf("%v, and left %v", err, left)
	}
}

func TestOneBuildAtATimeAndNoneSoonAfterAFailure(t *testing.T) {
	s := inTempDir(t)
	folder, err := s.lock(unix.LOCK_EX)
	must(t, err)
	whileLocked := s.WorthBuilding()
	must(t, folder.Close())
	afterwards := s.WorthBuilding()
	s.noteFailure()
	if whileLocked || !afterwards || s.WorthBuilding() {
		t.Errorf("worth building while locked: %t; afterwards: %t; after a failure: %t",
			whileLocked, afterwards, s.WorthBuilding())
	}
}

func TestAnotherUsersSnapshotIsNotUsed(t *testing.T) {
	s := inTempDir(t)
	must(t, os.Mkdir(s.folder, 0o700))
	must(t, s.store(sample(s.key)))
	if os.Chown(s.Path(), os.Geteuid()+1, -1) != nil {
		t.Skip("only root can give a file away")
	}
	if _, err := openFile(s.Path(), s.key); !errors.Is(err, errForeign) {
		t.Errorf("got %v", err)
	}
}
