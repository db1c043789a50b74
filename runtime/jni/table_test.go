package jni_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"govm/runtime/jni"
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
	own := jni.FunctionNames()
	if len(declared) < 230 || len(declared) > len(own) || len(own) != jni.FunctionSlots {
		t.Fatalf("the header has %d functions, and the table %d", len(declared), len(own))
	}
	for i, match := range declared {
		if own[i] != string(match[1]) {
			t.Errorf("function %d is %s, want %s", i, own[i], match[1])
		}
	}
}
