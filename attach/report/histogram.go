// Package report renders the messages of govm.v1 as the text that HotSpot 17 prints, and parses
// the text of HotSpot 8 to 25 into them.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	pb "govm/proto/govmv1"
)

// SortHistogram orders the rows by falling bytes, then by name.
func SortHistogram(histogram *pb.Histogram) {
	slices.SortFunc(histogram.Rows, func(a, b *pb.Histogram_Row) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), strings.Compare(a.ClassName, b.ClassName))
	})
}

// HistogramHeader stands above the rows.
const HistogramHeader = " num     #instances         #bytes  class name (module)\n" +
	"-------------------------------------------------------\n"

// Histogram renders what jmap -histo prints.
func Histogram(histogram *pb.Histogram) []byte {
	var b bytes.Buffer
	var instances, size uint64
	b.WriteString(HistogramHeader)
	for i, row := range histogram.Rows {
		fmt.Fprintf(&b, "%4d: %13d %14d  %s", i+1, row.Instances, row.Bytes, row.ClassName)
		if row.Module != "" {
			fmt.Fprintf(&b, " (%s)", row.Module)
		}
		b.WriteByte('\n')
		instances += row.Instances
		size += row.Bytes
	}
	fmt.Fprintf(&b, "Total %13d %14d\n", instances, size)
	return b.Bytes()
}

// ParseHistogram reads what jmap -histo prints.
// It skips lines that are not rows, and checks the rows against the total.
func ParseHistogram(text string) (*pb.Histogram, error) {
	histogram, complete := ScanHistogram(Lines(text))
	if !complete {
		return nil, fmt.Errorf("not a complete histogram: %s", Excerpt(text))
	}
	return histogram, nil
}

// ScanHistogram reads rows up to the first total, and tells whether they add up to it.
func ScanHistogram(lines iter.Seq[string]) (histogram *pb.Histogram, complete bool) {
	histogram = &pb.Histogram{}
	var sum uint64
	for line := range lines {
		rank, rest := cutWord(line)
		first, rest := cutWord(rest)
		second, name := cutWord(rest)
		instances, err1 := strconv.ParseUint(first, 10, 64)
		size, err2 := strconv.ParseUint(second, 10, 64)
		switch {
		case err1 != nil || err2 != nil:
		case rank == "Total":
			return histogram, size == sum
		case strings.HasSuffix(rank, ":") && strings.Trim(rank, "0123456789") == ":":
			row := &pb.Histogram_Row{ClassName: strings.TrimLeft(name, " "), Instances: instances, Bytes: size}
			class, module, ok := CutLast(row.ClassName, " (")
			if ok && strings.HasSuffix(module, ")") && module != ")" {
				row.ClassName, row.Module = class, strings.TrimSuffix(module, ")")
			}
			histogram.Rows = append(histogram.Rows, row)
			sum += size
		}
	}
	return histogram, false
}

// ParseFinalizers reads GC.finalizer_info, which has no sizes.
func ParseFinalizers(text string) (*pb.Histogram, error) {
	if !strings.Contains(text, "nstances waiting for finalization") {
		return nil, fmt.Errorf("not a list of finalizers: %s", Excerpt(text))
	}
	waiting := &pb.Histogram{}
	for line := range Lines(text) {
		count, name := cutWord(line)
		if instances, err := strconv.ParseUint(count, 10, 64); err == nil {
			row := &pb.Histogram_Row{ClassName: strings.TrimSpace(name), Instances: instances}
			waiting.Rows = append(waiting.Rows, row)
		}
	}
	return waiting, nil
}

// Finalizers renders GC.finalizer_info from the instances of each class that wait for finalization.
func Finalizers(waiting *pb.Histogram) []byte {
	if len(waiting.GetRows()) == 0 {
		return []byte("No instances waiting for finalization found\n")
	}
	b := []byte("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n")
	rows := slices.SortedStableFunc(slices.Values(waiting.Rows), func(a, b *pb.Histogram_Row) int {
		return cmp.Compare(b.Instances, a.Instances)
	})
	for _, row := range rows {
		b = fmt.Appendf(b, "%10d  %s\n", row.Instances, row.ClassName)
	}
	return b
}
