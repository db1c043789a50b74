package tools

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"govm/tools/command"
	"govm/tools/jcmd"
)

func TestHelp(t *testing.T) {
	s := &subject{Cmd: &exec.Cmd{}, t: t}
	for _, tool := range All() {
		for _, word := range []string{"-?", "-h", "-help", "--help"} {
			want := result{stderr: string(tool.Help())}
			if tool.Name == "gojstat" || tool.Name == "gojcmd" {
				want = result{stdout: want.stderr}
			}
			if got := s.finish(s.tool(tool.Name+" "+word), 0); got != want {
				t.Errorf("%s %s: %v", tool.Name, word, got)
			}
		}
	}
	s.prints("gojstat", `\AUsage: `)
}

func TestVersion(t *testing.T) {
	s := &subject{Cmd: &exec.Cmd{}, t: t}
	for _, tool := range All() {
		for _, word := range []string{" -version", " --version"} {
			s.prints(tool.Name+word, `\A`+tool.Name+` \d+\.\d+\.\d+\S* linux/\w+ go1\..*\n\z`)
		}
	}
}

func TestEveryCommandOfGovmdCompletes(t *testing.T) {
	help := start(t, govmd()).prints("gojcmd PID help", `^VM.version$`)
	for _, name := range regexp.MustCompile(`(?m)^\w+\.\w+$`).FindAllString(help, -1) {
		if !slices.Contains(jcmd.Tool().Next(), name) {
			t.Errorf("%s is missing from gojcmd's completion", name)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	s := &subject{Cmd: &exec.Cmd{}, t: t, pid: "4999999"}
	for line, complaint := range map[string]string{
		"gojps -x":                        "unknown option -x",
		"gojps example.invalid":           "RMI",
		"gojstack":                        "give one pid",
		"gojstack PID 7":                  "give one pid",
		"gojstack -F PID":                 "jhsdb",
		"gojstack -timeout soon PID":      "not a time",
		"gojstack 99999999999999999999":   "not a pid",
		"gojmap PID":                      "say what to show",
		"gojmap -histo -heap PID":         "cannot be combined",
		"gojmap -histo:gz=1 PID":          "invalid option: 'gz=1'",
		"gojmap -histo:parallel=-1 PID":   "number of threads",
		"gojmap -dump:live PID":           "needs file=",
		"gojmap -dump:gz=0,file=x PID":    "1 to 9",
		"gojinfo -flag":                   "a value must follow -flag",
		"gojcmd PID -f":                   "takes one file",
		"gojcmd PID -f /dev/zero":         "not a file of commands",
		"gojstat PID":                     "say what to show",
		"gojstat -gc":                     "give a VMID",
		"gojstat -gc -hx PID":             "unknown option -hx",
		"gojstat -gc -h x PID":            "number of rows",
		"gojstat -gc PID 1m":              "not an interval",
		"gojstat -gc PID 1 many":          "not a count",
		"gojstat -name ( PID":             "-name: ",
		"gojstat -gc PID@example.invalid": "RMI",
		"gojstat -completion csh":         "bash, zsh or fish",
	} {
		s.fails(line, regexp.QuoteMeta(complaint))
	}
}

func TestBashCompletion(t *testing.T) {
	s := start(t, govmd())
	for line, want := range map[string]string{
		"gojstat -gcn":          `\A-gcnew -gcnewcapacity$`,
		"gojmap -histo:l":       `\Alive$`,
		"gojstack -l ":          `\bPID\b`,
		"gojcmd 4999999 GC.hea": `\AGC.heap_dump GC.heap_info$`,
	} {
		name := strings.Fields(line)[0]
		const script = `source <($1 -completion bash); COMP_LINE=$2 COMP_POINT=${#2}; _$1; echo "${COMPREPLY[*]}"`
		bash := exec.Command("bash", "-c", script, "bash", name, line)
		bash.Env = append(os.Environ(), "PATH="+kit+":"+os.Getenv("PATH"))
		s.matches(s.finish(bash, 0).stdout, want)
	}
}

func FuzzCommandLines(f *testing.F) {
	f.Add("-dump:live,gz=1,file=x -J-Xmx1m")
	f.Add("-gcutil -t -h10")
	f.Fuzz(func(t *testing.T, line string) {
		for _, tool := range All() {
			tool.Run = func(*command.Call) error { return nil } // it must not reach a process
			var stdout, stderr bytes.Buffer
			if tool.Execute(t.Context(), strings.Fields(line), &stdout, &stderr) != 0 && stderr.Len() == 0 {
				t.Errorf("%s failed without a word", tool.Name)
			}
		}
	})
}
