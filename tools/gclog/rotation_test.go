package gclog

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/tools/input"
)

const header = "CommandLine flags: -XX:+UseParallelGC\n"

func legacyYoung(second int) string {
	return fmt.Sprintf("%d.000: [GC (Allocation Failure)  900K->100K(4000K), 0.0050000 secs]\n", second)
}

func unifiedYoung(second int) string {
	return fmt.Sprintf("[%d.000s] GC(%d) Pause Young (Allocation Failure) 9M->1M(40M) 5.000ms\n", second, second-1)
}

func TestOnlyALogFromTheStartCountsTheTimeBeforeItsFirstLine(t *testing.T) {
	for log, want := range map[string]float64{
		header + legacyYoung(20) + legacyYoung(21):                                    0,
		"GC log file created gc.log.4\n" + header + legacyYoung(20) + legacyYoung(21): 20,
		header + legacyYoung(9000) + legacyYoung(9001):                                9000,
		legacyYoung(20) + legacyYoung(21):                                             20,
		unifiedYoung(1) + unifiedYoung(2):                                             0,
		unifiedYoung(20) + unifiedYoung(21):                                           20,
	} {
		if h, err := read(log); err != nil || h.Start != want || len(h.Events) != 2 {
			t.Errorf("%s: %+v, %v", log, h, err)
		}
	}
}

// bundles returns a folder with the files, a zip of it and a gzipped tar.
func bundles(parent string, files []string) []string {
	folder := must.Get(os.MkdirTemp(parent, ""))
	for i, text := range files {
		path := filepath.Join(folder, fmt.Sprint("gc.log.", i))
		modified := time.Unix(1e9+10*int64(i), 0)
		must.Succeed(os.WriteFile(path, []byte(text), 0o600))
		must.Succeed(os.Chtimes(path, modified, modified))
	}
	zipFile, tarFile := must.Get(os.Create(folder+".zip")), must.Get(os.Create(folder+".tgz"))
	zipped, gzipped := zip.NewWriter(zipFile), gzip.NewWriter(tarFile)
	tarred := tar.NewWriter(gzipped)
	must.Succeed(zipped.AddFS(os.DirFS(folder)))
	must.Succeed(tarred.AddFS(os.DirFS(folder)))
	for _, finish := range []func() error{zipped.Close, zipFile.Close, tarred.Close, gzipped.Close, tarFile.Close} {
		must.Succeed(finish())
	}
	return []string{folder, zipFile.Name(), tarFile.Name()}
}

func TestRotatedFilesAreJoinedInAnyOrder(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		young := rapid.SampledFrom([]func(int) string{legacyYoung, unifiedYoung}).Draw(t, "kind")
		files := []string{"notes\n", header + young(1) + young(2)}
		for _, second := range []int{3, 5, 7} {
			files = append(files, "GC log file created\n"+header+young(second)+young(second+1))
		}
		for _, path := range bundles(parent, rapid.Permutation(files).Draw(t, "files")) {
			h, err := Read(must.Get(input.Open(path)))
			if err != nil || len(h.Events) != 8 || h.Start != 0 || h.End != 8 || len(h.Notes) != 1 {
				t.Fatalf("%s: %+v, %v", path, h, err)
			}
		}
	})
}

func TestOfSeveralRunsInAFolderTheNewestCounts(t *testing.T) {
	files := []string{unifiedYoung(1) + unifiedYoung(2), unifiedYoung(90) + unifiedYoung(91), unifiedYoung(1)}
	for _, path := range bundles(t.TempDir(), files) {
		h, err := Read(must.Get(input.Open(path)))
		if err != nil || len(h.Events) != 1 || !strings.Contains(fmt.Sprint(h.Notes), "has 3 runs") {
			t.Errorf("%s: %+v, %v", path, h, err)
		}
	}
}

func TestRotatedFilesThatCatPutOutOfOrderAreJoined(t *testing.T) {
	h, err := read(unifiedYoung(5) + unifiedYoung(6) + unifiedYoung(1) + unifiedYoung(2) + unifiedYoung(3))
	if err != nil || len(h.Events) != 5 || h.End != 6 || h.Notes != nil {
		t.Errorf("%+v, %v", h, err)
	}
}
