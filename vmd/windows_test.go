package vmd

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
	"govm/vmd/vmtest"
)

func TestAWindowLooksAsOnJava(t *testing.T) {
	need.Full(t)
	t.Parallel()
	w := vmtest.Open(t)
	need.File(t, filepath.Join(w.JDK.Home, "lib", "libawt_xawt.so"), fmt.Sprintf("openjdk-%d-jre", w.JDK.Feature))
	xvfb := need.Program(t, "xvfb-run", "xvfb")
	classes := must.Get(w.Load("testdata/windows"))[0].Classes
	folder := t.TempDir()
	run := func(t *testing.T, command ...string) string {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = folder
		cmd.Env = append(os.Environ(), "JAVA_HOME="+w.JDK.Home)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		return string(output)
	}

	logo := must.Get(os.Create(filepath.Join(folder, "logo.png")))
	must.Succeed(png.Encode(logo, image.NewGray(image.Rect(0, 0, 60, 40))))
	must.Succeed(logo.Close())
	must.Succeed(os.WriteFile(filepath.Join(folder, "manifest"), []byte("SplashScreen-Image: logo.png\n"), 0o600))
	run(t, w.JDKTool("jar"), "cfme", "greeter.jar", "manifest", "Greeter", "logo.png", "-C", classes, ".")

	for name, args := range map[string][]string{
		"option":   {"-splash:logo.png", "-cp", classes, "Greeter"},
		"manifest": {"-jar", "greeter.jar"},
	} {
		t.Run(name, func(t *testing.T) {
			onScreen := func(vm string) string {
				// With -r, a key that a slow robot holds does not repeat.
				return run(t, append([]string{xvfb, "-a", "-s", "-screen 0 480x280x24 -r", vm}, args...)...)
			}
			want := onScreen(w.JDKTool("java"))
			if got := onScreen(w.Command("govmd")); got != want || !strings.Contains(got, "Hello, duke") {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
