package tools

import (
	"archive/zip"
	"io"
	"os"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/tools/page/pagetest"
)

func TestTheDoctorNamesAHangLiveAndFromItsArchive(t *testing.T) {
	onBothVMs(t, "upgrade", func(s *subject) {
		const want = `^read_lock Read lock being upgraded: "<b>hunter22" holds it.*` +
			` of Patient.CONFIG in Patient.reload$`
		s.matches(s.firstFinding("gojdoctor PID -heap -watch 300ms -save all.zip -o page.html --format json", 2), want)
		s.matches(s.firstFinding("gojdoctor all.zip --format json", 2), strings.Replace(want, "hunter22", `\*\*\*`, 1))
		s.matches(s.firstFinding("gojdoctor -save lean.zip all.zip gc.log --format json", 2), "^read_lock ")
		archive := must.Get(zip.OpenReader(s.Dir + "/lean.zip"))
		defer archive.Close()
		for _, f := range archive.File {
			if content := must.Get(io.ReadAll(must.Get(f.Open()))); strings.Contains(string(content), "hunter22") {
				s.t.Errorf("%s has the secret", f.Name)
			}
		}
		if strings.HasSuffix(s.t.Name(), "HotSpot") {
			dom := pagetest.DOM(s.t, s.Dir+"/page.html")
			s.matches(dom, `(?s)<h3>Read lock being upgraded: "&lt;b&gt;hunter22".*<details>.*>Patient.reload</button>`)
		}
	})
}

func TestTheDoctorCallsAHealthyProgramHealthy(t *testing.T) {
	onBothVMs(t, "idle", func(s *subject) {
		s.prints("gojdoctor -watch 200ms PID", `(?s)looks healthy.*Threads: .*stopped for at most`)
	})
}

func TestTheDoctorNamesWhatCannotBeHad(t *testing.T) {
	t.Parallel()
	s := start(t, java())
	must.Succeed(os.WriteFile(s.Dir+"/notes.txt", []byte("call Bob\n"), 0o644))
	s.fails("gojdoctor notes.txt", "notes.txt has no evidence: it looks like other text")
	s.fails("gojdoctor -o missing/page.html PID", "no such file")
	s.stop()
	s.matches(s.firstFinding("gojdoctor --format json PID", 2), "^stopped ")
}
