package flags

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"govm/internal/limits"
	pb "govm/proto/govmv1"
	"govm/runtime/classfile/classtest"
)

// settingsOfJava returns each flag of the JDK's java, set to the value that it has under a collector.
func settingsOfJava(t *testing.T, collector string) (settings []string) {
	java := filepath.Join(classtest.JavaHome(), "bin", "java")
	table, err := exec.Command(java, "-XX:+Use"+collector+"GC", "-Xmx256m",
		"-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
		"-XX:+PrintFlagsFinal", "-version").Output()
	if err != nil {
		t.Fatal(err)
	}
	row := regexp.MustCompile(`(?m)^ *(\w+) +(\w+) += (\S*) +\{`)
	for _, match := range row.FindAllStringSubmatch(string(table), -1) {
		switch name, value := match[2], match[3]; {
		case name == "StartFlightRecording" || name == "FlightRecorderOptions": // the launcher's
		case match[1] != "bool":
			settings = append(settings, name+"="+value)
		case value == "true":
			settings = append(settings, "+"+name)
		default:
			settings = append(settings, "-"+name)
		}
	}
	if len(settings) < 500 {
		t.Fatalf("java lists only %d flags", len(settings))
	}
	return settings
}

func TestEveryFlagOfTheJDKIsAccepted(t *testing.T) {
	for _, collector := range []string{"Serial", "Parallel", "G1", "Z"} {
		s := NewSet()
		for _, setting := range settingsOfJava(t, collector) {
			if _, err := s.Parse(setting, pb.Flag_COMMAND_LINE); err != nil {
				t.Error(err)
			}
		}
		if err := s.Resolve(limits.Cgroups{}); err != nil || s.Refusals() != nil {
			t.Errorf("%s: %v, and refused %v", collector, err, s.Refusals())
		}
	}
}

func TestAFlagIsListedOnce(t *testing.T) {
	table, seen := NewSet().table(), map[string]bool{}
	for line := range strings.Lines(hotspotFlags) {
		if line[0] == '#' || line == "\n" {
			continue
		}
		for _, name := range strings.Fields(line)[1:] {
			if seen[name] || find(table, name) != nil || hotspotField(option{name: name}) == nil {
				t.Errorf("%s is there twice, or has no type", name)
			}
			seen[name] = true
		}
	}
}

func TestRefusals(t *testing.T) {
	for settings, want := range map[string]int{
		"+UseShenandoahGC":                       1,
		"+UseShenandoahGC -UseShenandoahGC":      0,
		"hashCode=2 AbortVMOnException=a.B":      2,
		"hashCode=0x5 AbortVMOnException=":       0,
		"DiagnoseSyncOnValueBasedClasses=1":      1,
		"DiagnoseSyncOnValueBasedClasses=2":      0,
		"-VMContinuations SelfDestructTimer=0.5": 2,
		"SelfDestructTimer=0 AOTMode=off":        0,
	} {
		if got := mustResolve(t, settings).Refusals(); len(got) != want {
			t.Errorf("%s: refused %v, want %d", settings, got, want)
		}
	}
}
