// Package pagetest opens pages in headless Chromium, for tests.
package pagetest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"govm/internal/need"
)

// DOM returns the document as it stands once its script has run. The address is a file's path, with an optional
// #fragment. It fails the test on any message in the console, such as an error or a blocked load.
func DOM(t *testing.T, address string) string {
	t.Helper()
	browser := need.Program(t, "chromium", "chromium")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, browser, "--headless", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--no-first-run",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr",
		"--user-data-dir="+t.TempDir(), "--dump-dom", "file://"+address)
	if os.Geteuid() == 0 { // Chromium refuses root otherwise
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	var log bytes.Buffer
	cmd.Stderr = &log
	dom, err := cmd.Output()
	if err != nil || bytes.Contains(log.Bytes(), []byte(":CONSOLE")) {
		t.Fatalf("chromium: %v\n%s", err, &log)
	}
	return string(dom)
}
