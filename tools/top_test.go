package tools

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"govm/internal/need"
)

func TestTopPrintsOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		s.prints("gojtop -once -d 0.1", `^ *PID (Subject|demo.Fake) .* \d+\.\d +\d+\.\d MB`)
		s.prints("gojtop -once -d 0.1 PID",
			`^full +\d+ +0\.0 (?s:.*)^1 deadlock found\nTHREAD .*\n((left|right) +deadlocked .*\n){2}`)
		s.undisturbed()
	})
}

func TestTopWithoutThreadsDoesNotAttach(t *testing.T) {
	t.Parallel()
	s := start(t, java())
	s.prints("gojtop -once -d 0.1 -nothreads PID", `^old +\d`)
	if _, err := os.Stat("/tmp/.java_pid" + s.pid); err == nil {
		t.Error("the VM has opened its attach socket")
	}
}

func TestTopInATerminal(t *testing.T) {
	need.Program(t, "tmux", "tmux")
	t.Parallel()
	s, socket := startOdd(t), t.TempDir()+"/tmux"
	tmux := func(words ...string) string {
		cmd := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", socket}, words...)...)
		cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
		return s.finish(cmd, 0).stdout
	}
	// shows presses keys and waits for the screen to match.
	shows := func(pattern string, keys ...string) {
		t.Helper()
		for _, key := range keys {
			tmux("send-keys", key)
		}
		wanted := regexp.MustCompile("(?m)" + strings.ReplaceAll(pattern, "PID", s.pid))
		for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
			if screen := tmux("capture-pane", "-p"); wanted.MatchString(screen) {
				return
			} else if time.Since(began) > 30*time.Second {
				t.Fatalf("no %s on the screen:\n%s", wanted, screen)
			}
		}
	}
	tmux("new-session", "-d", "-x", "140", "-y", "40", "echo before; "+kit+"/gojtop -d 0.2; echo status $?; read line")
	defer tmux("kill-server")
	const thread = `\\x1b\]2;owned\\a\[red\]漢字`
	shows(`^ *PID ` + regexp.QuoteMeta(oddShown) + ` +HotSpot \d+ +Serial`)
	shows(`MAIN.*\n *PID .*\n\n`, "/", s.pid+" a", "Enter") // no other JVM can be opened now
	shows(`^eden +\d(?s:.*)^full +1 (?s:.*)^Last cause: System.gc\(\)(?s:.*)^`+thread+` +\w+ +\d+\.\d .* Odd\.lambda`,
		"Enter")
	shows(`^`+thread+` (?s:.*)^  at Odd\.lambda\$main\$0\(Odd.java:\d+\)`, "/", "owned", "Enter", "Enter")
	if title := tmux("display-message", "-p", "#{pane_title}"); strings.Contains(title, "owned") {
		t.Errorf("the thread's name set the title to %q", title)
	}
	tmux("resize-window", "-x", "50", "-y", "24")
	shows(`^SPACE +USED +% COMMITTED +MAX$`, "Left")
	shows(`^Threads are off`, "t")
	s.end()
	shows(`^PID has ended`)
	shows(`\Abefore\nstatus 0\n`, "q")
}
