package startup

import (
	"errors"
	"path/filepath"
	"testing"

	"govm/internal/cachedir"
	"govm/runtime/flat"
)

func sample(key string) []byte {
	var tables flat.Block
	end := trailer{key: flat.PutText(&tables, key)}
	return encode([]byte("metadata"), []byte("objects"), tables, end)
}

func TestASnapshotServesOnlyItsKey(t *testing.T) {
	if _, err := trailerOf(sample("key"), "key"); err != nil {
		t.Error(err)
	}
	if _, err := trailerOf(sample("key"), "other"); !errors.Is(err, ErrStale) {
		t.Errorf("another key gives %v", err)
	}
}

func FuzzTrailer(f *testing.F) {
	f.Add(sample("key")[2<<16:])
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := trailerOf(content, "key"); err == nil && len(content) < trailerSize {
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOneBuildAtATimeAndNoneSoonAfterAFailure(t *testing.T) {
	t.Setenv(cachedir.Variable, filepath.Join(t.TempDir(), "cache"))
	folder, err := cachedir.Find()
	must(t, err)
	s := &Snapshot{key: "key", folder: folder}
	draft, err := folder.Claim(s.name())
	must(t, err)
	whileLocked := s.WorthBuilding()
	draft.Discard()
	afterwards := s.WorthBuilding()
	s.noteFailure()
	if whileLocked || !afterwards || s.WorthBuilding() {
		t.Errorf("worth building while locked: %t; afterwards: %t; after a failure: %t",
			whileLocked, afterwards, s.WorthBuilding())
	}
}
