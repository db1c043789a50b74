package jstat

import (
	"encoding/json"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
	"govm/tools/output"
	named "govm/tools/view"
)

// namesOf makes the titles unique: one that occurs twice, such as Bytes, follows the last one that does not.
func namesOf(columns []column) []string {
	uses := map[string]int{}
	for _, c := range columns {
		uses[c.title]++
	}
	names, subject := make([]string, len(columns)), ""
	for i, c := range columns {
		names[i] = subject + c.title
		if uses[c.title] == 1 {
			names[i], subject = c.title, c.title
		}
	}
	return names
}

func writeColumns(w *output.Writer, columns []column) printer {
	names := namesOf(columns)
	return func(sample *pb.Counters) error {
		counters, record := perfdata.NewIndex(sample), make(output.Record, len(columns))
		for i, c := range columns {
			record[i].Name = names[i]
			if counter, ok := counters[c.text]; ok {
				record[i].Value = counter.GetText()
			} else if cell := c.cell(counters); cell != "-" {
				record[i].Value = json.Number(cell)
			}
		}
		return w.Sample(record)
	}
}

func (s selection) write(w *output.Writer, option string) printer {
	return func(sample *pb.Counters) error {
		switch option {
		case "snap":
			values := named.Values(s.of(sample))
			return w.Write(values, values.Table().Upright())
		case "list":
			type name struct {
				Name string `json:"name"`
			}
			var names []name
			for _, counter := range s.of(sample) {
				names = append(names, name{counter.Name})
			}
			return output.WriteEach(w, names)
		}
		return w.Sample(named.Values(s.changing(sample)))
	}
}
