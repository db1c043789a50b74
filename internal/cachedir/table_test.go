package cachedir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// versions opens the table anew, and returns the key's records that are whole.
func versions(d Dir, key uint64) (all []string) {
	table, _ := d.OpenTable(name) // one that cannot be used has no records
	for _, record := range table.Find(key, nil) {
		if content, err := record.Bytes(); err == nil {
			all = append(all, string(content))
		}
	}
	return all
}

func emptyTable(t *testing.T) (Dir, *Table) {
	d := Dir{path: filepath.Join(t.TempDir(), "govm")}
	table, _ := d.OpenTable(name) // it does not exist yet
	return d, table
}

func TestAKeyKeepsItsNewestRecords(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d, table := emptyTable(t)
		want := map[uint64][]string{}
		for range rapid.IntRange(1, 30).Draw(r, "count") {
			key := rapid.SampledFrom([]uint64{0, 1, buckets}).Draw(r, "key")
			record := rapid.StringMatching("[a-i]").Draw(r, "record")
			must(t, table.Add(key, []byte(record)))
			if !slices.Contains(want[key], record) {
				want[key] = slices.Insert(want[key], 0, record)
				want[key] = want[key][:min(len(want[key]), MostVersions)]
			}
		}
		for key, records := range want {
			if got := versions(d, key); !slices.Equal(got, records) {
				r.Fatalf("key %d has %q, want %q", key, got, records)
			}
		}
	})
}

func TestWritersAtOnceMixNothingUp(t *testing.T) {
	const writers, keys = 20, 50
	d, _ := emptyTable(t)
	var group sync.WaitGroup
	for writer := range uint64(writers) {
		group.Go(func() {
			table, _ := d.OpenTable(name) // it may not exist yet
			for key := writer * keys; key < (writer+1)*keys; key++ {
				if err := table.Add(key, fmt.Append(nil, key)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for key := range uint64(writers * keys) {
		if got := versions(d, key); !slices.Equal(got, []string{fmt.Sprint(key)}) {
			t.Fatalf("key %d has %q", key, got)
		}
	}
}

func TestATableThatOthersCanWriteIsReplaced(t *testing.T) {
	d, table := emptyTable(t)
	must(t, table.Add(1, []byte("planted")))
	must(t, os.Chmod(d.Path(name), 0o666))
	if _, err := d.OpenTable(name); !errors.Is(err, ErrUntrusted) {
		t.Errorf("got %v", err)
	}
	must(t, table.Add(1, []byte("new")))
	if got := versions(d, 1); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFullTableStartsOver(t *testing.T) {
	d, table := emptyTable(t)
	must(t, table.Add(1, []byte("old")))
	must(t, os.Truncate(d.Path(name), TableLimit))
	must(t, table.Add(1, []byte("new")))
	if got := versions(d, 1); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %q", got)
	}
}

func TestATableThatIsOverwrittenInPlaceGivesNoOtherContent(t *testing.T) {
	d, writer := emptyTable(t)
	must(t, writer.Add(1, []byte("record")))
	table, err := d.OpenTable(name)
	must(t, err)
	record := table.Find(1, nil)[0]
	content, err := record.Bytes()
	must(t, err)
	for _, other := range [][]byte{make([]byte, headSize+100), nil} {
		must(t, os.WriteFile(d.Path(name), other, 0o600))
		if again, err := record.Bytes(); !errors.Is(err, ErrDamaged) || string(content) != "record" {
			t.Errorf("the record has become %q, and reads as %q, %v", content, again, err)
		}
		if found := len(table.Find(1, nil)) + table.Count(); found != 0 {
			t.Errorf("%d records are found", found)
		}
	}
}

// FuzzTable overwrites a part of a table and cuts its end off, as a fault or a killed writer would.
func FuzzTable(f *testing.F) {
	f.Add(uint32(bucketOf(1)+8), []byte{0xff, 0xff, 0xff, 0xff}, uint32(0))
	f.Add(uint32(bucketOf(1)+12), []byte{1}, uint32(0))
	f.Add(uint32(headSize), []byte("x"), uint32(0))
	f.Add(uint32(0), []byte{}, uint32(2))
	f.Add(uint32(0), []byte{}, uint32(headSize))
	f.Fuzz(func(t *testing.T, at uint32, damage []byte, cut uint32) {
		d, table := emptyTable(t)
		must(t, table.Add(1, []byte("record")))
		content, err := os.ReadFile(d.Path(name))
		must(t, err)
		copy(content[int(at)%len(content):], damage)
		must(t, os.WriteFile(d.Path(name), content[:len(content)-int(cut)%len(content)], 0o600))
		if got := versions(d, 1); slices.ContainsFunc(got, func(record string) bool { return record != "record" }) {
			t.Fatalf("got %q", got)
		}
		must(t, table.Add(1, []byte("record")))
		if got := versions(d, 1); !slices.Contains(got, "record") {
			t.Fatalf("after it was added again, got %q", got)
		}
	})
}
