package service_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"govm/internal/must"
)

const onLoopback = "-Djava.rmi.server.hostname=127.0.0.1"

// browse runs a JMX client on java.
func (s *subject) browse(target string) string {
	s.t.Helper()
	classes := must.Get(s.Load("testdata"))[0].Classes
	seen := s.tool("java", "-XX:TieredStopAtLevel=1", "-cp", classes, "JmxClient", target)
	expect(s.t, seen, `^vm govm`, `^thread main true \[.*java.lang.Class@`,
		`^pool Metaspace init = 0\(0K\) used = [1-9]`, `^heard com.sun.management.gc.notification$`)
	return seen
}

func (s *subject) agentAddress() string {
	return regexp.MustCompile(`service:jmx:\S+`).FindString(s.jcmd("ManagementAgent.status"))
}

func TestAClientStartsTheLocalAgent(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", onLoopback, "Managed")
	expect(t, s.jcmd("ManagementAgent.status"), `^Agent: disabled`)
	expect(t, s.browse(s.pid), `^command Managed$`)
	expect(t, s.jcmd("PerfCounter.print"),
		`^sun.management.JMXConnectorServer.address="service:jmx:rmi://127.0.0.1/stub/`)
	if status := s.end(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestPropertiesStartTheAgent(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", onLoopback, "-Dcom.sun.management.jmxremote", "Managed")
	s.browse(s.agentAddress())
}

func TestTheRemoteAgentStartsAndStops(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", onLoopback, "Managed")
	startWith := []string{
		s.pid, "ManagementAgent.start", "jmxremote.host=127.0.0.1", "jmxremote.port=0", "jmxremote.ssl=false",
	}

	passwords := filepath.Join(t.TempDir(), "passwords")
	must.Succeed(os.WriteFile(passwords, nil, 0o600))
	must.Succeed(os.Chmod(passwords, 0o644))
	if s.command("gojcmd", append(startWith, "jmxremote.password.file="+passwords)...).Run() == nil {
		t.Error("the agent took a password file that others can read")
	}
	s.readUntil("Error: Password file read access must be restricted")

	s.tool("gojcmd", append(startWith, "jmxremote.authenticate=false")...)
	s.browse(s.agentAddress())
	s.jcmd("ManagementAgent.stop")
	expect(t, s.jcmd("ManagementAgent.status"), `^Agent: disabled`)
}

func TestBeansSwitchTheVerboseLogs(t *testing.T) {
	t.Parallel()
	logLines := map[string]string{
		"-Xint":       `\[gc *\] GC\(\d+\) Pause Full \(System.gc\(\)\)`,
		"-verbose:gc": `^\[Full GC \(System.gc\(\)\)`,
	}
	for flag, line := range logLines {
		s := start(t, "govmd", "-XX:+UseSerialGC", flag, "Managed")
		for range 2 {
			expect(t, s.order("v"), line, `^true true$`)
			quiet := s.order("q")
			if strings.Contains(quiet, "NotShown") || strings.Contains(quiet, "System.gc") ||
				!strings.Contains(quiet, "false false") {
				t.Errorf("with %s and the logs off:\n%s", flag, quiet)
			}
		}
	}
	expect(t, start(t, "govmd", "Managed").order("v"), `\[class,load *\] Managed\$Shown source: `)
}

func TestTheLibraryReadsAnotherVMsCounters(t *testing.T) {
	t.Parallel()
	s := start(t, "java", "Managed")
	classCounts := s.tool("govmd", "-m", "jdk.jcmd/sun.tools.jstat.Jstat", "-class", s.pid)
	expect(t, classCounts, `^Loaded +Bytes.*\n +[1-9]\d\d+ `)
}
