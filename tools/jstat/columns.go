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
	return column{title: title, width: width, decimals: 1, number: func(c perfdata.Index) float64 { return sum(names...)(c) / 1024 }}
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
		count("TT", 2, policy+"tenuringThreshold"), count("MTT", 2, policy+"maxTenuringThreshold"), size("DSS", 11, policy+"desiredSurvivorSize"),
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
		{"NG", young, 12}, {"E", young + ".space.0", 12}, {"S0", young + ".space.1", 11}, {"S1", young + ".space.2", 11},
		{"OG", old, 12}, {"O", old + ".space.0", 12}, {"M", "sun.gc.metaspace", 10}, {"CCS", "sun.gc.compressedclassspace", 9},
	} {
		all = append(all, percentage(area.title, area.name),
			size(area.title+"C", area.width, area.name+".capacity"), size(area.title+"U", area.width, area.name+".used"))
		for suffix, counter := range map[string]string{"MN": ".minCapacity", "MX": ".maxCapacity"} {
			title := strings.Replace(area.title+"C"+suffix, "CCSC", "CCS", 1)
			all = append(all, size(title, area.width, area.name+counter))
		}
	}
	for i, title := range []string{"YGC", "FGC", "CGC"} {
		collector := "sun.gc.collector." + strconv.Itoa(i)
		all = append(all, count(title, []int{6, 5, 5}[i], collector+".invocations"), seconds(title+"T", 9, 3, sum(collector+".time")))
	}
	byTitle := make(map[string]column, len(all))
	for _, c := range all {
		byTitle[c.title] = c
	}
	return byTitle
}

// view is an option that chooses columns.
type view struct {
	name, help string
	// titles picks from gcColumns; the other views have a function.
	titles string
	build  func() []column
	// unlisted keeps it out of -options.
	unlisted bool
}

func views() []view {
	const full, metaspace = " FGC FGCT CGC CGCT GCT", "MCMN MCMX MC CCSMN CCSMX CCSC"
	const utilization = "S0 S1 E O M CCS YGC YGCT" + full
	return []view{
		{name: "class", help: "Classes loaded and unloaded", build: classColumns},
		{name: "classload", help: "HotSpot's counts and times for each step of class loading", build: classLoadColumns, unlisted: true},
		{name: "compiler", help: "Compilations and their failures", build: compilerColumns},
		{name: "gc", help: "Capacity and use of each space in KB, and the collections", titles: "S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT" + full},
		{name: "gccapacity", help: "Least, greatest and present capacities", titles: "NGCMN NGCMX NGC S0C S1C EC OGCMN OGCMX OGC OC " + metaspace + " YGC FGC CGC"},
		{name: "gccause", help: "As -gcutil, with the causes of the last and the present collection", titles: utilization + " LGCC GCC"},
		{name: "gcmetacapacity", help: "Capacities of metaspace", titles: metaspace + " YGC" + full},
		{name: "gcnew", help: "The young generation and its tenuring", titles: "S0C S1C S0U S1U TT MTT DSS EC EU YGC YGCT"},
		{name: "gcnewcapacity", help: "Capacities of the young generation", titles: "NGCMN NGCMX NGC S0CMX S0C S1CMX S1C ECMX EC YGC FGC CGC"},
		{name: "gcold", help: "The old generation and metaspace", titles: "MC MU CCSC CCSU OC OU YGC" + full},
		{name: "gcoldcapacity", help: "Capacities of the old generation", titles: "OGCMN OGCMX OGC OC YGC" + full},
		{name: "gcutil", help: "Use of each space in percent, and the collections", titles: utilization},
		{name: "printcompilation", help: "The last method compiled", build: func() []column {
			return []column{
				count("Compiled", 6, "sun.ci.totalCompiles"), count("Size", 6, "sun.ci.lastSize"),
				count("Type", 4, "sun.ci.lastType"), {title: "Method", text: "sun.ci.lastMethod"},
			}
		}},
	}
}

func (v view) columns() (columns []column) {
	if v.build != nil {
		return v.build()
	}
	known := gcColumns()
	for title := range strings.FieldsSeq(v.titles) {
		c := known[title]
		if v.name == "gccapacity" && title == "S1C" { // a slip in the JDK that scripts have come to see
			c.titleAt = left
		}
		columns = append(columns, c)
	}
	return columns
}

func classColumns() []column {
	return []column{
		count("Loaded", 5, "java.cls.loadedClasses", "java.cls.sharedLoadedClasses"),
		size("Bytes", 7, "sun.cls.loadedBytes", "sun.cls.sharedLoadedBytes"),
		count("Unloaded", 5, "java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses"),
		size("Bytes", 7, "sun.cls.unloadedBytes", "sun.cls.sharedUnloadedBytes"),
		seconds("Time", 10, 2, sum("sun.cls.time")),
	}
}

func classLoadColumns() []column {
	const cls = "sun.cls."
	took := func(title, name string) column { return seconds(title, 10, 3, sum(name)) }
	columns := []column{
		classColumns()[0], took("Time", cls+"time"),
		count("Inited", 5, cls+"initializedClasses"), took("Time", cls+"classInitTime.self"),
		count("Shared", 5, "java.cls.sharedLoadedClasses"), size("Kbytes", 7, cls+"sharedLoadedBytes"), took("LoadTime", cls+"sharedClassLoadTime"),
		count("SysClass", 5, "java.cls.loadedClasses"), size("Kbytes", 7, cls+"sysClassBytes"), took("LoadTime", cls+"sysClassLoadTime"),
		took("Lookup", cls+"lookupSysClassTime"), took("Parse", cls+"parseClassTime.self"),
		count("Linked", 5, cls+"linkedClasses"), took("Time", cls+"classInitTime.self"), // the JDK, too, repeats this time here
		count("Verified", 5, cls+"verifiedClasses"), took("Time", cls+"classVerifyTime.self"),
		count("AppClass", 5, cls+"appClassLoadCount"), size("Kbytes", 7, cls+"appClassBytes"), took("AppCL", cls+"appClassLoadTime"),
		count("DefineClass", 5, cls+"defineAppClasses"), took("Time", cls+"defineAppClassTime.self"),
		count("FindClass", 5, "sun.classloader.findClasses"), took("Time", "sun.classloader.findClassTime"),
		took("Delegation", "sun.classloader.parentDelegationTime"), took("URLCL Read", "sun.urlClassLoader.readClassBytesTime"),
	}
	for i := range columns {
		columns[i].titleAt = right
	}
	return columns
}

func compilerColumns() []column {
	return []column{
		count("Compiled", 6, "sun.ci.totalCompiles"), count("Failed", 6, "sun.ci.totalBailouts"),
		count("Invalid", 6, "sun.ci.totalInvalidates"), seconds("Time", 8, 2, sum("java.ci.totalTime")),
		count("FailedType", 4, "sun.ci.lastFailedType"), {title: "FailedMethod", text: "sun.ci.lastFailedMethod"},
	}
}
