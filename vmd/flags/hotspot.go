package flags

// This file is about HotSpot's flags that have no row in table.go. Most only tune HotSpot's insides, and are ignored.
// Nothing here runs unless such a flag is given.

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

//go:embed hotspot.txt
var hotspotFlags string

// hotspotType returns the type that hotspot.txt gives a flag, or "" if HotSpot has none of that name.
func hotspotType(name string) string {
	for line := range strings.Lines(hotspotFlags) {
		if !strings.Contains(line, name) || line[0] == '#' {
			continue
		}
		if words := strings.Fields(line); len(words) > 1 && slices.Contains(words[1:], name) {
			return words[0]
		}
	}
	return ""
}

// hotspotField returns a place for the value of one of HotSpot's flags, or nil if it has none of that name.
func hotspotField(o option) field {
	switch hotspotType(o.name) {
	case "bool":
		return new(boolField)
	case "signed":
		return new(signedField)
	case "unsigned":
		return new(sizeField)
	case "decimal":
		return new(signedDecimalField)
	case "text":
		return new(textField)
	case "any": // an obsolete flag, whose value HotSpot does not read either
		if o.hasSign {
			return new(boolField)
		}
		return new(textField)
	}
	return nil
}

// synonym returns the flag of govmd's that does the work of one of HotSpot's, or "". Turning a boolean off leaves
// that flag alone, as it may be on for its own sake.
func synonym(o option) string {
	if o.hasSign && o.value == "false" && o.name != "CreateMinidumpOnCrash" {
		return ""
	}
	switch o.name {
	case "CreateMinidumpOnCrash":
		return "CreateCoredumpOnCrash"
	case "DefaultMaxRAMFraction":
		return "MaxRAMFraction"
	case "DumpPerfMapAtExit":
		return "WritePerfMap"
	case "ExplicitGCInvokesConcurrentAndUnloadsClasses":
		return "ExplicitGCInvokesConcurrent"
	case "ParallelCMSThreads", "ParallelMarkingThreads":
		return "ConcGCThreads"
	}
	return ""
}

// refusal says why govmd must not run without what a value asks for: the program would behave otherwise, or lose
// a safeguard. It returns "" for a value that may be ignored.
func refusal(name, value string) string {
	isOff := value == "false" || value == "0" || value == "0.000000" || value == ""
	var refused bool
	var reason string
	switch name {
	case "UseShenandoahGC":
		refused, reason = !isOff, "govmd has no such collector; the nearest is -XX:+UseZGC"
	case "UseEpsilonGC":
		refused, reason = !isOff, "govmd has no such collector; the nearest is -XX:+UseSerialGC with a large -Xmn"
	case "AbortVMOnException", "AbortVMOnSafepointTimeout", "AbortVMOnVMOperationTimeout", "SelfDestructTimer":
		refused, reason = !isOff, "govmd would not end the program as this asks"
	case "DiagnoseSyncOnValueBasedClasses":
		refused, reason = value == "1", "govmd would not end the program as this asks"
	case "PauseAtStartup", "PauseAtExit", "ShowMessageBoxOnError":
		refused, reason = !isOff, "govmd would not wait as this asks"
	case "MallocLimit", "MallocMaxTestWords":
		refused, reason = !isOff, "govmd cannot limit native memory"
	case "AllocateHeapAt":
		refused, reason = !isOff, "govmd cannot keep the heap in a file"
	case "DumpPrivateMappingsInCore", "DumpSharedMappingsInCore":
		refused, reason = isOff, "govmd leaves the content of a core dump to /proc/self/coredump_filter"
	case "AllowParallelDefineClass", "AlwaysLockClassLoader", "RelaxAccessControlCheck", "PreserveAllAnnotations":
		refused, reason = !isOff, "govmd loads and links classes by the standard rules only"
	case "RegisterFinalizersAtInit":
		refused, reason = isOff, "govmd finalizes only objects whose construction has begun"
	case "hashCode":
		refused, reason = value != "5" && value != "0", "govmd's identity hashes are always random"
	case "VMContinuations":
		refused, reason = isOff, "govmd's virtual threads always run on carriers"
	case "UseContainerCpuShares":
		refused, reason = !isOff, "govmd does not count processors by shares; use -XX:ActiveProcessorCount"
	case "WhiteBoxAPI":
		refused, reason = !isOff, "govmd lacks HotSpot's interface for tests"
	case "ReplayCompiles":
		refused, reason = !isOff, "govmd does not read HotSpot's files"
	case "AOTMode":
		refused, reason = value == "create", "govmd keeps its own start-up snapshot; use -Xshare:dump"
	}
	if !refused {
		return ""
	}
	return reason
}

// writesFile reports whether a flag asks for a file, which the user would miss only when it is needed.
func writesFile(name string) bool {
	switch name {
	case "HeapDumpBeforeFullGC", "HeapDumpAfterFullGC", "PerfDataSaveToFile", "PerfDataSaveFile", "LogVMOutput",
		"LogCompilation", "DumpLoadedClassList", "AOTCacheOutput":
		return true
	}
	return false
}

// parseHotSpots checks a setting of a flag that has no row.
func (s *Set) parseHotSpots(o option) (Warning, error) {
	value := hotspotField(o)
	if value == nil {
		return Warning{}, fmt.Errorf("%w VM option '%s'", ErrUnrecognized, strings.TrimLeft(o.text, "+-"))
	}
	if err := o.assign(value); err != nil {
		return Warning{}, err
	}
	delete(s.refused, o.name) // the last setting wins
	if reason := refusal(o.name, value.String()); reason != "" {
		if s.refused == nil {
			s.refused = map[string]Refusal{}
		}
		s.refused[o.name] = Refusal{"-XX:" + o.text, reason}
		return Warning{}, nil
	}
	if writesFile(o.name) && o.value != "false" && o.value != "" {
		return Warning{Text: "ignored, so no such file will be written"}, nil
	}
	return Warning{Text: NoSuchTuning, Tuning: true}, nil
}

// Refusal is an option that govmd can neither follow nor ignore.
type Refusal struct{ Option, Reason string }

// Refusals lists those that are still in force after all calls of Parse.
func (s *Set) Refusals() (refusals []Refusal) {
	for _, name := range slices.Sorted(maps.Keys(s.refused)) {
		refusals = append(refusals, s.refused[name])
	}
	return refusals
}
