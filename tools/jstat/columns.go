package jstat

import (
	"math"
	"strconv"
	"strings"
	"time"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// column is one of jstat's. Its value is a number, which is NaN if a counter is missing, or a text counter.
type column struct {
	title    string
	width    int
	decimals int
	number   formula
	text     string
	// A text column has its title and values on the left whatever this says.
	titleAt alignment
}

type alignment int

const (
	centre alignment = iota
	left
	right
)

type formula func(perfdata.Index) float64

// sum adds counters.
func sum(names ...string) formula {
	return func(counters perfdata.Index) (total float64) {
		for _, name := range names {
			value, ok := counters[name].GetValue().(*pb.Counter_Number)
			if !ok {
				return math.NaN()
			}
			total += float64(value.Number)
		}
		return total
	}
}

func count(title string, width int, names ...string) column {
	return column{title: title, width: width, number: sum(names...)}
}

func size(title string, width int, names ...string) column {
	return column{title: title, width: width, decimals: 1, number: func(c perfdata.Index) float64 {
		return sum(names...)(c) / 1024
	}}
}

func seconds(title string, width, decimals int, ticks formula) column {
	return column{title: title, width: width, decimals: decimals, number: func(c perfdata.Index) float64 {
		return ticks(c) / sum("sun.os.hrt.frequency")(c)
	}}
}

func percentage(title, area string) column {
	return column{title: title, width: 6, decimals: 2, number: func(c perfdata.Index) float64 {
		capacity, used := sum(area+".capacity")(c), sum(area+".used")(c)
		return (1 - (capacity-used)/capacity) * 100 // the JDK's order of operations decides the last digit
	}}
}

// timestamp is the VM's uptime. HotSpot 25 has no counter for it.
func timestamp() column {
	c := seconds("Timestamp", 15, 1, sum("sun.os.hrt.ticks"))
	ticks := c.number
	c.titleAt, c.number = left, func(counters perfdata.Index) float64 {
		if uptime := ticks(counters); !math.IsNaN(uptime) {
			return uptime
		}
		return (float64(time.Now().UnixMilli()) - sum("sun.rt.createVmBeginTime")(counters)) / 1000
	}
	return c
}

// gcColumns returns the columns of the -gc options by title.
func gcColumns() map[string]column {
	const young, old, policy = "sun.gc.generation.0", "sun.gc.generation.1", "sun.gc.policy."
	all := []column{
		count("TT", 2, policy+"tenuringThreshold"), count("MTT", 2, policy+"maxTenuringThreshold"),
		size("DSS", 11, policy+"desiredSurvivorSize"),
		{title: "LGCC", width: 20, text: "sun.gc.lastCause"},
		{title: "GCC", width: 20, text: "sun.gc.cause"},
		seconds("GCT", 9, 3, func(c perfdata.Index) (ticks float64) {
			for i := range 3 {
				ticks += float64(c["sun.gc.collector."+strconv.Itoa(i)+".time"].GetNumber())
			}
			return ticks
		}),
	}
	for _, area := range []struct {
		title, name string
		width       int
	}{
		{"NG", young, 12}, {"E", young + ".space.0", 12},
		{"S0", young + ".space.1", 11}, {"S1", young + ".space.2", 11},
		{"OG", old, 12}, {"O", old + ".space.0", 12},
		{"M", "sun.gc.metaspace", 10}, {"CCS", "sun.gc.compressedclassspace", 9},
	} {
		all = append(all, percentage(area.title, area.name),
			size(area.title+"C", area.width, area.name+".capacity"),
			size(area.title+"U", area.width, area.name+".used"))
		for suffix, counter := range map[string]string{"MN": ".minCapacity", "MX": ".maxCapacity"} {
			title := strings.Replace(area.title+"C"+suffix, "CCSC", "CCS", 1)
			all = append(all, size(title, area.width, area.name+counter))
		}
	}
	for i, title := range []string{"YGC", "FGC", "CGC"} {
		collector := "sun.gc.collector." + strconv.Itoa(i)
		all = append(all,
			count(title, []int{6, 5, 5}[i], collector+".invocations"), seconds(title+"T", 9, 3, sum(collector+".time")))
	}
	byTitle := make(map[string]column, len(all))
	for _, c := range all {
		byTitle[c.title] = c
	}
	return byTitle
}
