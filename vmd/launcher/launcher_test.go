package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"govm/runtime/env"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

const emptyZip = "PK\x05\x06\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

// inFolder changes to a new folder that holds the files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func mustParse(t *testing.T, line string, e environment) *Launch {
	t.Helper()
	l, err := Parse(strings.Fields(line), e.get)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return l
}

func TestProperties(t *testing.T) {
	inFolder(t, map[string]string{
		"app.jar": emptyZip, "lib/a.jar": "", "lib/notes.txt": "", "Hello.java": "",
		"args": "\ufeff# options\r\n-cp \"my lib\"\r\n\r\n-Dq='a b'\r\n", "main": "Main one @args", "vm": "-Dv='x y'",
	})
	for _, c := range []struct {
		line      string
		variables environment
		key, want string
	}{
		{"Main", nil, "java.class.path", ""},
		{"Main", environment{"CLASSPATH": "lib/*:none/*:x"}, "java.class.path", "lib/a.jar:none/*:x"},
		{"-cp a --class-path=b Main", environment{"CLASSPATH": "c"}, "java.class.path", "b"},
		{"-cp a -jar app.jar", nil, "java.class.path", "app.jar"},
		{"@args Main", nil, "java.class.path", "my lib"},
		{"Main", environment{"JDK_JAVA_OPTIONS": "@args"}, "q", "a b"},
		{"@main @args -Dx", nil, "sun.java.command", "Main one @args @args -Dx"},
		{"@@Main", nil, "sun.java.command", "@Main"},
		{"--disable-@files @args", nil, "sun.java.command", "@args"},
		{"Hello.java x", nil, "sun.java.command", sourceLauncher + " Hello.java x"},
		{"--source 11 script", nil, "jdk.internal.javac.source", "11"},
		{"-Da=1=2 Main", environment{"JAVA_TOOL_OPTIONS": "-Da=0"}, "a", "1=2"},
		{"-Da=1 Main", environment{"_JAVA_OPTIONS": "-Da=0"}, "a", "0"},
		{"-XX:VMOptionsFile=vm Main", nil, "v", "x y"},
		{"-Djava.vm.name=other Main", nil, "java.vm.name", VMName},
		{"-p mods -m app/a.Main", nil, "jdk.module.main", "app"},
		{"--add-opens a/b=c --add-opens=d/e=f Main", nil, "jdk.module.addopens.1", "d/e=f"},
		{"--patch-module m=x:y Main", nil, "jdk.module.patch.0", "m=x:y"},
		{"-Xbootclasspath/a:x -Xbootclasspath/a:y:z Main", nil, "jdk.boot.class.path.append", "x:y:z"},
		{"-XX:MaxDirectMemorySize=1k Main", nil, "sun.nio.MaxDirectMemorySize", "1024"},
	} {
		properties := mustParse(t, c.line, c.variables).Properties(JDK{}, c.variables.get)
		if !slices.Contains(properties, env.Property{Key: c.key, Value: c.want}) {
			t.Errorf("%s with %v: no %s=%s in %v", c.line, c.variables, c.key, c.want, properties)
		}
	}
}

func TestOptions(t *testing.T) {
	l := mustParse(t, "-server -cp x -Xss1000000 -mx64m -Xmn8m -noverify -ea -da:a.b... "+
		"-ea:a.b.C -ea:... -esa -p m -XX:SharedArchiveFile=a "+
		"-Xnonsense -XX:+IgnoreUnrecognizedVMOptions Main -version", nil)
	want := env.Assertions{
		User: true, System: true,
		Classes:  []env.Directive{{Name: "a.b.C", Enabled: true}},
		Packages: []env.Directive{{Name: "a.b"}, {Enabled: true}},
	}
	if diff := cmp.Diff(want, l.Assertions); diff != "" {
		t.Error(diff)
	}
	f := l.Flags
	if f.ThreadStackSize != 977 || f.MaxHeapSize != 64<<20 || f.MaxNewSize != 8<<20 || f.BytecodeVerificationRemote {
		t.Errorf("flags are %+v", f.Values)
	}
	if l.Action != RunMain || l.VMOptions[0] != "-Xss1000000" || !slices.Contains(l.VMOptions, "--module-path=m") {
		t.Errorf("action %d with options %q", l.Action, l.VMOptions)
	}
	if len(l.Warnings) != 1 || !strings.HasPrefix(l.Warnings[0], "govmd: warning: -XX:SharedArchiveFile=a: ignored") {
		t.Errorf("warnings %q", l.Warnings)
	}
}

