package doctor

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"govm/attach/discover"
	"govm/attach/dumpfile"
	"govm/attach/resident"
	"govm/internal/must"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/footprint"
	"govm/tools/gclog"
	"govm/tools/vitals"
)

// stoppedArchive is what -save keeps of a process that is stopped.
func stoppedArchive(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "ticket.zip")
	evidence := &Evidence{Troubles: []finding.Finding{{Kind: "stopped"}}, Partial: true, Notes: []string{"No dumps."}}
	save := func(w io.Writer) error { return evidence.diagnose().save(w, false) }
	must.Succeed(dumpfile.Save(path, dumpfile.Private, save))
	return path
}

func TestAnArchiveKeepsWhyAVMDidNotAnswer(t *testing.T) {
	path, scratch := stoppedArchive(t), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	evidence := must.Get(readFiles(t.Context(), []string{path}))
	defer evidence.close()
	if r := evidence.diagnose(); firstOf(r.Findings, "stopped") == nil || !slices.Contains(r.Notes, "No dumps.") {
		t.Error(r)
	}
	if left := must.Get(os.ReadDir(scratch)); len(left) > 0 {
		t.Error("a kill would leave", left)
	}
}

func TestNoRoomToUnpackIsAFailure(t *testing.T) {
	folder := filepath.Dir(stoppedArchive(t))
	t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
	if _, err := readFiles(t.Context(), []string{folder}); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Error(err)
	}
}

func sampleWatch() savedWatch {
	watch := savedWatch{
		Watched: time.Second, Last: &vitals.Vitals{}, Collections: &gclog.History{Collector: "G1", End: 9},
		Uncollected: &pb.Histogram{Rows: []*pb.Histogram_Row{{ClassName: "A", Instances: 1, Bytes: 16}}},
	}
	for i := range int64(3) {
		heap := gclog.Change{Before: 90 << 20, After: (i + 1) * 20 << 20, Capacity: 99 << 20, Known: true}
		event := gclog.Event{Time: float64(3 * i), Kind: gclog.Young, Heap: heap, Pause: 0.1, Paused: true}
		watch.Collections.Events = append(watch.Collections.Events, event)
		watch.Looks = append(watch.Looks, footprint.Look{
			Memory:      resident.Usage{resident.Heap: {Reserved: 9, Resident: 1}},
			Descriptors: []discover.Descriptor{{Target: "socket:[1]", Connection: &discover.Connection{}}},
		})
	}
	return watch
}

func FuzzSavedWatches(f *testing.F) {
	f.Add(must.Get(json.Marshal(sampleWatch())))
	f.Add([]byte(`{"Watched":1,"Collections":{},"Looks":[{"Memory":{}}],"Uncollected":{"rows":[null,null]}}`))
	path := filepath.Join(f.TempDir(), "ticket.zip")
	f.Fuzz(func(t *testing.T, watch []byte) {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		must.Get(must.Get(archive.Create(indexName)).Write([]byte(`{"gojdoctor_version":1}`)))
		must.Get(must.Get(archive.Create(watchName)).Write(watch))
		must.Succeed(archive.Close())
		must.Succeed(os.WriteFile(path, packed.Bytes(), 0o600))
		evidence, err := readFiles(t.Context(), []string{path})
		if err != nil {
			return
		}
		defer evidence.close()
		report := evidence.diagnose()
		must.Get(json.Marshal(report))
		if !bytes.Contains(report.page().Bytes(), []byte(report.verdict())) {
			t.Error("the page lacks the verdict")
		}
		must.Succeed(report.save(io.Discard, false))
	})
}
