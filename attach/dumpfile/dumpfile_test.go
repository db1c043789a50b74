package dumpfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"govm/internal/must"
)

func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Dir(path))
	if got, _ := os.ReadFile(path); string(got) != content || len(entries) != min(len(content), 1) {
		t.Errorf("the file has %q, want %q; the folder has %v", got, content, entries)
	}
}

func TestTheNameAppearsOnlyWhenTheDumpIsComplete(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a dump")
	size, err := Write(path, false, func(w io.Writer) error {
		wantOnly(t, path, "")
		return Copy(strings.NewReader("dump"))(w)
	})
	if info, _ := os.Stat(path); err != nil || size != 4 || info.Mode() != 0o600 {
		t.Fatalf("size %d, %v", size, err)
	}
	wantOnly(t, path, "dump")
}

func TestAFailedDumpLeavesNothingAndReplacesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dump")
	fail := func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	}
	if _, err := Write(path, false, fail); err == nil || !strings.HasSuffix(err.Error(), "No space left on device") {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "")
	if err := WriteText(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(path, true, fail); err == nil {
		t.Error("no error")
	}
	wantOnly(t, path, "old")
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dump")
	_, err := Write(path, false, func(io.Writer) error { return os.WriteFile(path, []byte("other"), 0o600) })
	if !errors.Is(err, fs.ErrExist) || err.Error() != "Unable to create "+path+": File exists" {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "other")
}

func TestALinkIsNeverFollowed(t *testing.T) {
	path, elsewhere := filepath.Join(t.TempDir(), "dump"), filepath.Join(t.TempDir(), "elsewhere")
	if err := os.Symlink(elsewhere, path); err != nil {
		t.Fatal(err)
	}
	if err := WriteText(path, []byte("text")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	wantOnly(t, elsewhere, "")
}

func TestASavedResultReplacesOnlyWhenComplete(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "page"), filepath.Join(t.TempDir(), "latest")
	must.Succeed(os.WriteFile(path, []byte("old"), 0o640))
	must.Succeed(os.Symlink(path, link))
	err := Save(link, Shared, func(w io.Writer) error {
		must.Get(w.Write(make([]byte, 1<<20)))
		wantOnly(t, path, "old") // which is all that a kill would leave
		return syscall.ENOSPC
	})
	if err == nil || err.Error() != path+" was not saved: No space left on device" {
		t.Errorf("got %v", err)
	}
	wantOnly(t, path, "old")
	for _, mode := range []fs.FileMode{Shared, Private} {
		must.Succeed(SaveBytes(link, mode, []byte(mode.String())))
		wantOnly(t, path, mode.String())
		if got := must.Get(os.Stat(path)).Mode(); got&^(mode&0o640) != 0 {
			t.Errorf("%v gave %v", mode, got)
		}
	}
}

func TestWhatCannotBeReplacedIsWrittenInPlace(t *testing.T) {
	reader, writer, err := os.Pipe()
	must.Succeed(err)
	defer reader.Close()
	must.Succeed(SaveBytes(fmt.Sprint("/proc/self/fd/", writer.Fd()), Private, []byte("text")))
	must.Succeed(writer.Close())
	if got := must.Get(io.ReadAll(reader)); string(got) != "text" {
		t.Errorf("the pipe had %q", got)
	}

	path := filepath.Join(t.TempDir(), "page")
	must.Succeed(os.WriteFile(path, []byte("old"), 0o644))
	err = saveInPlace(path, Private, func(w io.Writer) error {
		must.Get(w.Write(make([]byte, 1<<20)))
		return syscall.ENOSPC
	})
	if info := must.Get(os.Stat(path)); err == nil || info.Size() != 0 || info.Mode() != Private {
		t.Errorf("%v left %d bytes with %v", err, info.Size(), info.Mode())
	}
}
