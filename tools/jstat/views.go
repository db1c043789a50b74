package jstat

import (
	"strings"
)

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
		{
			name: "classload", help: "HotSpot's counts and times for each step of class loading",
			build: classLoadColumns, unlisted: true,
		},
		{name: "compiler", help: "Compilations and their failures", build: compilerColumns},
		{
			name: "gc", help: "Capacity and use of each space in KB, and the collections",
			titles: "S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT" + full,
		},
		{
			name: "gccapacity", help: "Least, greatest and present capacities",
			titles: "NGCMN NGCMX NGC S0C S1C EC OGCMN OGCMX OGC OC " + metaspace + " YGC FGC CGC",
		},
		{
			name: "gccause", help: "As -gcutil, with the causes of the last and the present collection",
			titles: utilization + " LGCC GCC",
		},
		{name: "gcmetacapacity", help: "Capacities of metaspace", titles: metaspace + " YGC" + full},
		{
			name: "gcnew", help: "The young generation and its tenuring",
			titles: "S0C S1C S0U S1U TT MTT DSS EC EU YGC YGCT",
		},
		{
			name: "gcnewcapacity", help: "Capacities of the young generation",
			titles: "NGCMN NGCMX NGC S0CMX S0C S1CMX S1C ECMX EC YGC FGC CGC",
		},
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
		count("Shared", 5, "java.cls.sharedLoadedClasses"),
		size("Kbytes", 7, cls+"sharedLoadedBytes"), took("LoadTime", cls+"sharedClassLoadTime"),
		count("SysClass", 5, "java.cls.loadedClasses"),
		size("Kbytes", 7, cls+"sysClassBytes"), took("LoadTime", cls+"sysClassLoadTime"),
		took("Lookup", cls+"lookupSysClassTime"), took("Parse", cls+"parseClassTime.self"),
		// The JDK, too, repeats this time here.
		count("Linked", 5, cls+"linkedClasses"), took("Time", cls+"classInitTime.self"),
		count("Verified", 5, cls+"verifiedClasses"), took("Time", cls+"classVerifyTime.self"),
		count("AppClass", 5, cls+"appClassLoadCount"),
		size("Kbytes", 7, cls+"appClassBytes"), took("AppCL", cls+"appClassLoadTime"),
		count("DefineClass", 5, cls+"defineAppClasses"), took("Time", cls+"defineAppClassTime.self"),
		count("FindClass", 5, "sun.classloader.findClasses"), took("Time", "sun.classloader.findClassTime"),
		took("Delegation", "sun.classloader.parentDelegationTime"),
		took("URLCL Read", "sun.urlClassLoader.readClassBytesTime"),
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
