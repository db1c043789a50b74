package timezone

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// systemZone names the zone that tz, else the system under root, sets; "" if none does.
func systemZone(tz, root string) string {
	if tz == "" {
		tz = configuredZone(root)
	}
	return strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "posix/")
}

// configuredZone passes over /etc/timezone, as the C library does: timedatectl leaves that file stale.
func configuredZone(root string) string {
	localTime := filepath.Join(root, "etc/localtime")
	if target, err := os.Readlink(localTime); err == nil {
		if _, name, found := strings.Cut(filepath.Clean(target), "zoneinfo/"); found {
			return name
		}
	}
	rules, err := os.ReadFile(localTime)
	if err != nil {
		return ""
	}
	return zoneWithRules(os.DirFS(filepath.Join(root, "usr/share/zoneinfo")), rules)
}

// zoneWithRules finds the zone of which rules is a copy.
func zoneWithRules(zones fs.FS, rules []byte) (name string) {
	matches := func(path string) bool {
		candidate, _ := fs.ReadFile(zones, path)
		return bytes.Equal(candidate, rules)
	}
	for _, usual := range []string{"UTC", "GMT"} {
		if matches(usual) {
			return usual
		}
	}
	_ = fs.WalkDir(zones, ".", func(path string, _ fs.DirEntry, _ error) error {
		if path != "ROC" && path != "posixrules" && path != "localtime" && matches(path) {
			name = path
			return fs.SkipAll
		}
		return nil
	})
	return name
}

// offsetZone names, as GMT+hh:mm, the offset at a moment in a zone that Java does not know.
func offsetZone(tz string, at time.Time) string {
	// Go reads a POSIX rule such as "XYZ-3" only as the footer of a zone file, so this is a file with nothing else:
	// twice a header, one zero offset and one empty name.
	const emptyZone = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01" +
		"\x00\x00\x00\x00\x00\x00\x00"
	if _, offset := at.Zone(); offset == 0 {
		if rule, err := time.LoadLocationFromTZData(tz, []byte(emptyZone+emptyZone+"\n"+tz+"\n")); err == nil {
			at = at.In(rule)
		}
	}
	return strings.TrimSuffix(at.Format("GMT-07:00"), "+00:00")
}
