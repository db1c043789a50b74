package startup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"govm/runtime/classpath"
	"govm/runtime/flat"
)

func TestAProgramIsKnownByItsContent(t *testing.T) {
	program, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	identify := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "program")
		must(t, os.WriteFile(path, content, 0o600))
		id, err := programIdentity(path)
		must(t, err)
		return id
	}
	own, err := programIdentity("/proc/self/exe")
	must(t, err)
	if own != buildID(program) || own != identify(program[:8192]) {
		t.Errorf("the program is %q, with the build ID %q", own, buildID(program))
	}
	if plain := identify([]byte("no ID")); plain != identify([]byte("no ID")) || plain == identify([]byte("no id")) {
		t.Error("a program without a build ID is not known by its content")
	}
}

func TestACopiedLibraryServesUnlessAPartThatWasReadDiffers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "modules")
	const size = 100
	extents := rapid.Custom(func(t *rapid.T) classpath.Extent {
		start := rapid.IntRange(0, size).Draw(t, "start")
		return classpath.Extent{Start: start, End: rapid.IntRange(start, size).Draw(t, "end")}
	})
	rapid.Check(t, func(r *rapid.T) {
		content := rapid.SliceOfN(rapid.Byte(), size, size).Draw(r, "content")
		read := rapid.SliceOf(extents).Draw(r, "read")
		var tables flat.Block
		made := library{stamp: stamp{size: size}}.describe(content, slices.Clone(read), &tables)

		at := rapid.IntRange(0, size-1).Draw(r, "changed")
		content[at]++
		must(t, os.WriteFile(path, content, 0o600))
		copied, err := findLibrary(path)
		must(t, err)
		var want error
		if slices.ContainsFunc(read, func(e classpath.Extent) bool { return e.Start <= at && at < e.End }) {
			want = ErrStale
		}
		if err := copied.check(made, tables); !errors.Is(err, want) {
			r.Fatalf("got %v, want %v", err, want)
		}
	})
}

func FuzzBuildID(f *testing.F) {
	f.Add([]byte("\x53\x00\x00\x00\x04\x00\x00\x00Go\x00\x00a/b/c/" + strings.Repeat("d", 77)))
	f.Fuzz(func(t *testing.T, head []byte) {
		if id := buildID(head); id != "" && (strings.Count(id, "/") != 3 || !strings.Contains(string(head), id)) {
			t.Errorf("the ID is %q", id)
		}
	})
}
