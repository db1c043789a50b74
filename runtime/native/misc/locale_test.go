package misc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/need"
)

func TestAnArchiveGivesEachLocalesEncoding(t *testing.T) {
	need.File(t, "/usr/share/i18n/locales/de_DE@euro", "locales")
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, systemLocales), 0o755); err != nil {
		t.Fatal(err)
	}
	compile := exec.Command("localedef", "--prefix", root, "-i", "de_DE@euro", "-f", "ISO-8859-15", "de_DE@euro")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("no locale could be compiled: %v: %s", err, output)
	}
	archive := filepath.Join(root, systemLocales, "locale-archive")
	encodings := map[string]string{
		"de_DE@euro": "ISO-8859-15", "de_DE.iso885915@euro": "ISO-8859-15", "de_DE": "", "": "",
	}
	for name, want := range encodings {
		got := readLocaleData(archive, func(d localeData) string { return d.archived(name).encoding() })
		if got != want {
			t.Errorf("%q has the encoding %q, want %q", name, got, want)
		}
	}
}

func FuzzLocaleData(f *testing.F) {
	f.Add([]byte("\x09\x01\x02\xde\x00\x00\x00\x00\x14\x00\x00\x00\x01\x00\x00\x00" +
		"\xff\xff\xff\xff\x00\x00\x00\x00\x20\x00\x00\x00\x00\x00\x00\x00de\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if encoding := localeData(data).archived("de").encoding(); len(encoding) > len(data) {
			t.Errorf("%q is not from the archive", encoding)
		}
	})
}

func FuzzAliasTarget(f *testing.F) {
	f.Add("# german none\n\ngerman\nGerman\tde_DE.ISO-8859-1\n", "german")
	f.Fuzz(func(t *testing.T, aliases, name string) {
		if target := aliasTarget(aliases, name); target != "" && !slices.Contains(strings.Fields(aliases), target) {
			t.Errorf("%q is no word of the file", target)
		}
	})
}
