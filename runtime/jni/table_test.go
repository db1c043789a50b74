package jni

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"govm/vmd/launcher"
)

func TestTheTableFollowsTheHeader(t *testing.T) {
	jdk, err := launcher.FindJDK(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	header, err := os.ReadFile(filepath.Join(jdk.Home, "include", "jni.h"))
	if err != nil {
		t.Fatal(err)
	}
	table := regexp.MustCompile(`(?s)struct JNINativeInterface_ \{.*?\n\};`).Find(header)
	declared := regexp.MustCompile(`JNICALL \* ?(\w+)`).FindAllSubmatch(table, -1)
	own := rows()
	if len(declared) < 230 || len(declared) > len(own) || reservedSlots+len(own) != len(built.env) {
		t.Fatalf("the header has %d functions, and the table %d", len(declared), len(own))
	}
	for i, match := range declared {
		if own[i].name != string(match[1]) {
			t.Errorf("function %d is %s, want %s", i, own[i].name, match[1])
		}
	}
}
