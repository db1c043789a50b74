package gclog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"govm/vmd/flags"
)

// XlogHelp is the text of -Xlog:help.
const XlogHelp = `-Xlog[:WHAT[:WHERE[:DECORATORS[:OPTIONS]]]]    -Xlog:disable

WHAT        a list of TAG[+TAG...][*][=LEVEL], or all; * also takes messages with more tags
            messages: gc gc+init gc+start gc+task gc+phases gc+heap gc+heap+exit gc+metaspace gc+cpu
                      gc+marking gc+promotion gc+age (debug, trace) gc+ref (debug) class+load class+unload
                      jfr jfr+startup jfr+event jfr+system jfr+system+event
            levels: off trace debug info warning error
WHERE       stdout, stderr or file=PATH, in which %p is the pid and %t the time of start-up
DECORATORS  none, or a list of time utctime uptime timemillis uptimemillis timenanos uptimenanos
            hostname pid tid level tags; by default uptime,level,tags
OPTIONS     filecount=5,filesize=20m: how many old files to keep, and the size of a full one

Example: -Xlog:gc*,gc+age=trace:file=gc.log:time,tags:filecount=3,filesize=1m
`

// hotSpotTags are the tags that an option may name. Most select nothing in govmd, which gets a warning.
const hotSpotTags = "" +
	" add age alloc annotation arguments attach barrier biasedlocking blocks bot breakpoint bytecode cds census" +
	" class classhisto cleanup codecache compaction compilation condy constantpool constraints container coops cpu" +
	" cset data datacreation dcmd decoder defaultmethods director dump dynamic ergo event exceptions exit" +
	" fingerprint free freelist gc handshake hashtables heap humongous ihop iklass indy init inlining install" +
	" interpreter itables jfr jit jni jvmci jvmti lambda library liveness load loader logging malloc map mark" +
	" marking membername memops metadata metaspace methodcomparator methodhandles mirror mmu module" +
	" monitorinflation monitormismatch nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom" +
	" oopmap oops oopstorage os owner pagesize parser patch path perf periodic phases plab placeholders preorder" +
	" preview promotion protectiondomain ptrqueue purge record redefine ref refine region reloc remset resolve" +
	" safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup" +
	" startuptime state stats streaming stringdedup stringtable subclass survivor suspend sweep symboltable system" +
	" table task thread throttle time timer tlab tracking trimnative unload unshareable update valuebasedclasses" +
	" verification verify vmmutex vmoperation vmthread vtables vtablestubs workgang "

// configure applies WHAT:WHERE:DECORATORS:OPTIONS. It opens no file, so a later bad option leaves none behind.
func (u *unified) configure(option string, o *Options) error {
	switch option {
	case "disable":
		u.outputs = nil
		return nil
	case "async":
		o.Warn("-Xlog:async", "ignored, as govmd writes each line at once")
		return nil
	}
	parts, err := splitXlog(option)
	if err != nil {
		return err
	}
	out, err := u.outputNamed(parts[1], o)
	if err != nil {
		return err
	}
	for selector := range strings.SplitSeq(cmp.Or(parts[0], "all"), ",") {
		missed, err := out.choose(selector)
		if err != nil {
			return err
		}
		if missed {
			o.Warn("-Xlog:"+selector, "ignored, as govmd has no such log")
		}
	}
	return cmp.Or(out.setDecorators(cmp.Or(parts[2], defaultDecorators)), out.setFileOptions(parts[3]))
}

// splitXlog splits at the colons that are not in quotes, and drops the quotes.
func splitXlog(option string) (parts [4]string, err error) {
	pieces := strings.Split(option, `"`)
	if len(pieces)%2 == 0 {
		return parts, errors.New("unmatched quote")
	}
	n := 0
	for i, piece := range pieces {
		for i%2 == 0 && strings.Contains(piece, ":") {
			var head string
			head, piece, _ = strings.Cut(piece, ":")
			parts[n] += head
			n++
			if n == len(parts) {
				return parts, errors.New("more than four parts")
			}
		}
		parts[n] += piece
	}
	return parts, nil
}

func (u *unified) outputNamed(name string, o *Options) (*output, error) {
	out := &output{}
	switch name {
	case "", "stdout", "#0":
		out.name, out.writer = "stdout", o.Stdout
	case "stderr", "#1":
		out.name, out.writer = "stderr", o.Stderr
	case "file=":
		return nil, errors.New("the file has no name")
	default:
		path := expandName(strings.TrimPrefix(name, "file="), o.Start)
		out.file = &logFile{path: path, count: 5, limit: 20 << 20, warn: o.Warn}
		out.name, out.writer = "file="+out.file.path, out.file
	}
	if i := slices.IndexFunc(u.outputs, func(other *output) bool { return other.name == out.name }); i >= 0 {
		return u.outputs[i], nil
	}
	u.outputs = append(u.outputs, out)
	return out, nil
}

// choose applies one selector, and reports whether it asked in vain for routine messages.
func (out *output) choose(selector string) (missed bool, err error) {
	expression, levelName, _ := strings.Cut(strings.ToLower(selector), "=")
	chosen := level(slices.Index(levelNames[:], cmp.Or(levelName, "info")))
	if chosen < off {
		return false, fmt.Errorf("invalid level '%s'", levelName)
	}
	expression, wildcard := strings.CutSuffix(expression, "*")
	tags := strings.Split(expression, "+")
	if expression == "all" {
		tags, wildcard = nil, true
	}
	for _, tag := range tags {
		if strings.Contains(tag, " ") || !strings.Contains(hotSpotTags, " "+tag+" ") {
			return false, fmt.Errorf("invalid tag '%s'", tag)
		}
	}
	missed = chosen >= info
	for set, name := range tagSetNames {
		has := strings.Split(name, ",")
		lacksTag := slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(has, tag) })
		if (wildcard || len(has) == len(tags)) && !lacksTag {
			out.levels[set].Store(int32(chosen))
			missed = false
		}
	}
	return missed, nil
}

func (out *output) setDecorators(list string) error {
	out.decorated = [len(decorators)]bool{}
	if list == "none" {
		return nil
	}
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		i := slices.IndexFunc(decorators[:], func(d decorator) bool { return name == d.name || name == d.short })
		if i < 0 {
			return fmt.Errorf("invalid decorator '%s'", name)
		}
		out.decorated[i] = true
	}
	return nil
}

func (out *output) setFileOptions(list string) error {
	const maxFiles = 1000
	if list == "" {
		return nil
	}
	if out.file == nil {
		return errors.New("only a file has options")
	}
	for option := range strings.SplitSeq(list, ",") {
		var err error
		switch name, value, _ := strings.Cut(option, "="); name {
		case "filecount":
			out.file.count, err = strconv.Atoi(value)
			if err != nil || out.file.count < 0 || out.file.count > maxFiles {
				err = fmt.Errorf("want a number from 0 to %d", maxFiles)
			}
		case "filesize":
			out.file.limit, err = flags.ParseSize(value)
		default:
			err = errors.New("want filecount or filesize")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", option, err)
		}
	}
	return nil
}
