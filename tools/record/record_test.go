package record

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
	pb "govm/proto/govmv1"
	"govm/tools/flame"
	"govm/tools/gclog"
	"govm/tools/input"
	"govm/tools/output"
	"govm/tools/profile"
	"govm/tools/profile/profiletest"
)

func source(file []byte) *input.Source {
	return input.Single(input.New("test", io.NopCloser(bytes.NewReader(file))))
}

func summary(p *profile.Profile) string {
	p.Source, p.File = "", ""
	var text strings.Builder
	must.Succeed(p.Report(10, nil).Write(output.New(&text, output.JSON)))
	return text.String() + string(p.Collapsed())
}

func TestAProfileSurvivesARecordingAndTheAPI(t *testing.T) {
	for _, event := range profile.Events() {
		p := profiletest.New(event, 6, 4)
		if diff := cmp.Diff(summary(p), summary(must.Get(Read(source(p.JFR()), "")))); diff != "" {
			t.Error(event, diff)
		}
		var r *receiver
		must.Succeed(Send(p, func(batch *pb.ProfileBatch) error {
			r = newReceiver(event, batch)
			r.add(batch)
			return nil
		}))
		r.Length = p.Length
		if diff := cmp.Diff(summary(p), summary(r.Profile)); diff != "" {
			t.Error(event, diff)
		}
	}
}

func TestAFileIsReadAsFarAsItGoes(t *testing.T) {
	chunk := profiletest.New(profile.CPU, 6, 4).JFR()
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	must.Get(zip.Write(chunk))
	must.Succeed(zip.Close())
	lastEventLost := slices.Clone(chunk)
	clear(lastEventLost[len(chunk)-9:])
	for name, test := range map[string]struct {
		file    []byte
		samples int64
		note    string
	}{
		"two chunks":        {slices.Concat(chunk, chunk), 20, ""},
		"gzipped":           {zipped.Bytes(), 10, ""},
		"cut gzip":          {zipped.Bytes()[:zipped.Len()-4], 10, "truncated"},
		"cut in an event":   {chunk[:len(chunk)-1], 9, "truncated"},
		"cut in a header":   {slices.Concat(chunk, chunk[:30]), 10, "truncated"},
		"junk between":      {slices.Concat(chunk, []byte("FLR junk"), chunk), 20, "damaged"},
		"zeros in an event": {slices.Concat(lastEventLost, chunk), 19, "damaged"},
		"collapsed":         {[]byte("\ufeffa/B.run;x y 7\r\n\r\na/B.run 3\r\n"), 10, ""},
	} {
		p := must.Get(Read(source(test.file), profile.CPU))
		count, _ := p.Total()
		notes := strings.Join(p.Notes, " ")
		if count != test.samples || !strings.Contains(notes, test.note) || (notes == "") != (test.note == "") {
			t.Errorf("%s: %d samples, and the notes %q", name, count, notes)
		}
	}
}

func TestTheChunksOfTwoRunsShareNoKeys(t *testing.T) {
	first, second := profiletest.New(profile.CPU, 6, 4), profiletest.New(profile.CPU, 6, 4)
	for i := range second.Frames {
		second.Frames[i].Method += "2"
	}
	second.Start = second.Start.Add(time.Hour)
	p := must.Get(Read(source(slices.Concat(first.JFR(), second.JFR())), profile.CPU))
	if leaves := p.SharesBy(p.Leaf); len(leaves) != 4 || leaves[0].Count != 6 {
		t.Error(leaves)
	}
}

func TestAWrongFileIsNamed(t *testing.T) {
	chunk := profiletest.New(profile.Alloc, 6, 4).JFR()
	for file, want := range map[string]string{
		string(chunk):                   "no samples of cpu, but of alloc",
		string(chunk[:100]):             "truncated before the description",
		"FLR\x00\x00\x00\x00\x09 older": "format 0.9",
		"JAVA PROFILE 1.0.2":            "looks like a heap dump",
		"":                              "looks like an empty file",
	} {
		if _, err := Read(source([]byte(file)), profile.CPU); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func FuzzRecordings(f *testing.F) {
	for _, event := range profile.Events() {
		f.Add(profiletest.New(event, 2, 1).JFR())
	}
	f.Add([]byte("a;b 1\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _ = gclog.Read(source(file))
		p, err := Read(source(file), "")
		if err != nil {
			return
		}
		var text strings.Builder
		must.Succeed(p.Report(10, p).Write(output.New(&text, output.Plain)))
		if strings.ContainsAny(text.String()+string(flame.SVG(p, p)), "\x1b\r\a") {
			t.Errorf("%q", &text)
		}
		must.Succeed(p.Report(10, nil).Write(output.New(io.Discard, output.JSON)))
	})
}
