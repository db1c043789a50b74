package output

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type row struct {
	Name   string   `json:"name"`
	Bytes  *int64   `json:"bytes"`
	Stack  []string `json:"stack"`
	Detail int      `json:"detail" table:"-"`
}

func TestNamesStayText(t *testing.T) {
	rows := []row{{"=1+1\x1b[2J", new(int64(-12)), []string{"a<b", "c"}, 1}, {"-3", nil, []string{}, 2}}
	for format, want := range map[Format]string{
		JSON: `[{"name":"=1+1\u001b[2J","bytes":-12,"stack":["a<b","c"],"detail":1},` +
			`{"name":"-3","bytes":null,"stack":[],"detail":2}]` + "\n",
		CSV: "name,bytes,stack\n'=1+1\x1b[2J,-12,\"a<b\nc\"\n-3,,\n",
		Tabular: `Rows
┌─────────────┬───────┬───────┐
│ name        │ bytes │ stack │
├─────────────┼───────┼───────┤
│ =1+1\x1b[2J │   -12 │ a<b   │
│             │       │ c     │
│ -3          │     - │       │
└─────────────┴───────┴───────┘
`} {
		var b strings.Builder
		if err := New(&b, format).Write(rows, TableOf("Rows", rows)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, b.String()); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}

func TestSamples(t *testing.T) {
	for format, want := range map[Format]string{
		JSON: "{\"z\":1,\"a\":null}\n{\"z\":22,\"a\":null}\n{\"z\":55555,\"a\":null}\n",
		CSV:  "z,a\n1,\n22,\n55555,\n",
		Tabular: `┌─────┬─────┐
│   z │   a │
├─────┼─────┤
│   1 │   - │
│  22 │   - │
└─────┴─────┘
┌─────────┬─────┐
│       z │   a │
├─────────┼─────┤
│   55555 │   - │
└─────────┴─────┘
`} {
		var b strings.Builder
		w := New(&b, format)
		for _, n := range []int{1, 22, 55555} {
			if err := w.Sample(Record{{"z", n}, {"a", nil}}); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.End(); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, b.String()); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}
