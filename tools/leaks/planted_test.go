package leaks

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/tools/page/pagetest"
)

func TestTheFirstFindingNamesTheCause(t *testing.T) {
	cases := []struct{ leak, want, path string }{
		{
			"map",
			"static_field Planted.SESSIONS: 20000 Planted$Session",
			`^system class static SESSIONS \.table \[\d+\] \.value$`,
		},
		{
			"threadlocal",
			"thread_local Planted.HISTORY: 20000 Planted$Session",
			`^thread ".*worker.*\.threadLocals \.table \[\d+\] \.value \.elementData \[\d+\]$`,
		},
		{"listeners", "field Planted$Bus.listeners: 1000 Planted$Window", `static BUS \.listeners \.array \[\d+\]$`},
		{
			"loaders",
			"class_loader Planted.HOOKS: 30 Planted$PluginLoader",
			`static HOOKS \.elementData \[\d+\] <class> <class loader>$`,
		},
		{
			"local",
			"root local variable in Planted.main(Planted.java:",
			`^local variable .* of thread "main" \.elementData`,
		},
		// The rest differ only in the graph's shape, so one VM will do.
		{"closed", "class_loader Planted.HOOKS: 1 java.net.URLClassLoader", `<class loader>$`},
		{"threadlocals", "thread_local Planted.HISTORY: 20000 Planted$Session", `\.threadLocals`},
		{"tree", "static_field Planted.SORTED: 20000 Planted$Session", `static SORTED \.root`},
		{"queue", "static_field Planted.QUEUE: 20000 Planted$Session", `\.item$`},
		{"chain", "static_field Planted.chain: 20000 Planted$Link", `^system class static chain$`},
		{"buffers", "static_field Planted.HOOKS: 4 byte[]", `\.elementData \[\d\]$`},
		{"log", "static_field Planted.LOG: 1 ", `static LOG \.value$`},
		{"finalizers", "static_field java.lang.ref.Finalizer.queue: 19999 Planted$Handle", `\.referent$`},
		{"shared", "static_field Planted.", `static (QUEUE|SESSIONS)`},
	}
	onBoth(t, func(t *testing.T, vm string) {
		for i, c := range cases {
			if vm != java && i > 4 {
				break
			}
			t.Run(c.leak, func(t *testing.T) {
				found := analyze(t, plant(t, vm, c.leak)).Findings
				if len(found) != 1 {
					t.Fatalf("want one finding: %+v", found)
				}
				s := found[0]
				got := fmt.Sprintf("%s %s: %d %s", s.Kind, s.Holder, s.Instances, s.Class)
				if !strings.HasPrefix(got, c.want) {
					t.Errorf("got %s, want %s", got, c.want)
				}
				var path []string
				for _, step := range s.Path {
					path = append(path, step.Via)
				}
				matches(t, strings.Join(path, " "), c.path)
			})
		}
	})
}

func TestAHealthyProgramHasNoFinding(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		pid := plant(t, vm, "")
		matches(t, gojmap(t, "-analyze", pid), `^No findings\.$`)
		for option, want := range map[string]string{
			"-histo:live":    `"classes":\[\{"class":"`,
			"-heap":          `"areas":\[\{"area":.*"used_bytes":\d`,
			"-clstats":       `"loaders":\[.*\{"class":null,"address":null,"parent":null,"classes":\d\d\d`,
			"-finalizerinfo": `"classes":\[\]`,
			"-analyze":       `"incomplete":null,.*"findings":\[\]`,
		} {
			matches(t, gojmap(t, option, "-format=json", pid), `\A\{.*`+want+`.*\}\n\z`)
			matches(t, gojmap(t, option, "-format=csv", pid), `\A\w+,\w+,\w+`)
			matches(t, gojmap(t, option, "-format=table", pid), `^│ +(pid|kind) `)
		}
	})
}

func TestSeveralLeaksAndHostileNames(t *testing.T) {
	t.Parallel()
	dump := dumpOf(t, plant(t, java, "map threadlocal listeners loaders texts", "-Dtable=10"), "")
	page := t.TempDir() + "/report.html"
	r := analyze(t, dump)
	var kinds []string
	for _, s := range r.Findings {
		kinds = append(kinds, s.Kind)
	}
	if want := []string{kindStatic, kindThreadLocal, kindField, kindLoader}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
	matches(t, fmt.Sprint(r.Duplicates[:2]), `^\[\{en_GB.UTF-8 4000[01] \d+\} \{<i>привет\n 300[01] \d+\}\]$`)
	for _, text := range []string{
		gojmap(t, "-analyze", dump, "-o", page), gojmap(t, "-analyze", "-format", "table", dump),
	} {
		matches(t, text, `<b>worker\\x1b\[2J`)
		if strings.Contains(text, "\x1b") {
			t.Error("an escape sequence reaches the terminal")
		}
	}
	if mode := must.Get(os.Stat(page)).Mode(); mode != 0o600 {
		t.Errorf("the page has mode %v", mode)
	}
	dom := pagetest.DOM(t, page)
	matches(t, dom, `<h3>1\. .* held by the static field Planted.SESSIONS</h3>(?s:.*)`+
		`&lt;b&gt;worker(?s:.*)class="bars"(?s:.*)&lt;i&gt;привет`)
	if strings.Contains(dom, "<b>worker") {
		t.Error("a thread's name became markup")
	}
}
