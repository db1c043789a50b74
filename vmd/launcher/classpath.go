package launcher

import (
	"bytes"
	"fmt"
	"os"
	"strings"
)

// expandWildcards replaces each dir/* of a class path by the folder's jars.
func expandWildcards(classPath string) string {
	if !strings.Contains(classPath, "*") {
		return classPath
	}
	entries := strings.Split(classPath, ":")
	for i, entry := range entries {
		if (entry == "*" || strings.HasSuffix(entry, "/*")) && !exists(entry) {
			if jars := jarsIn(strings.TrimSuffix(entry, "*")); len(jars) > 0 {
				entries[i] = strings.Join(jars, ":")
			}
		}
	}
	return strings.Join(entries, ":")
}

// jarsIn keeps the folder's own order, as java does, so that the same jar wins where two hold a class.
func jarsIn(prefix string) []string {
	folder, err := os.Open(prefix + ".")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // what cannot be listed is not on the class path
	var jars []string
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, prefix+name)
		}
	}
	return jars
}

// checkJar names the two common faults of a -jar operand, which the class library reports only as "an unexpected
// error". It looks no further than the zip's end record.
func checkJar(path string) error {
	const endRecord, maxEndRecordSize = "PK\x05\x06", 22 + 0xFFFF
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("Unable to access jarfile %s", path)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		tail := make([]byte, min(info.Size(), maxEndRecordSize))
		_, err := file.ReadAt(tail, info.Size()-int64(len(tail)))
		if err == nil && bytes.Contains(tail, []byte(endRecord)) {
			return nil
		}
	}
	return fmt.Errorf("Invalid or corrupt jarfile %s", path)
}
