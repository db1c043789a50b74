package jfr

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/internal/need"
)

// printedFrames is how many frames of a stack "jfr print" is asked for.
const printedFrames = 4

// absent is a constant that the recording lacks.
type absent struct{}

// tree decodes a value into the shape of the JDK's JSON, down to a depth. The reader has no floats, which become nil.
func tree(v Value, depth int, memo *Memo[any]) any {
	switch {
	case !v.Exists():
		return absent{}
	case depth == 0 || v.typ.kind == floatKind || v.typ.kind == doubleKind:
		return nil
	case v.typ.kind == stringKind:
		return v.Text()
	case v.typ.kind != structKind:
		return v.Int()
	}
	fields := map[string]any{}
	for _, f := range v.typ.fields {
		fields[f.name] = tree(v.Get(f.name), depth-1, memo)
		if f.array {
			elements := memo.Append(nil, v, f.name, func(element Value) any { return tree(element, depth-1, memo) })
			fields[f.name] = elements[:min(len(elements), printedFrames)]
		}
	}
	return fields
}

// agrees compares a tree with what the JDK printed. That has times as text, which the caller compares.
func agrees(own, printed any) bool {
	switch own := own.(type) {
	case absent:
		return printed == nil
	case string:
		return printed == own || own == "" && printed == nil
	case int64:
		number, isNumber := printed.(json.Number)
		truth, isTruth := printed.(bool)
		if isNumber { // which may be unsigned
			return slices.Contains(strings.Fields(fmt.Sprint(own, uint32(own), uint64(own))), string(number))
		}
		return !isTruth || truth == (own != 0)
	case []any:
		elements, _ := printed.([]any)
		return slices.EqualFunc(own, elements[:min(len(elements), printedFrames)], agrees)
	case map[string]any:
		fields, isObject := printed.(map[string]any)
		for name, value := range own {
			if isObject && !agrees(value, fields[name]) || !isObject && (len(own) > 1 || !agrees(value, printed)) {
				return false
			}
		}
	}
	return true
}

type decoded struct {
	start  time.Time
	fields any
}

func decodeAll(t *testing.T, file string) map[string][]decoded {
	events := map[string][]decoded{}
	damage := must.Get(Read(bytes.NewReader(must.Get(os.ReadFile(file))), func(c *Chunk) {
		memo := new(Memo[any])
		for _, described := range c.types {
			c.On(described.Name, func(event Value) {
				start := c.Start().Add(c.Offset(event.Get("startTime").Int()))
				events[described.Name] = append(events[described.Name], decoded{start, tree(event, 7, memo)})
			})
		}
	}))
	if damage != (Damage{}) {
		t.Errorf("%+v", damage)
	}
	return events
}

func jdkTool(name string, args ...string) []byte {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	return must.Get(exec.Command(name, args...).Output())
}

// The test makes a recording, unless it is given some after -args.
func TestEveryEventAgreesWithTheJDK(t *testing.T) {
	files := flag.Args()
	if len(files) == 0 {
		need.Full(t)
		files = []string{filepath.Join(t.TempDir(), "own.jfr")}
		jdkTool("java", "-Xmx16m", "-XX:StartFlightRecording=settings=profile,filename="+files[0], "-version")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { compareWithJDK(t, file) })
	}
}

func compareWithJDK(t *testing.T, file string) {
	var printed struct {
		Recording struct {
			Events []struct {
				Type   string
				Values map[string]any
			}
		}
	}
	text := json.NewDecoder(bytes.NewReader(
		jdkTool("jfr", "print", "--json", "--stack-depth", fmt.Sprint(printedFrames), file)))
	text.UseNumber()
	must.Succeed(text.Decode(&printed))

	own, missing := decodeAll(t, file), map[string]int{}
	for _, event := range printed.Recording.Events {
		start := must.Get(time.Parse(time.RFC3339Nano, fmt.Sprint(event.Values["startTime"])))
		i := slices.IndexFunc(own[event.Type], func(e decoded) bool {
			return e.start.Sub(start).Abs() < time.Millisecond && agrees(e.fields, event.Values)
		})
		if i >= 0 {
			own[event.Type] = slices.Delete(own[event.Type], i, i+1)
			continue
		}
		missing[event.Type]++
		if missing[event.Type] == 1 {
			t.Errorf("no %s like %.1500v", event.Type, fmt.Sprint(event.Values))
		}
	}
	for name, left := range own {
		if len(left) > 0 {
			t.Errorf("%d further %s, such as %.1500v", len(left), name, fmt.Sprint(left[0]))
		}
	}
	if count := len(printed.Recording.Events); count == 0 {
		t.Error("no events")
	} else {
		t.Log(count, "events")
	}
}

func TestVarintsAreFoundAsTheyAreDecoded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var data Record
		for range 30 {
			data = data.Int(int64(random.Uint64() >> random.IntN(64) >> (8 * random.IntN(2))))
		}
		count := 1 + random.IntN(1+random.IntN(30))
		slow, fast := decoder{data: data}, decoder{data: data}
		for range count {
			slow.long()
		}
		fast.skipVarints(count)
		key, size := spell(data, count)
		want := make([]byte, spellingSize)
		copy(want, data[:size])
		got := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, key.low), key.high)
		if fast.at != slow.at || size != 0 && size != slow.at || !bytes.Equal(got, want) {
			t.Fatalf("%d of %x take %d bytes, not %d or %d (%x)", count, data, slow.at, fast.at, size, got)
		}
	}
}
