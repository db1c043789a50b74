package misc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
)

const (
	systemLocales = "/usr/lib/locale"
	systemAliases = "/usr/share/locale/locale.alias"
	ascii, utf8   = "ANSI_X3.4-1968", "UTF-8"
)

type locale struct{ language, script, country, encoding string }

// locales returns the locales of messages and of formats. As with C's setlocale, a single category that names a
// locale which is not installed leaves all of them at "C".
func locales() (display, format locale) {
	nameFor := func(category string) string {
		return cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C")
	}
	plain := parseLocale("C", ascii)
	known := map[string]locale{"C": plain, "POSIX": plain, "C.UTF-8": parseLocale("C.UTF-8", utf8)}
	for _, category := range [...]string{
		"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_PAPER",
		"LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		name := nameFor(category)
		if known[name].encoding == "" {
			known[name] = installedLocale(name)
		}
		if known[name].encoding == "" {
			return plain, plain
		}
	}
	return known[nameFor("LC_MESSAGES")], known[nameFor("LC_CTYPE")]
}

// installedLocale has no encoding if the locale is not installed.
func installedLocale(name string) locale {
	encoding := installedEncoding(name)
	isSpeltOut := strings.ContainsAny(name, "_.") // an archive also lists locales under words such as "german"
	if encoding != "" && isSpeltOut {
		return parseLocale(name, encoding)
	}
	aliases, _ := os.ReadFile(systemAliases) // a system need not have any
	if target := aliasTarget(string(aliases), name); target != "" {
		return parseLocale(target, cmp.Or(encoding, installedEncoding(target)))
	}
	return parseLocale(name, encoding)
}

// aliasTarget looks a name up in a file whose lines are an alias and its locale. It gives "" for no alias.
func aliasTarget(aliases, name string) string {
	for line := range strings.Lines(aliases) {
		if words := strings.Fields(line); len(words) > 1 && words[0][0] != '#' && strings.EqualFold(words[0], name) {
			return words[1]
		}
	}
	return ""
}

// splitLocale splits language_COUNTRY.codeset@modifier. The modifier keeps its sign.
func splitLocale(name string) (place, codeset, modifier string) {
	rest, _, _ := strings.Cut(name, "@")
	place, codeset, _ = strings.Cut(rest, ".")
	return place, codeset, name[len(rest):]
}

func parseLocale(name, encoding string) locale {
	place, codeset, modifier := splitLocale(name)
	scripts := map[string]string{"@latin": "Latn", "@cyrillic": "Cyrl", "@devanagari": "Deva"}
	l := locale{encoding: encoding, script: scripts[modifier]}
	l.language, l.country, _ = strings.Cut(place, "_")
	if place == "C" || place == "POSIX" {
		l.language = "en"
		if codeset == "" {
			l.country = "US"
		}
	}
	return l
}

// installedEncoding finds a locale where glibc would, and gives "" if it is not there. Without glibc's folder,
// as under musl, a locale is what its name says.
func installedEncoding(name string) string {
	place, codeset, modifier := splitLocale(name)
	stored := name
	if codeset != "" {
		stored = place + "." + strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(codeset)) + modifier
	}
	folders := filepath.SplitList(os.Getenv("LOCPATH"))
	if len(folders) == 0 {
		if unix.Access(systemLocales, unix.F_OK) != nil {
			return cmp.Or(strings.ToUpper(codeset), utf8)
		}
		fromArchive := func(d localeData) string { return d.archived(stored).encoding() }
		if encoding := readLocaleData(systemLocales+"/locale-archive", fromArchive); encoding != "" {
			return encoding
		}
	}
	for _, folder := range append(folders, systemLocales) {
		for _, spelling := range [...]string{name, stored} {
			path := filepath.Join(folder, spelling, "LC_CTYPE")
			if encoding := readLocaleData(path, localeData.encoding); encoding != "" {
				return encoding
			}
		}
	}
	return ""
}

// localeData is glibc's archive of locales, or one locale's LC_CTYPE. Past its end it reads as zeros.
type localeData []byte

// readLocaleData maps the file, since an archive may have hundreds of megabytes.
func readLocaleData(path string, read func(localeData) string) string {
	data, err := sys.MapFile(path, 0)
	if err != nil {
		return ""
	}
	defer unix.Munmap(data) //nolint:errcheck // it cannot fail for a whole mapping
	return read(data)
}

func (d localeData) from(offset int) localeData { return d[min(offset, len(d)):] }

func (d localeData) word(index int) int {
	if rest := d.from(4 * index); len(rest) >= 4 {
		return int(binary.NativeEndian.Uint32(rest))
	}
	return 0
}

func (d localeData) text(offset int) string {
	text, _, _ := bytes.Cut(d.from(offset), []byte{0})
	return string(text)
}

// encoding reads an LC_CTYPE: a magic number, a count, and the offsets of its items.
func (d localeData) encoding() string {
	const codesetItem = 14
	return d.text(d.word(2 + codesetItem))
}

// archived returns a locale's LC_CTYPE, or nothing. An entry of the archive's table is a hash and the offsets of
// a name and a record; a record is a count and the offsets and sizes of the categories.
func (d localeData) archived(name string) localeData {
	const tableOffset, tableSize, entrySize = 2, 4, 12
	entry := d.from(d.word(tableOffset))
	for left := d.word(tableSize); left > 0 && len(entry) > 0; left-- {
		if entry.word(1) != 0 && bytes.HasPrefix(d.from(entry.word(1)), []byte(name+"\x00")) {
			return d.from(d.from(entry.word(2)).word(1))
		}
		entry = entry.from(entrySize)
	}
	return nil
}
