package secret

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		"-Xmx1g -Ddb.password=hunter2 -Dapp=shop":      "-Xmx1g -Ddb.password=*** -Dapp=shop",
		"-Durl=jdbc:pg://bob:hunter2@db/x?token=t&a=b": "-Durl=jdbc:pg://***@db/x?token=***&a=b",
		"-Dsecret=two words -Xss1m":                    "-Dsecret=*** *** -X***",
		"-javaagent:a.jar=k -cp a Main x --pin=1 -px":  "-javaagent:a.jar=*** -cp a Main *** --pin=*** -p***",
		"Main --token hunter2 --verbose":               "Main --token *** --verbose",
	} {
		if got := NewMasker().Command(line); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestASecretIsMaskedWhereverItStands(t *testing.T) {
	m := NewMasker()
	got := m.Variable("API_KEY=hunter2") + " " + m.Variable("LANG=C") + " " + m.Met(`"login-hunter2"`)
	if got != `API_KEY=*** LANG=C "login-***"` {
		t.Error(got)
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("-cp a -Durl=jdbc:pg://bob:x@db/x?token=t", "Main --pin=1 -px")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "hunter2"
		m := NewMasker()
		masked := m.Met(m.Command(before + " -Ddb.password=" + secret + " " + after))
		if strings.Contains(masked, secret) && !strings.Contains(before+after, secret) {
			t.Error(masked)
		}
	})
}
