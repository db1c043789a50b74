package jmap

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"govm/tools/browse"
	"govm/tools/command"
	"govm/tools/objects"
	"govm/tools/output"
	"govm/tools/query"
)

const usualLimit = 50

// question is a look inside a heap.
type question struct {
	call  *command.Call
	w     *output.Writer
	heap  *objects.Heap
	limit int
	// text is the answer if no format is asked for.
	text bytes.Buffer
}

// lookInside answers -object, -referrers, -paths, -threads and -query.
func lookInside(call *command.Call, w *output.Writer, option string) (err error) {
	q := &question{call: call, w: w, limit: usualLimit}
	if call.IsSet("limit") {
		if q.limit, err = strconv.Atoi(call.String("limit")); err != nil || q.limit < 0 {
			return command.Usagef("-limit takes a number of rows, not %q", call.String("limit"))
		} else if q.limit == 0 {
			q.limit = math.MaxInt
		}
	}
	if call.IsSet("select") && (call.IsSet("group") || call.IsSet("sum")) {
		return command.Usagef("-select shows single instances, so it cannot be combined with -group or -sum")
	}
	return withHeap(call, func(heap *objects.Heap) error {
		q.heap = heap
		switch option {
		case "threads":
			return q.threads()
		case "query":
			return q.query()
		}
		node, namesakes, err := heap.Find(call.String(option))
		if len(namesakes) > 1 {
			q.warnOfNamesakes(namesakes)
		}
		if err != nil {
			return err
		}
		return q.object(option, node)
	})
}

func (q *question) warnOfNamesakes(classes []uint32) {
	var addresses []string
	for _, class := range classes[:min(len(classes), q.limit)] {
		addresses = append(addresses, q.heap.Address(class))
	}
	q.call.Warn("%d loaders define that class, and this is the one that retains most. In place of its name, give: %s",
		len(classes), strings.Join(addresses, " "))
}

// withHeap loads the heap of the one pid or dump on the command line.
func withHeap(call *command.Call, use func(*objects.Heap) error) error {
	if call.NArg() != 1 {
		return command.Usagef("give one pid or heap dump")
	}
	meter := newProgress(call.Stderr)
	defer meter.clear()
	s, err := openDump(call, call.Args().First(), meter)
	if err != nil {
		return err
	}
	defer s.Close()
	heap, err := s.Heap(meter.bar)
	if err != nil {
		return err
	}
	meter.clear()
	if heap.Flaw != "" {
		call.Warn("%s is incomplete: %s", s.Name(), heap.Flaw)
	}
	return use(heap)
}

func (q *question) line(format string, args ...any) {
	fmt.Fprintln(&q.text, output.Text(fmt.Sprintf(format, args...)))
}

// write prints the answer, with a warning if the limit has left rows out.
func (q *question) write(document output.Record, table output.Table, leftOut int) error {
	if err := q.heap.Err(); err != nil {
		return err
	}
	if leftOut > 0 {
		defer q.call.Warn("%d more are left out; -limit 0 shows all", leftOut)
	}
	if q.w.Format == output.Plain {
		return q.w.Print(&q.text)
	}
	return q.w.Write(append(document, output.Field{Name: "left_out", Value: leftOut}), table)
}

func place(address string, retained uint64) string {
	return fmt.Sprintf("(%s, retains %s)", address, output.Bytes(retained))
}

func memberValue(m browse.Member) string {
	if m.Address == nil {
		return m.Value
	}
	return m.Value + "  " + place(*m.Address, *m.Retained)
}

func (q *question) object(option string, node uint32) error {
	const longestText = 1 << 20
	o, value := q.heap.Object(node), q.heap.DescribeNode(node)
	if q.heap.IsString(node) {
		value = strconv.Quote(q.heap.Text(node, longestText))
	}
	document := output.Record{{Name: "object", Value: o}, {Name: "value", Value: value}}
	q.line("%s  %s", o.Class, place(o.Address, o.Retained))
	if !q.heap.Reachable(node) {
		q.line("It is garbage, or only softly or weakly reachable.")
	}
	list := browse.Members
	name := "members"
	format := "  %s = %s"
	switch {
	case option == "paths":
		return q.paths(document, node)
	case option == "referrers":
		list = browse.Referrers
		name, format = option, "  %s of %s"
	case q.heap.IsString(node):
		q.line("%s", value)
	}
	members, total := list(q.heap, node, q.limit)
	for _, m := range members {
		q.line(format, m.Name, memberValue(m))
	}
	document = append(document, output.Field{Name: name, Value: output.List(members)})
	return q.write(document, output.TableOf("", members), total-len(members))
}

func (q *question) paths(document output.Record, node uint32) error {
	type row struct {
		Path int `json:"path"`
		objects.Step
	}
	var rows []row
	paths, more := browse.Paths(q.heap, node, q.limit)
	for i, path := range paths {
		q.line("")
		for _, line := range objects.PathLines(path) {
			q.line("%s", line)
		}
		for _, step := range path {
			rows = append(rows, row{i + 1, step})
		}
	}
	document = append(document, output.Field{Name: "paths", Value: output.List(paths)})
	return q.write(document, output.TableOf("", rows), more)
}

func (q *question) threads() error {
	type row struct {
		Thread string `json:"thread"`
		Depth  int    `json:"depth"`
		Method string `json:"method"`
		browse.Member
	}
	var rows []row
	threads := browse.Threads(q.heap)
	for _, t := range threads {
		q.line("%q  %s", t.Name, place(t.Address, t.Retained))
		for depth, frame := range t.Frames {
			q.line("    at %s", frame.Method)
			if len(frame.Locals) == 0 {
				rows = append(rows, row{Thread: t.Name, Depth: depth, Method: frame.Method})
			}
			for _, local := range frame.Locals {
				q.line("        %s", memberValue(local))
				rows = append(rows, row{t.Name, depth, frame.Method, local})
			}
		}
		q.line("")
	}
	return q.write(output.Record{{Name: "threads", Value: output.List(threads)}}, output.TableOf("", rows), 0)
}

func (q *question) query() error {
	option := q.call.String
	asked := query.Query{
		Class: option("query"), Where: option("where"), Select: option("select"), Group: option("group"),
		Sum: option("sum"), Limit: q.limit,
	}
	r, err := asked.Run(q.heap)
	if err != nil {
		return err
	}
	if !asked.HasTotals() {
		q.line("%-18s %10s  %s", "address", "retained", "value")
		for _, instance := range r.Instances {
			q.line("%-18s %10s  %s", instance.Address, output.Bytes(instance.Retained), output.Shown(instance.Value))
		}
		document := output.Record{{Name: "instances", Value: output.List(r.Instances)}}
		return q.write(document, output.TableOf("", r.Instances), r.Rows-len(r.Instances))
	}
	const columns = "%12v %10s %16s  %s"
	q.line(columns, "instances", "shallow", "sum", "group")
	for _, g := range r.Groups {
		q.line(columns, g.Instances, output.Bytes(g.Shallow), output.Shown(g.Sum), output.Shown(g.Key))
	}
	document := output.Record{{Name: "groups", Value: output.List(r.Groups)}}
	return q.write(document, output.TableOf("", r.Groups), r.Rows-len(r.Groups))
}
