package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"govm/internal/must"
)

func textOf(data string) *Text { return New("f", io.NopCloser(strings.NewReader(data))) }

func gzipped(data string) string {
	var b bytes.Buffer
	zipper := gzip.NewWriter(&b)
	_, _ = io.WriteString(zipper, data)
	_ = zipper.Close()
	return b.String()
}

func TestLinesAsPeopleKeepThem(t *testing.T) {
	for name, data := range map[string]string{
		"CRLF":    "a\r\né\r\n",
		"CR":      "a\ré\r",
		"BOM":     "\ufeffa\né",
		"UTF-16":  "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"gzip":    gzipped("\ufeffa\né\n"),
		"colours": "\x1b[1;32ma\x1b[0m\né",
		"emptied": "\x00\x00\x00a\né",
		"Docker":  `{"log":"a\r\n","stream":"stdout"}` + "\n" + `{"log":"\u00e9\n","stream":"stdout"}`,
		"Docker, split": `{"log":"a\n","stream":"stderr"}` + "\n" + `{"log":"é","stream":"stdout"}` + "\n" +
			`{"log":"\n","stream":"stdout"}`,
		"journalctl": `{"MESSAGE":"a\né","_PID":"7"}`,
		"Kubernetes": "2026-03-12T08:15:02.004Z stdout P é\n2026-03-12T08:15:02.004Z stderr F a\n" +
			"2026-03-12T08:15:02.004Z stdout F ",
		"long line": "a\n" + strings.Repeat("x", 3*maxLine) + "\né",
	} {
		text := textOf(data)
		got, err := slices.Collect(text.Lines()), text.Close()
		if !slices.Equal(got, []string{"a", "é"}) || err != nil || text.Cut {
			t.Errorf("%s: %.20q, %v", name, got, err)
		}
	}
}

func TestSyslogEscapes(t *testing.T) {
	got := slices.Collect(textOf("java[8]: \"w#011\"\njava[8]: #011at a#012#011at b").Lines())
	if !slices.Equal(got, []string{`java[8]: "w#011"`, "java[8]: \tat a", "\tat b"}) {
		t.Errorf("%q", got)
	}
}

func FuzzLines(f *testing.F) {
	f.Add(`{"log":"a\n","stream":"stdout"}` + "\n2026-03-12T08:15:02Z stdout P a\r\nx: #011at#012[\x1b[0m")
	f.Fuzz(func(t *testing.T, data string) {
		for line := range textOf(data).Lines() {
			if strings.ContainsAny(line, "\r\n") {
				t.Errorf("%q", line)
			}
		}
	})
}

func TestALineMayPassTheBuffer(t *testing.T) {
	want := []string{"a", strings.Repeat("x", maxLine-2) + "y", "b"}
	if got := slices.Collect(textOf(strings.Join(want, "\n")).Lines()); !slices.Equal(got, want) {
		t.Errorf("%.20q", got)
	}
}

func TestACutArchiveIsReadAsFarAsItGoes(t *testing.T) {
	data := gzipped("a\nb\n")
	text := textOf(data[:len(data)-6])
	if got, err := slices.Collect(text.Lines()), text.Close(); len(got) != 2 || err != nil || !text.Cut {
		t.Errorf("%q, %v, cut: %v", got, err, text.Cut)
	}
}

func TestAWrongFileIsNamed(t *testing.T) {
	for data, want := range map[string]string{
		"":                                   "an empty file",
		gzipped("JAVA PROFILE 1.0.2\x00"):    "a heap dump",
		" num     #instances         #bytes": "a class histogram",
		"Full thread dump OpenJDK":           "a thread dump",
		"\x89PNG\r\n\x1a\n\x00":              "binary data",
		"\x00\x12portable heap dump\x00":     "of OpenJ9",
		"Dear \x1b[2J":                       `starts "Dear \x1b[2J"`,
	} {
		if got := textOf(data).NotA("GC log").Error(); !strings.Contains(got, want) {
			t.Errorf("%q: %s", data, got)
		}
	}
}

func FuzzBundles(f *testing.F) {
	var zipped, tarred bytes.Buffer
	files := fstest.MapFS{"logs/gc.log": {Data: []byte("a\n")}, "gc.log.1.gz": {Data: []byte(gzipped("b\n"))}}
	zipWriter, tarWriter := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	must.Succeed(errors.Join(zipWriter.AddFS(files), zipWriter.Close(), tarWriter.AddFS(files), tarWriter.Close()))
	f.Add(zipped.Bytes())
	f.Add(tarred.Bytes())
	path := filepath.Join(f.TempDir(), "bundle")
	f.Fuzz(func(t *testing.T, data []byte) {
		must.Succeed(os.WriteFile(path, data, 0o600))
		err := must.Get(Open(path)).Each(func(text *Text) error {
			for range text.Lines() {
			}
			return text.Close()
		})
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
