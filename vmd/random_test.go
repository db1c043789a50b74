package vmd

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"govm/vmd/vmtest"
	"govm/vmd/vmtest/randomjava"
)

var (
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first random program")
	seeds       = flag.Uint64("seeds", 1, "how many random programs to run")
	methodCount = flag.Int("methods", 40, "how many methods each random program has")
)

// compiling is a mode in which a fault inside the compiler ends the program.
func compiling(name, flags string) vmtest.Mode {
	return vmtest.Mode{Name: name, Flags: strings.Fields("-XX:+VerifyCompiler " + flags), TimeFactor: 3}
}

// TestRandomPrograms compares java, the interpreter and compiled code. For a long search:
// go test ./vmd -run TestRandomPrograms -seed 100 -seeds 25 -methods 200 -artifacts
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	sources := map[string]string{"Env": randomjava.Support}
	for n := range *seeds {
		name := fmt.Sprint("Seed", *firstSeed+n)
		sources[name] = randomjava.Program(name, *firstSeed+n, *methodCount)
	}
	folder := t.ArtifactDir()
	writeSources(t, folder, sources)
	vmtest.Compare(t, folder, compiling("interpreted", "-Xint"), compiling("eager", "-Xcomp -XX:-TieredCompilation"),
		compiling("stress", "-Xbatch -XX:CompileThreshold=40 -XX:GCStressInterval=2000"),
		compiling("Z", "-Xbatch -XX:CompileThreshold=300 -XX:+UseZGC -Xmx16m"),
		compiling("background", "-XX:CompileThreshold=20 -XX:+UseG1GC -Xmx16m"),
		compiling("saving", "-Xshare:fill -XX:CompileThreshold=40"), compiling("restoring", "-XX:CompileThreshold=40"))
}

func writeSources(t *testing.T, folder string, sources map[string]string) {
	for name, source := range sources {
		if err := os.WriteFile(filepath.Join(folder, name+".java"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
