package launcher

import (
	"fmt"
	"strconv"
	"strings"

	"govm/vmd/flags"
)

// modernSpelling returns the VM's name for an option that only the launcher knows, or "".
func modernSpelling(option string) string {
	switch option {
	case "-noverify":
		return "-Xverify:none"
	case "-verify", "-Xfuture":
		return "-Xverify:all"
	case "-verifyremote":
		return "-Xverify:remote"
	case "-verbosegc":
		return "-verbose:gc"
	case "-noclassgc":
		return "-Xnoclassgc"
	case "-Xdiag":
		return "-Dsun.java.launcher.diag=true"
	}
	if strings.HasPrefix(option, "-mx") || strings.HasPrefix(option, "-ms") || strings.HasPrefix(option, "-ss") {
		return "-X" + option[1:]
	}
	return ""
}

// flagsFor returns the -XX settings that an option stands for, or nil if it is of another kind.
func flagsFor(option string) []string {
	if setting, ok := strings.CutPrefix(option, "-XX:"); ok {
		return []string{setting}
	}
	if file, ok := strings.CutPrefix(option, "-Xloggc:"); ok {
		return []string{"GCLogFile=" + file, "+PrintGC", "+PrintGCTimeStamps"}
	}
	if size, ok := strings.CutPrefix(option, "-Xmaxjitcodesize"); ok {
		return []string{"ReservedCodeCacheSize=" + size}
	}
	if fraction, ok := strings.CutPrefix(option, "-Xminf"); ok {
		return []string{"MinHeapFreeRatio=" + percent(fraction)}
	}
	if fraction, ok := strings.CutPrefix(option, "-Xmaxf"); ok {
		return []string{"MaxHeapFreeRatio=" + percent(fraction)}
	}
	switch option {
	case "-Xint":
		return []string{"-UseCompiler"}
	case "-Xcomp":
		return []string{"-UseInterpreter"}
	case "-Xbatch":
		return []string{"-BackgroundCompilation"}
	case "-Xmixed":
		return []string{"+UseCompiler", "+UseInterpreter"}
	case "-Xdebug", "-Xnoagent":
		return []string{}
	case "-Xshare:off":
		return []string{"-UseSharedSpaces", "-RequireSharedSpaces"}
	case "-Xshare:on":
		return []string{"+UseSharedSpaces", "+RequireSharedSpaces"}
	case "-Xshare:auto":
		return []string{"+UseSharedSpaces", "-RequireSharedSpaces"}
	case "-Xshare:dump":
		return []string{"+DumpSharedSpaces"}
	case "-Xshare:fill":
		return []string{"+UseSharedSpaces", "+RequireSharedSpaces", "+FillSharedSpaces", "-BackgroundCompilation"}
	case "-Xshare:list":
		return []string{"+PrintSharedArchiveAndExit"}
	case "-Xnoclassgc":
		return []string{"-ClassUnloading"}
	case "-Xcheck:jni":
		return []string{"+CheckJNICalls"}
	case "-Xrs":
		return []string{"+ReduceSignalUsage"}
	case "-verbose:gc":
		return []string{"+PrintGC"}
	case "-Xverify", "-Xverify:all":
		return []string{"+BytecodeVerificationLocal", "+BytecodeVerificationRemote"}
	case "-Xverify:remote":
		return []string{"-BytecodeVerificationLocal", "+BytecodeVerificationRemote"}
	case "-Xverify:none":
		return []string{"-BytecodeVerificationLocal", "-BytecodeVerificationRemote"}
	}
	const prefix = len("-Xmx")
	switch size := option[min(prefix, len(option)):]; option[:len(option)-len(size)] {
	case "-Xmx":
		return []string{"MaxHeapSize=" + size}
	case "-Xms":
		return []string{"InitialHeapSize=" + size, "MinHeapSize=" + size}
	case "-Xmn":
		return []string{"NewSize=" + size, "MaxNewSize=" + size}
	case "-Xss":
		if bytes, err := flags.ParseSize(size); err == nil { // the flag counts kilobytes
			size = fmt.Sprint(bytes/1024 + min(bytes%1024, 1))
		}
		return []string{"ThreadStackSize=" + size}
	}
	return nil
}

// percent leaves what is no number for the flag to refuse.
func percent(fraction string) string {
	value, err := strconv.ParseFloat(fraction, 64)
	if err != nil {
		return fraction
	}
	return strconv.FormatFloat(100*value, 'f', 0, 64)
}
