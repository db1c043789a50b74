package vmd

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
	"govm/runtime/cc/cctest"
	"govm/vmd/vmtest"
)

// companions has the options for what runs beside a program in the matrix. The sources are in testdata/companions.
type companions struct {
	retransformer, breaker, breakerWithLocals, recorder, callerOfC []string
	// witness is the program that waits for all of them.
	witness vmtest.Program
}

func buildCompanions(t *testing.T) companions {
	const folder = "testdata/companions"
	witness := must.Get(vmtest.Open(t).Load(folder))[0]
	breaker := "-agentpath:" + compileWithJNI(t, folder+"/breaker.c")
	caller := javaAgent(t, "CallerOfC", witness.Classes) + "=" + compileWithJNI(t, folder+"/caller.c")
	return companions{
		retransformer:     []string{javaAgent(t, "Retransformer", witness.Classes)},
		breaker:           []string{breaker},
		breakerWithLocals: []string{breaker + "=locals"},
		recorder:          []string{"-XX:StartFlightRecording:settings=profile", "-Xlog:jfr+startup=off"},
		callerOfC:         []string{caller, "--enable-native-access=ALL-UNNAMED"},
		witness:           witness,
	}
}

func compileWithJNI(t *testing.T, source string) string {
	include := "-I" + filepath.Join(vmtest.Open(t).JDK.Home, "include")
	return cctest.Compile(t, source, include, include+"/linux")
}

// javaAgent returns the option that starts a class of that folder as an agent.
func javaAgent(t *testing.T, name, classes string) string {
	jar := must.Get(os.Create(filepath.Join(t.TempDir(), "agent.jar")))
	archive := zip.NewWriter(jar)
	manifest := "Premain-Class: " + name + "\nCan-Retransform-Classes: true\nCan-Redefine-Classes: true\n" +
		"Class-Path: " + classes + "/\n"
	must.Get(must.Get(archive.Create("META-INF/MANIFEST.MF")).Write([]byte(manifest)))
	must.Succeed(archive.Close())
	must.Succeed(jar.Close())
	return "-javaagent:" + jar.Name()
}

func TestTheCompanionsAreAtWork(t *testing.T) {
	need.Full(t)
	t.Parallel()
	w, c := vmtest.Open(t), buildCompanions(t)
	flags := slices.Concat(c.retransformer, c.breakerWithLocals, c.recorder, c.callerOfC)
	got := must.Get(w.Run(t.Context(), c.witness, w.Command("govmd"), flags...))
	if !strings.Contains(got.Stdout, "all are at work") {
		t.Errorf("status %d:\n%s%s", got.Status, got.Stdout, got.Stderr)
	}
}
