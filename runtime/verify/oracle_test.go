package verify_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	cf "govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
)

var (
	mutants = flag.Int("mutants", 20000, "how many damaged classes to compare with java")
	seed    = flag.Uint64("seed", 1, "the seed that picks the damage")
	wording = flag.Bool("wording", false, "also log messages and loaded classes that differ from java's")
)

var reservedOpcode = regexp.MustCompile(`^Bad instruction: [c-e][0-9a-f]\\n`)

// hotSpot returns java's verdict on each class.
func hotSpot(t *testing.T, dir string, classes [][]byte) (verdicts []verdict) {
	var batch []byte
	for _, data := range classes {
		batch = append(append(batch, classtest.Bytes(uint32(len(data)))...), data...)
	}
	input := filepath.Join(t.TempDir(), "classes")
	if err := os.WriteFile(input, batch, 0o600); err != nil {
		t.Fatal(err)
	}
	output := classtest.Run(t, "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", dir, "Oracle", input)
	for line := range strings.Lines(output) {
		line = strings.Replace(line, "unitialized", "uninitialized", 1) // JDK 17's spelling
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if parts[0] != "" {
			parts[2] = ""
		}
		verdicts = append(verdicts, verdict{parts[0], parts[1], loadedList(strings.Fields(parts[2]))})
	}
	if len(verdicts) != len(classes) {
		t.Fatalf("%d verdicts on %d classes", len(verdicts), len(classes))
	}
	return verdicts
}

func TestAgainstHotSpot(t *testing.T) {
	dir := classtest.Compile(t, "-g", "-parameters", "-XDstringConcat=inline",
		"testdata/Oracle.java", "testdata/Seed.java", "testdata/Modern.java")
	w := newWorld(dir)
	t.Run("examples", func(t *testing.T) { compareExamples(t, w, dir) })
	t.Run("attributes", func(t *testing.T) { compareAttributes(t, w, dir) })
	t.Run("mutants", func(t *testing.T) { compareMutants(t, w, dir) })
}

func compareExamples(t *testing.T, w *world, dir string) {
	var classes [][]byte
	var names []string
	for _, e := range examples() {
		// Version 50 falls back on inference.
		verdicts := map[uint16]bool{cf.Java5: e.inferred, cf.Java6: e.inferred || e.checked, cf.Java17: e.checked}
		for major, accepted := range verdicts {
			name, data := fmt.Sprintf("%s, version %d", e.name, major), e.bytes(major)
			if got := w.judge(data); (got.class == "") != accepted {
				t.Errorf("%s: got %v, want accepted = %v", name, got, accepted)
			}
			classes, names = append(classes, data), append(names, name)
		}
	}
	for i, want := range hotSpot(t, dir, classes) {
		if got := w.judge(classes[i]); got != want {
			t.Errorf("%s:\n got %v\nwant %v", names[i], got, want)
		}
	}
}

func compareMutants(t *testing.T, w *world, dir string) {
	read := func(name string) []byte { return must.Get(os.ReadFile(filepath.Join(dir, name+".class"))) }
	var compiled, assembled [][]byte
	for _, major := range []byte{cf.Java1, cf.Java5, cf.Java6, cf.Java7, cf.Java17} {
		data := read("Seed")
		data[7] = major
		compiled = append(compiled, data)
	}
	compiled = append(compiled, read("Modern"), read("Modern$Shape"), read("Modern$1"))
	for _, e := range examples() {
		assembled = append(assembled, e.bytes(cf.Java5), e.bytes(cf.Java17))
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	classes := slices.Clone(compiled)
	for range *mutants {
		seeds := [][][]byte{compiled, assembled}[random.IntN(2)]
		classes = append(classes, mutate(random, seeds[random.IntN(len(seeds))]))
	}
	var compared, accepted, sameWords, sameLoads int
	comparedErrors := []string{"", cf.ClassFormatError, cf.VerifyError, cf.UnsupportedClassVersionError}
	for i, want := range hotSpot(t, dir, classes) {
		got := w.judge(classes[i])
		switch {
		case !slices.Contains(comparedErrors, want.class):
			continue // a fault that the VM finds, such as a final superclass
		case classes[i][7] == cf.Java6 && got != want &&
			strings.Contains(got.message+want.message, "StackMapTable format"):
			// Whether inference gets its turn depends on which of several faults is met first. Both outcomes are safe.
		case (got.class == "") != (want.class == ""):
			t.Errorf("mutant %d, version %d:\n got %v\nwant %v\n%.200x", i, classes[i][7], got, want, classes[i])
		case reservedOpcode.MatchString(got.message):
			got = want // HotSpot goes on as if it were one of its own instructions, and uses their names
		case got != want && *wording:
			t.Logf("mutant %d, version %d:\n got %v\nwant %v", i, classes[i][7], got, want)
		}
		compared++
		switch {
		case got.class == "":
			accepted++
			if got == want {
				sameLoads++
			}
		case got == want:
			sameWords++
		}
	}
	refused := compared - accepted
	t.Logf("%d accepted, %d of them after loading what java does; %d refused, %d of them with java's whole message",
		accepted, sameLoads, refused, sameWords)
	// Of several faults, HotSpot may meet another first. JDK 25 has reworded a few messages, and loads less.
	if accepted < compared/20 || sameLoads < accepted*2/3 || sameWords < refused*98/100 {
		t.Error("too few")
	}
}

// mutate damages a byte or two: anywhere, or in a method's code or stack map.
func mutate(random *rand.Rand, original []byte) []byte {
	data := slices.Clone(original)
	file := must.Get(cf.Parse(data, cf.Options{}))
	region := data
	if code, ok := file.Code(&file.Methods[random.IntN(len(file.Methods))]); ok {
		regions := [][]byte{data, data[len(data)/2:], code.Bytes, code.Bytes, code.Bytes}
		if frames := file.Attribute(code.Attributes, "StackMapTable"); frames != nil {
			regions = append(regions, frames)
		}
		region = regions[random.IntN(len(regions))]
	}
	for range 1 + random.IntN(4)/3 {
		switch at := &region[random.IntN(len(region))]; random.IntN(5) {
		case 0:
			*at = byte(random.Uint32())
		case 1:
			*at ^= 1 << random.IntN(8)
		case 2:
			*at = region[random.IntN(len(region))]
		default:
			*at += byte(random.IntN(11) - 5)
		}
	}
	return data
}
