// Package growth compares two class histograms.
package growth

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	pb "govm/proto/govmv1"
	"govm/tools/output"
)

// Side is one of the two histograms.
type Side struct {
	Source    string
	Histogram *pb.Histogram
	// Partial says that nothing is known of a class without a row, as after head(1).
	Partial bool
	// Caveat is what a reader must know of the source, or empty.
	Caveat string
}

// Change is that of a class, or of the whole heap.
type Change struct {
	Class        string `json:"class,omitempty"`
	Bytes        int64  `json:"bytes_change"`
	Instances    int64  `json:"instances_change"`
	OldBytes     int64  `json:"old_bytes"`
	NewBytes     int64  `json:"new_bytes"`
	OldInstances int64  `json:"old_instances"`
	NewInstances int64  `json:"new_instances"`
}

// Report has the classes that changed, from the one that grew most to the one that shrank most.
type Report struct {
	Old        string   `json:"old"`
	New        string   `json:"new"`
	Incomplete bool     `json:"incomplete"`
	Total      Change   `json:"total"`
	Classes    []Change `json:"classes"`
}

// Compare joins the rows by class name. A hidden class's number and address differ from run to run, and are dropped.
func Compare(before, after Side) *Report {
	r := &Report{
		Old: before.Source, New: after.Source, Incomplete: before.Caveat+after.Caveat != "", Classes: []Change{},
	}
	hidden := regexp.MustCompile(`(\$\d+)?/(0x[0-9a-f]+|\d+)`)
	sums := map[string]Change{}
	for i, side := range []Side{before, after} {
		for _, row := range side.Histogram.Rows {
			name := hidden.ReplaceAllString(row.ClassName, "")
			c := sums[name]
			c.Class = name
			if i == 0 {
				c.add(Change{OldBytes: int64(row.Bytes), OldInstances: int64(row.Instances)})
			} else {
				c.add(Change{NewBytes: int64(row.Bytes), NewInstances: int64(row.Instances)})
			}
			sums[name] = c
		}
	}
	for _, c := range sums {
		if before.Partial && c.OldInstances == 0 || after.Partial && c.NewInstances == 0 {
			continue
		}
		r.Total.add(c)
		if c.Bytes != 0 || c.Instances != 0 {
			r.Classes = append(r.Classes, c)
		}
	}
	slices.SortFunc(r.Classes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.Class, b.Class))
	})
	return r
}

func (c *Change) add(more Change) {
	c.OldBytes, c.OldInstances = c.OldBytes+more.OldBytes, c.OldInstances+more.OldInstances
	c.NewBytes, c.NewInstances = c.NewBytes+more.NewBytes, c.NewInstances+more.NewInstances
	c.Bytes, c.Instances = c.NewBytes-c.OldBytes, c.NewInstances-c.OldInstances
}

// Write prints the report in the writer's format.
func (r *Report) Write(w *output.Writer) error {
	if w.Format != output.Plain {
		return w.Write(r, output.TableOf("", r.Classes))
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "%14s %13s %14s %13s  %s\n", "bytes +/-", "instances +/-",
		"bytes now", "instances now", "class name")
	total := r.Total
	total.Class = "Total"
	for _, c := range append(slices.Clip(r.Classes), total) {
		fmt.Fprintf(&b, "%+14d %+13d %14d %13d  %s\n",
			c.Bytes, c.Instances, c.NewBytes, c.NewInstances, output.Text(c.Class))
	}
	return w.Print(&b)
}
