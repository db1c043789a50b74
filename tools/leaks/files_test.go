package leaks

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"golang.org/x/sys/unix"

	"govm/internal/must"
	"govm/tools/growth"
)

func TestGzippedPipedAndTruncatedDumps(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		zipped := dumpOf(t, plant(t, vm, "chain"), "gz=1,")
		plain, _ := run(t, 0, exec.Command("gzip", "-dc", zipped))
		want := analyze(t, save(t, plain))
		piped := command("-analyze", "-format=json", "-")
		piped.Stdin = strings.NewReader(plain)
		text, _ := run(t, 0, piped)
		fromPipe := decode[Report](text)
		fromPipe.Source = ""
		if want.Incomplete != nil || !reflect.DeepEqual(analyze(t, zipped), want) ||
			!reflect.DeepEqual(fromPipe, want) {
			t.Error("the reports of one dump differ")
		}
		packed := must.Get(os.ReadFile(zipped))
		for _, cut := range []string{
			plain[:len(plain)*3/4],
			string(packed[:len(packed)*9/10]),
			plain[:len(plain)*3/4] + strings.Repeat("\x00", 9999),
		} {
			matches(t, gojmap(t, "-analyze", save(t, cut)),
				`^The dump is incomplete: it is (cut off|damaged)(?s:.*)^1\. .* Planted\$(Link|Session) `)
		}
		r := analyze(t, save(t, plain[:len(plain)-9]))
		if r.Incomplete == nil || r.Findings[0].Holder != "Planted.chain" {
			t.Errorf("without its end: %+v", r.Findings)
		}
	})
}

func TestWrongFiles(t *testing.T) {
	t.Parallel()
	const header = "JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00\x00\x00"
	dump := save(t, header)
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{save(t, "")}, "is not a heap dump: it looks like an empty file"},
		{[]string{save(t, "Full thread dump OpenJDK")}, "looks like a thread dump"},
		{[]string{save(t, " num     #instances   #bytes")}, "looks like a class histogram"},
		{[]string{built + "/Planted.class"}, "looks like a class file"},
		{[]string{built}, "is a directory"},
		{[]string{"Planted"}, "no such file"},
		{[]string{save(t, "\x1f\x8b")}, "cannot read .*EOF"},
		{[]string{save(t, header[:20])}, "no objects: it is cut off after 20 bytes"},
		{[]string{save(t, header+"\x01\x00\x00\x00\x00\xff\xff\xff\xff")}, "no objects: it is cut off"},
		{[]string{dump, "-o", dump}, "would replace the heap dump"},
		{[]string{dump, "-o", built + "/no/page.html"}, "page.html: no such file"},
		{[]string{dump, "-o"}, "a value must follow -o"},
	} {
		_, stderr := run(t, 1, command(append([]string{"-analyze"}, c.args...)...))
		matches(t, stderr, c.want)
	}
}

func TestAnInterruptedAnalysisShowsProgressAndLeavesNothing(t *testing.T) {
	t.Parallel()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no terminals: ", err)
	}
	defer screen.Close()
	must.Succeed(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number := must.Get(unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN))
	terminal := must.Get(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	defer terminal.Close()
	dump := must.Get(os.ReadFile(dumpOf(t, plant(t, java, ""), "")))
	for _, interrupt := range []bool{true, false} {
		folder, tool := t.TempDir(), command("-analyze", "-")
		tool.Env, tool.Stderr = append(os.Environ(), "TMPDIR="+folder), terminal
		in := must.Get(tool.StdinPipe())
		must.Succeed(tool.Start())
		must.Get(in.Write(dump)) // larger than a pipe, so the copy has begun
		descriptors := must.Get(filepath.Glob(fmt.Sprint("/proc/", tool.Process.Pid, "/fd/*")))
		if !slices.ContainsFunc(descriptors, func(fd string) bool {
			target, _ := os.Readlink(fd)
			return strings.HasPrefix(target, folder) && must.Get(os.Stat(fd)).Mode() == 0o600
		}) {
			t.Error("there is no private temporary file")
		}
		if interrupt {
			must.Succeed(tool.Process.Signal(os.Interrupt))
		} else {
			time.Sleep(200 * time.Millisecond) // a quick run draws nothing
			must.Succeed(in.Close())
		}
		if err := tool.Wait(); (err != nil) != interrupt || len(must.Get(os.ReadDir(folder))) != 0 {
			t.Errorf("%v, leaving %v", err, must.Get(os.ReadDir(folder)))
		}
	}
	must.Succeed(terminal.Close())
	shown, _ := io.ReadAll(screen)
	if !bytes.Contains(shown, []byte("\r\x1b[K")) || !bytes.HasSuffix(shown, []byte("\r\x1b[K")) {
		t.Errorf("the terminal got %q", shown)
	}
}

func TestDiff(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		idle, leaking := plant(t, vm, ""), plant(t, vm, "map")
		histogram := gojmap(t, "-histo:live", idle)
		older, newer := save(t, histogram), dumpOf(t, leaking, "gz=1,")
		compare := func(a, b string) growth.Report {
			return decode[growth.Report](gojmap(t, "-diff", "-format=json", a, b))
		}
		want := growth.Change{
			Class: "Planted$Session", Bytes: 480000, Instances: 20000, NewBytes: 480000, NewInstances: 20000,
		}
		for _, pair := range [][2]string{{older, newer}, {older, leaking}, {dumpOf(t, idle, ""), newer}} {
			if got := compare(pair[0], pair[1]).Classes; got[0].Class != "[B" || !slices.Contains(got[:4], want) {
				t.Errorf("%v: %+v", pair, got[:4])
			}
		}
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(histogram)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		for _, kept := range []string{
			"\ufeff" + strings.ReplaceAll(histogram, "\n", "\r\n"), histogram[17:], string(wide),
			"4711:\n" + strings.Replace(histogram, "\n   3:", "\n\nINFO: 12 34 requests\n   3:", 1),
		} {
			if r := compare(older, save(t, kept)); len(r.Classes) != 0 || r.Incomplete {
				t.Errorf("%.40q: %+v", kept, r.Classes)
			}
		}
		tenLines := strings.Join(strings.Split(histogram, "\n")[:10], "\n")
		stdout, stderr := run(t, 0, command("-diff", older, save(t, tenLines)))
		matches(t, stderr+stdout, `only a part of a histogram.*\n.*class name\n +\+0 +\+0 .* Total\n\z`)
		_, stderr = run(t, 1, command("-diff", older, save(t, "Full thread dump")))
		matches(t, stderr, "is not a histogram or heap dump: it looks like a thread dump")
	})
}
