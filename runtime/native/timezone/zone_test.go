package timezone

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"
	"time"
)

func TestSystemZone(t *testing.T) {
	text := func(s string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(s)} }
	link := &fstest.MapFile{Data: []byte("../usr/share/zoneinfo/posix/Asia//Tokyo"), Mode: fs.ModeSymlink}
	for _, c := range []struct {
		tz    string
		files fstest.MapFS
		want  string
	}{
		{":Europe/Oslo", fstest.MapFS{"etc/timezone": text("Europe/Rome\n")}, "Europe/Oslo"},
		{"", fstest.MapFS{"etc/timezone": text("Europe/Rome\n"), "etc/localtime": link}, "Asia/Tokyo"},
		{"", fstest.MapFS{"etc/timezone": text("Europe/Rome\n")}, ""},
		{"", fstest.MapFS{"etc/localtime": link}, "Asia/Tokyo"},
		{"", fstest.MapFS{
			"etc/localtime": text("b"), "usr/share/zoneinfo/A/A": text("a"), "usr/share/zoneinfo/B/B": text("b"),
		}, "B/B"},
		{"", fstest.MapFS{}, ""},
	} {
		root := t.TempDir()
		if err := os.CopyFS(root, c.files); err != nil {
			t.Fatal(err)
		}
		if got := systemZone(c.tz, root); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOffsetOfAPOSIXRule(t *testing.T) {
	july := time.Date(2020, time.July, 1, 0, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"XYZ-3:30": "GMT+03:30", "ABC5DEF": "GMT-04:00", "nonsense": "GMT", "": "GMT",
	} {
		if got := offsetZone(tz, july); got != want {
			t.Errorf("%q: got %q, want %q", tz, got, want)
		}
	}
}
