// Package view gives what a VM says of itself the names that scripts see, which are the same in every tool.
package view

import (
	"encoding/json"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/output"
)

// Part is one member of a report's JSON object, and the same as a table.
type Part struct {
	output.Field
	Table output.Table
}

// Write prints a VM's report. Several parts share one CSV table, of their first two columns: a name and a value.
func Write(w *output.Writer, pid int, parts ...Part) error {
	document, tables := output.Record{{Name: "pid", Value: pid}}, []output.Table{}
	merged := output.Table{Columns: []string{"pid", "section", "name", "value"}}
	for _, part := range parts {
		document = append(document, part.Field)
		if len(parts) > 1 {
			part.Table.Title = part.Name
			for _, row := range part.Table.Rows {
				merged.Rows = append(merged.Rows, []output.Cell{pid, part.Name, row[0], row[1]})
			}
		}
		tables = append(tables, part.Table.With("pid", pid))
	}
	if len(parts) > 1 && w.Format == output.CSV {
		return w.Write(document, merged)
	}
	return w.Write(document, tables...)
}

// Object is a part of named values.
func Object(name string, values output.Record) Part {
	return Part{output.Field{Name: name, Value: values}, values.Table().Upright()}
}

// List is a part with an object for each row.
func List[Row any](name string, rows []Row) Part {
	return Part{output.Field{Name: name, Value: output.List(rows)}, output.TableOf("", rows)}
}

// Properties is sorted by name.
func Properties(properties *pb.Properties) Part {
	values := output.Record{}
	for _, entry := range properties.Entries {
		values = append(values, output.Field{Name: entry.Key, Value: entry.Value})
	}
	slices.SortFunc(values, func(a, b output.Field) int { return strings.Compare(a.Name, b.Name) })
	return Object("properties", values)
}

// Values has each counter under its name.
func Values(counters []*pb.Counter) output.Record {
	values := make(output.Record, len(counters))
	for i, counter := range counters {
		values[i] = output.Field{Name: counter.Name, Value: counter.GetNumber()}
		if text, ok := counter.Value.(*pb.Counter_Text); ok {
			values[i].Value = text.Text
		}
	}
	return values
}

type flag struct {
	Name       string      `json:"name"`
	Value      output.Cell `json:"value"`
	Type       *string     `json:"type"`
	Origin     *string     `json:"origin"`
	Manageable bool        `json:"manageable"`
}

// Flags gives each value its JSON type. Unless all are wanted, it leaves out those that have their default.
func Flags(flags []*pb.Flag, all bool) Part {
	var rows []flag
	for _, f := range flags {
		if !all && f.Origin == pb.Flag_DEFAULT {
			continue
		}
		row := flag{Name: f.Name, Value: f.Value, Type: output.Optional(f.Type), Manageable: f.Manageable}
		if number := strings.Replace(f.Value, ",", ".", 1); f.Type == "bool" {
			row.Value = f.Value == "true"
		} else if !strings.HasPrefix(f.Type, "ccstr") &&
			strings.Trim(number, "-.0123456789") == "" && json.Valid([]byte(number)) {
			row.Value = json.Number(number)
		}
		if f.Origin != pb.Flag_ORIGIN_UNSPECIFIED {
			row.Origin = new(strings.ToLower(f.Origin.String()))
		}
		rows = append(rows, row)
	}
	return List("flags", rows)
}

// CommandLine reads the answer to VM.command_line.
func CommandLine(text string) Part {
	after := func(label string) *string {
		_, rest, _ := strings.Cut(text, "\n"+label+": ")
		for _, next := range [...]string{"jvm_args", "java_command", "java_class_path", "Launcher Type"} {
			rest, _, _ = strings.Cut(rest, "\n"+next)
		}
		rest = strings.TrimSpace(rest)
		if rest == "<unknown>" || rest == "<not set>" {
			return nil
		}
		return output.Optional(rest)
	}
	return Object("command_line", output.Record{
		{Name: "vm_options", Value: after("jvm_args")}, {Name: "command", Value: after("java_command")},
		{Name: "class_path", Value: after("java_class_path (initial)")},
	})
}

// ParseVersion reads the answer to VM.version.
func ParseVersion(text string) (vm, version, jdk string) {
	first, jdk, _ := strings.Cut(strings.TrimSpace(text), "\nJDK ")
	vm, version, _ = strings.Cut(first, " version ")
	return vm, version, jdk
}
