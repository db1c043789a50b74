package perfdata

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"govm/internal/must"
	pb "govm/proto/govmv1"
)

func example() []byte {
	f := must.Get(New())
	f.Constant("java.number", pb.Counter_BYTES, 42)
	f.String("sun.text", 10).Set("hello")
	return bytes.Clone(f.memory[:f.word(headerUsed).Load()])
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.StringMatching(`[a-z.]{1,40}`)
		numbers := rapid.MapOf(names, rapid.Int64()).Draw(t, "numbers")
		texts := rapid.MapOf(names, rapid.StringMatching(`[ -~]{0,30}`)).Draw(t, "texts")
		f := must.Get(New())
		for name, number := range numbers {
			f.Long("n"+name, pb.Counter_NONE, pb.Counter_VARIABLE).Set(number)
		}
		for name, text := range texts {
			counter := f.String("t"+name, 20)
			counter.Set(strings.Repeat("x", 25))
			counter.Set(text)
		}
		got := NewIndex(must.Get(Read(bytes.NewReader(f.memory), 0)))
		for name, number := range numbers {
			if got["n"+name].GetNumber() != number {
				t.Fatalf("%v, want %d", got["n"+name], number)
			}
		}
		for name, text := range texts {
			if want := text[:min(len(text), 20)]; got["t"+name].GetText() != want {
				t.Fatalf("%v, want %q", got["t"+name], want)
			}
		}
	})
}

func TestEveryTruncationIsAnError(t *testing.T) {
	data := example()
	for length := range data {
		if sample, err := Read(bytes.NewReader(data[:length]), 0); !errors.Is(err, ErrDamaged) {
			t.Errorf("%d of %d bytes gave %v, %v", length, len(data), sample, err)
		}
	}
}

// restless changes between any two reads.
type restless []byte

func (r restless) ReadAt(buffer []byte, offset int64) (int, error) {
	r[len(r)-1]++
	return copy(buffer, r[offset:]), nil
}

func TestAFileThatNeverHoldsStillIsAnError(t *testing.T) {
	if sample, err := Read(restless(example()), 0); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, %v", sample, err)
	}
}

func TestUpdatesDoNotAllocate(t *testing.T) {
	f := must.Get(New())
	number, text := f.Long("n", pb.Counter_EVENTS, pb.Counter_MONOTONIC), f.String("t", 40)
	if n := testing.AllocsPerRun(100, func() { number.Add(1); number.Set(2); text.Set("Allocation Failure") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAFullFileRecordsTheOverflow(t *testing.T) {
	f := must.Get(New())
	var last Long
	for i := range fileSize / 32 {
		last = f.Long("counter."+strconv.Itoa(i), pb.Counter_NONE, pb.Counter_VARIABLE)
	}
	if last.Add(3) != 3 || f.word(headerOverflow).Load() == 0 || len(must.Get(f.Sample()).Counters) < 1000 {
		t.Error("the file or the last counter is broken")
	}
}

func TestPublishingAgainLosesNoUpdate(t *testing.T) {
	f, tmp := must.Get(New()), t.TempDir()
	counter := f.Long("n", pb.Counter_EVENTS, pb.Counter_MONOTONIC)
	const adders, each = 3, 300_000
	var group sync.WaitGroup
	for range adders {
		group.Go(func() {
			for range each {
				counter.Add(1)
			}
		})
	}
	for range 30 {
		if err := os.RemoveAll(filepath.Dir(must.Get(f.Publish(tmp)))); err != nil {
			t.Fatal(err)
		}
	}
	path := must.Get(f.Publish(tmp))
	group.Wait()
	if got := must.Get(parse(must.Get(os.ReadFile(path)), 0)).Counters[0].GetNumber(); got != adders*each {
		t.Errorf("the file has %d", got)
	}
	if mode := must.Get(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("mode %v", mode)
	}
	if err := f.Close(); err != nil || len(must.Get(os.ReadDir(filepath.Dir(path)))) != 0 {
		t.Errorf("Close left a file: %v", err)
	}
}

func TestStaleFilesGoAndLockedOnesStay(t *testing.T) {
	tmp := t.TempDir()
	folder := filepath.Join(tmp, FolderPrefix+userName())
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	plant := func(name string, locked bool) *os.File {
		file := must.Get(os.Create(filepath.Join(folder, name)))
		if locked {
			_ = unix.Flock(int(file.Fd()), unix.LOCK_EX)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	stale := plant("4999998", false)
	locked := plant("4999999", true)
	twin := plant(strconv.Itoa(os.Getpid()), true)
	f := must.Get(New())
	if _, err := f.Publish(tmp); err == nil || !strings.Contains(err.Error(), "same pid") {
		t.Errorf("with the own pid's file locked: %v", err)
	}
	_ = twin.Close()
	must.Get(f.Publish(tmp))
	_, staleErr := os.Stat(stale.Name())
	if _, lockedErr := os.Stat(locked.Name()); staleErr == nil || lockedErr != nil {
		t.Errorf("stale: %v, locked: %v", staleErr, lockedErr)
	}
}

func TestALinkIsNoFolder(t *testing.T) {
	tmp, elsewhere := t.TempDir(), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(tmp, FolderPrefix+userName())); err != nil {
		t.Fatal(err)
	}
	if _, err := must.Get(New()).Publish(tmp); err == nil || len(must.Get(os.ReadDir(elsewhere))) != 0 {
		t.Errorf("the link was followed: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(example())
	f.Fuzz(func(t *testing.T, data []byte) {
		if sample, err := parse(data, 0); err == nil && len(sample.Counters) > 5+len(data)/entrySize {
			t.Errorf("%d counters in %d bytes", len(sample.Counters), len(data))
		}
	})
}