func TestScriptLine(t *testing.T) {
	l, err := Parse([]string{"--source 17 -ea", "script", "x"}, environment{}.get)
	if err != nil || l.Mode != Source || !l.Assertions.User || !slices.Equal(l.Args, []string{"script", "x"}) {
		t.Errorf("got %+v, %v", l, err)
	}
}

func TestSplitArgFile(t *testing.T) {
	for text, want := range map[string][]string{
		" a\tb\r\n\fc\r":               {"a", "b", "c"},
		"# one\ra # two\n'#' b#c":      {"a", "#", "b"},
		`a"b c"d 'e"f' ""`:             {"ab cd", `e"f`, ""},
		`c:\dir "c:\\dir\t\"x"`:        {`c:\dir`, "c:\\dir\t\"x"},
		"\"a:\\\r\n   b:\\\n \\ c\" d": {"a:b: c", "d"},
		"'open end\r\nnext":            {"open end", "next"},
		`"last\`:                       {"last"},
	} {
		if diff := cmp.Diff(want, splitArgFile(text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func quoteAll(words []string, separator string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var text strings.Builder
	for _, word := range words {
		text.WriteString(`"` + escape.Replace(word) + `"` + separator)
	}
	return text.String()
}

func TestQuotedWordsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.String()).Draw(t, "words")
		text := quoteAll(words, rapid.SampledFrom([]string{" ", "\r\n", " # it's a comment\n"}).Draw(t, "separator"))
		if diff := cmp.Diff(words, splitArgFile(text), cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("-cp \"a b\\\r\n  c\" # comment\n'x\\ty' z\\")
	f.Fuzz(func(t *testing.T, text string) {
		words := splitArgFile(text)
		if again := splitArgFile(quoteAll(words, " ")); !slices.Equal(words, again) {
			t.Errorf("%q became %q", words, again)
		}
		options, err := SplitOptions(text)
		if err == nil && !strings.ContainsAny(text, `#\'"`) && !slices.Equal(words, options) {
			t.Errorf("plain words are %q in a file and %q in a variable", words, options)
		}
	})
}

func TestFindJDK(t *testing.T) {
	inFolder(t, map[string]string{
		"jdk 17/release": "JAVA_VERSION=\"17.0.3\"\r\n", "jdk 17/lib/modules": "",
		"jdk 17/bin/java": "", "jdk 17/bin/javac": "",
		"prefix/bin/other": "", "govmd": "program",
	})
	home, _ := filepath.Abs("jdk 17")
	bin, _ := filepath.Abs("prefix/bin")
	if err := os.Symlink(home+"/bin/java", bin+"/java"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	want := JDK{home, "17.0.3", "17.0.3", 17}
	for _, e := range []environment{nil, {"JAVA_HOME": "jdk 17/"}, {"JAVA_HOME": "prefix"}} {
		if got, err := FindJDK(e.get); got != want || err != nil {
			t.Errorf("%v: got %+v, %v", e, got, err)
		}
	}

	// The second time, the made folder is JAVA_HOME itself.
	for _, source := range []string{"jdk 17", "made"} {
		jdk, err := openJDK(source)
		if err == nil {
			err = MakeHome("made", jdk, "govmd")
		}
		java, _ := os.ReadFile("made/bin/java")
		if err != nil || string(java) != "program" || !exists("made/bin/javac") || !exists("made/lib/modules") {
			t.Errorf("from %s: %v, with java %q", source, err, java)
		}
	}
	if err := MakeHome("jdk 17", want, "govmd"); err == nil {
		t.Error("the JDK's own java was replaced")
	}
}
